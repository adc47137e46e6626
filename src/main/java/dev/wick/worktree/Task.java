package dev.wick.worktree;

import static dev.wick.base.Phrase.phrase;
import static java.util.Objects.requireNonNull;

import dev.wick.base.Cancellation;
import dev.wick.base.IoFailure;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.os.file.LockFile;
import dev.wick.os.file.SafeFiles;
import dev.wick.protocol.Preview;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * One task's tree, from its making to its removal. The tree is on no branch. Its first commit holds the user's uncommitted changes, so
 * git shows only the task's own there. A push would take that commit along, so the policy asks first.
 */
public record Task(Repository repository, Path tree) {

    /** The task's changes are those from the tree {@code base} to the tree {@code work}. Its {@code files} also hold the set-up's, and may lack the user's. */
    record Work(String base, String work, String files) {}

    interface Locked<T> {
        T run(TaskRecord record) throws IOException;
    }

    public String name() {
        return String.valueOf(tree.getFileName());
    }

    /** Where its sessions work. */
    public Path folder() {
        return tree.resolve(repository.subfolder());
    }

    public TaskRecord record() throws IOException {
        return TaskRecord.of(repository.environment(), tree);
    }

    /** Makes the tree from the checkout as it is now, unless it exists. Returns whether it was made. */
    public boolean open(Cancellation cancellation) throws IOException {
        return locked(cancellation, record -> {
            if (record.isOpen()) {
                new FileMove(git(record, cancellation), record.gitFolder()).recover();
            } else {
                Git git = repository.git(cancellation);
                String head = git.head();
                String files = git.snapshot(repository.gitFolder());
                make(
                                record,
                                !head.isEmpty() && files.equals(git.treeOf(head)) ? head : git.commit(files, head),
                                cancellation)
                        .saveWith("messages", null, "added", null, "removed", null);
            }
            Files.createDirectories(folder());
            return !record.isOpen();
        });
    }

    TaskRecord make(TaskRecord old, String base, Cancellation cancellation) throws IOException {
        if (!old.exists() && Files.exists(tree)) {
            throw new IoFailure(
                    phrase("{0} exists, and wick has no record of it. Move it away, or choose another name.", tree));
        }
        TaskRecord record = old.saveWith(
                "checkout",
                repository.checkout().toString(),
                "tree",
                tree.toString(),
                "base",
                base,
                "git",
                null,
                "ready",
                null,
                "conflicts",
                null,
                "asMerged",
                null,
                "setUp",
                null,
                "written",
                null);
        SafeFiles.deleteTree(tree);
        SafeFiles.createPrivateFolder(requireNonNull(tree.getParent()));
        try {
            Git git = repository.git(cancellation);
            git.run("worktree", "add", "-q", "-f", "--detach", tree.toString(), base);
            git.run("update-ref", ref(), base);
            copyIgnored(git);
            return record.saveWith(
                    "git", Git.in(tree, repository.environment(), cancellation).run("rev-parse", "--absolute-git-dir"));
        } catch (IOException e) {
            remove(record);
            throw e;
        }
    }

    private void copyIgnored(Git git) throws IOException {
        Path list = repository.checkout().resolve(".worktreeinclude");
        List<String> names = new ArrayList<>(
                Files.exists(list) ? git.list("ls-files", "-z", "-o", "-i", "--exclude-from=" + list) : List.of());
        List<String> always = Resources.json("tasks.json").get("alwaysCopied").items(Json::text);
        for (Path at = folder(); at.startsWith(tree); at = requireNonNull(at.getParent())) {
            Path within = tree.relativize(at);
            always.forEach(name -> names.add(within.resolve(name).toString()));
        }
        for (String name : names) {
            SafeFiles.copyMissing(repository.checkout().resolve(name), tree.resolve(name));
        }
    }

    public boolean needsSetUp() throws IOException {
        return record().readyAt() == 0;
    }

    /** Runs the tree's set-up, whose changes are not the task's work. {@code setUp} returns whether it ran to its end. */
    public void setUp(BooleanSupplier setUp) throws IOException {
        Cancellation never = new Cancellation();
        Work before = locked(never, record -> work(record, never));
        boolean hasEnded = setUp.getAsBoolean();
        locked(never, record -> {
            Git git = git(record, never);
            long seenAt = System.currentTimeMillis();
            String after = git.snapshot(record.gitFolder());
            // The tree of a landing that was taken back holds work already, which the set-up must not replace.
            List<String> worked = git.changes(before.base(), before.work(), false).stream()
                    .map(Git.Change::path)
                    .toList();
            String files = git.withFilesOf(after, before.files(), worked, record.gitFolder());
            if (!files.equals(after)) {
                new FileMove(git, record.gitFolder()).run(after, files, seenAt, Optional.empty(), Optional.empty());
            }
            return record.saveWith(
                    "setUp",
                    record.setUp()
                            .plus(git.changes(before.files(), files, false))
                            .versions());
        });
        if (hasEnded) {
            noteReady();
        }
    }

    /** Ignored files that change from now on are the task's work. */
    public void noteReady() throws IOException {
        locked(new Cancellation(), record -> record.saveWith("ready", System.currentTimeMillis()));
    }

    /** Its check has passed on the files as they are now. */
    public void noteChecked() throws IOException {
        Cancellation never = new Cancellation();
        locked(never, record -> record.saveWith("checked", work(record, never).work()));
    }

    /** What a file tool has written is the task's work even in a build's folder. The names start at {@link #folder}. */
    public void noteWritten(Collection<String> names) throws IOException {
        List<String> amidBuilds = names.stream()
                .map(name -> folder().resolve(name))
                .filter(file -> Stream.iterate(file, at -> at.startsWith(tree), Path::getParent)
                        .anyMatch(at -> LeftBehind.isToolMade(tree, tree.relativize(at))))
                .map(file -> tree.relativize(file).toString())
                .toList();
        if (!amidBuilds.isEmpty()) {
            locked(
                    new Cancellation(),
                    record -> record.saveWith(
                            "written",
                            Stream.concat(record.written().stream(), amidBuilds.stream())
                                    .distinct()
                                    .toList()));
        }
    }

    /** It is the message of the task's commit, unless the task has made commits of its own. */
    public void setTitle(String title, boolean replaces) throws IOException {
        locked(
                new Cancellation(),
                record -> record.exists()
                                && (replaces || !record.fields().get("title").isPresent())
                        ? record.saveWith("title", title)
                        : record);
    }

    /** All that it has changed. The size is stored for the list of sessions. */
    public Preview.Diff changes(Cancellation cancellation) throws IOException {
        return locked(cancellation, record -> {
            requireOpen(record);
            Work work = work(record, cancellation);
            Preview.Diff diff = new Preview.Diff(
                    List.of(), TreeDiff.between(repository.git(cancellation), work.base(), work.work()), List.of());
            record.saveWith("added", diff.added(), "removed", diff.removed());
            return diff;
        });
    }

    /** Deletes the tree with all its work. */
    public void drop(Cancellation cancellation) throws IOException {
        locked(cancellation, record -> {
            requireIdle();
            return remove(record.saveWith("landing", null));
        });
    }

    public boolean dropIfUnchanged() throws IOException {
        return locked(new Cancellation(), record -> isUnchanged(record) && remove(record));
    }

    /** Whether its latest landing can be taken back: it has no tree, or a new one in which nothing has happened. */
    public boolean hasLandingOnTop() throws IOException {
        return locked(new Cancellation(), this::hasLandingOnTop);
    }

    boolean hasLandingOnTop(TaskRecord record) throws IOException {
        return record.isLanded() || (record.landing().get("commit").isPresent() && isUnchanged(record));
    }

    private boolean isUnchanged(TaskRecord record) throws IOException {
        Cancellation never = new Cancellation();
        if (!record.isOpen()
                || !occupancy().sessions().isEmpty()
                || !git(record, never).head().equals(record.base())) {
            return false;
        }
        Work work = work(record, never);
        return work.work().equals(work.base())
                && LeftBehind.in(git(record, never), record, work.files()).isEmpty();
    }

    /** A task that has moved to another commit, as by starting a branch there, has lost the user's later changes. That is no work of its own. */
    Work work(TaskRecord record, Cancellation cancellation) throws IOException {
        Git git = git(record, cancellation);
        String base = git.treeOf(record.base());
        String files = snapshot(record, cancellation);
        String own = git.withFilesOf(files, base, record.setUp().pathsIn(git, base, files), record.gitFolder());
        if (git.descends("HEAD", record.base()) || !hasMovedAway(git, record)) {
            return new Work(base, own, files);
        }
        String fork = git.treeOf(
                git.attempt("", "merge-base", record.base(), "HEAD").output().strip());
        Git.Merge restored = git.merge(fork, own, base);
        return restored.conflicts().isEmpty() ? new Work(base, restored.tree(), files) : new Work(fork, own, files);
    }

    /** An amendment or a rebase keeps the files. With no reflog, nothing says that it was one. */
    private static boolean hasMovedAway(Git git, TaskRecord record) {
        List<Git.Move> moves = git.moves();
        return moves.isEmpty()
                || moves.stream().anyMatch(move -> move.isJump() && !git.descends(move.commit(), record.base()));
    }

    /** The record stays only if it has a landing to take back. */
    boolean remove(TaskRecord record) throws IOException {
        record.saveWith("git", null);
        SafeFiles.deleteTree(tree);
        Git git = repository.git(new Cancellation());
        git.attempt("", "worktree", "remove", "-f", "-f", tree.toString());
        git.attempt("", "update-ref", "-d", ref());
        if (!record.landing().isPresent() && !Files.exists(tree)) {
            Files.delete(record.file());
        }
        return !Files.exists(tree);
    }

    /** The tree's files as git would store them. It fails if a submodule holds work, which that would leave out. */
    private String snapshot(TaskRecord record, Cancellation cancellation) throws IOException {
        Git git = git(record, cancellation);
        for (String entry : git.list("ls-files", "-s", "-z")) {
            Path inner = tree.resolve(entry.substring(entry.indexOf('\t') + 1));
            if (entry.startsWith("160000")
                    && !SafeFiles.filesBelow(inner, 1).isEmpty()
                    && !isCleanSubmodule(inner, record, cancellation)) {
                throw new IoFailure(phrase(
                        "{0} is a submodule or another repository, which wick cannot merge. Bring that change over with git.",
                        inner));
            }
        }
        return git.snapshot(record.gitFolder());
    }

    /** git is only run in one whose settings are in its own folder. A confined command could have written any other's. */
    private boolean isCleanSubmodule(Path inner, TaskRecord record, Cancellation cancellation) throws IOException {
        Path pointer = inner.resolve(".git");
        return Files.isRegularFile(pointer)
                && inner.resolve(Files.readString(pointer)
                                .replaceFirst("^gitdir:", "")
                                .strip())
                        .toRealPath()
                        .startsWith(record.gitFolder().toRealPath())
                && Git.in(inner, repository.environment(), cancellation)
                        .run("status", "--porcelain", "--ignore-submodules=dirty")
                        .isEmpty();
    }

    /** It does not rely on the tree's own .git file, which the task could have changed. */
    Git git(TaskRecord record, Cancellation cancellation) {
        return Git.in(tree, repository.environment(), cancellation)
                .with("GIT_DIR", record.gitFolder())
                .with("GIT_WORK_TREE", tree);
    }

    <T> T locked(Cancellation cancellation, Locked<T> work) throws IOException {
        LockFile lock = repository.lock(cancellation);
        try (lock) {
            return work.run(record());
        }
    }

    public void requireOpen(TaskRecord record) throws IOException {
        if (!record.isOpen()) {
            List<String> open = repository.openTasks();
            throw new IoFailure(Phrase.sentences(
                    record.isLanded()
                            ? phrase("The task {0} has landed already.", name())
                            : phrase("There is no tree of a task {0} for this repository.", name()),
                    open.isEmpty() ? Phrase.NONE : phrase("The open tasks are: {0}.", Phrase.list(open))));
        }
    }

    void requireIdle() throws IOException {
        List<String> working = occupancy().sessions();
        if (!working.isEmpty()) {
            throw new IoFailure(phrase(
                    "Session {0} is still working on this task. Wait for it, or end it with wick stop {0}.",
                    working.get(0)));
        }
    }

    public Occupancy occupancy() {
        return new Occupancy(repository.environment(), tree);
    }

    /** Keeps the base from being pruned. */
    String ref() {
        return "refs/wick/" + repository.key() + "/" + name();
    }
}
