package dev.wick.worktree;

import static java.util.Objects.requireNonNull;

import dev.wick.base.Cancellation;
import dev.wick.os.file.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tasks are filed under their checkout's path. When a checkout has been moved or renamed, this brings its tasks along. */
record MovedTasks(Repository repository) {
    void adopt() throws IOException {
        for (TaskRecord old : TaskRecord.all(repository.environment())) {
            if (old.isOpen()
                    && !Files.exists(old.gitFolder())
                    && isKnownHere(old)
                    && new Occupancy(repository.environment(), old.tree())
                            .sessions()
                            .isEmpty()) {
                Task task = repository.task(old.name());
                task.locked(new Cancellation(), present -> !present.isOpen() && adopt(old, task, present));
            }
        }
    }

    private boolean adopt(TaskRecord old, Task task, TaskRecord present) throws IOException {
        Git git = repository.git(new Cancellation());
        git.run("update-ref", task.ref(), old.base());
        new TaskRecord(present.file(), old.fields())
                .saveWith(
                        "checkout",
                        repository.checkout().toString(),
                        "tree",
                        task.tree().toString(),
                        "git",
                        gitFolderOf(old).toString());
        SafeFiles.createPrivateFolder(requireNonNull(task.tree().getParent()));
        Files.move(old.tree(), task.tree());
        // The tree and its folder in git each point to the other, and both have moved.
        Files.writeString(task.tree().resolve(".git"), "gitdir: " + gitFolderOf(old) + "\n");
        Files.writeString(gitFolderOf(old).resolve("gitdir"), task.tree().resolve(".git") + "\n");
        git.attempt("", "update-ref", "-d", "refs/wick/" + SafeFiles.nameFor(old.checkout()) + "/" + old.name());
        return Files.deleteIfExists(old.file());
    }

    /** Whether this repository's own list of worktrees has the task's tree. */
    private boolean isKnownHere(TaskRecord task) throws IOException {
        Path pointer = gitFolderOf(task).resolve("gitdir");
        return Files.isRegularFile(pointer)
                && Files.readString(pointer)
                        .strip()
                        .equals(task.tree().resolve(".git").toString());
    }

    private Path gitFolderOf(TaskRecord task) {
        return repository
                .sharedGitFolder()
                .resolve("worktrees")
                .resolve(task.gitFolder().getFileName());
    }
}
