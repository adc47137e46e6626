package dev.wick.worktree;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.IoFailure;
import dev.wick.os.Environment;
import dev.wick.os.Programs;
import dev.wick.os.file.LockFile;
import dev.wick.os.file.SafeFiles;
import dev.wick.os.file.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A user's checkout, and the tasks that belong to it. {@code subfolder} is where the user works in it, or "". */
public record Repository(
        Environment environment, Path checkout, Path gitFolder, Path sharedGitFolder, String subfolder) {
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}_-]{0,59}");
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}]{0,15}");
    private static final int NAME_CHARS = 24;
    private static final Duration LOCK_INTERVAL = Duration.ofMillis(20);
    /** git prunes what no branch holds after this long. */
    private static final Duration LANDING_KEPT = Duration.ofDays(14);

    /** From inside a task's tree, this is the checkout that the task belongs to. */
    public static Repository of(Path folder, Environment environment) throws IOException {
        Git git = Git.in(folder, environment, new Cancellation());
        Matcher version = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})")
                .matcher(git.attempt("", "version").output());
        if (!version.find() || 1000 * Integer.parseInt(version.group(1)) + Integer.parseInt(version.group(2)) < 2038) {
            throw new IoFailure(phrase("Tasks need git 2.38 or later. Install a newer git."));
        }
        Programs.Result found = git.attempt(
                "", "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir");
        List<Path> paths = found.output().lines().map(Path::of).toList();
        if (!found.succeeded() || paths.size() != 3) {
            throw new IoFailure(phrase(
                    "Tasks need a git repository. Run git init, or start wick in a repository.\n{0}",
                    found.errors().strip()));
        }
        Path top = paths.get(0).toRealPath();
        Optional<TaskRecord> owner = top.getNameCount() < 2
                ? Optional.empty()
                : TaskRecord.find(environment, top).filter(task -> task.tree().equals(top));
        if (owner.isPresent()) {
            return of(owner.get().checkout(), environment);
        }
        Repository repository = new Repository(
                environment,
                top,
                paths.get(1),
                paths.get(2),
                top.relativize(folder.toRealPath()).toString());
        new MovedTasks(repository).adopt();
        return repository;
    }

    /** The task need not exist yet. */
    public Task task(String name) throws IOException {
        if (!NAME.matcher(name).matches()) {
            throw new IoFailure(
                    phrase("\"{0}\" cannot be a task's name. Use up to 60 letters, digits, - and _.", name));
        }
        Path trees = new Workspace(checkout, environment.home())
                .resolve(environment.tasksFolder().resolve(key()).toString());
        if (trees.startsWith(checkout)) {
            throw new IoFailure(phrase(
                    "The trees of tasks would lie inside this repository, in {0}. Set XDG_DATA_HOME to a folder outside it.",
                    trees));
        }
        return new Task(this, trees.resolve(name));
    }

    /** One that is named after the first words of {@code text}, and whose name is free. */
    public Task newTask(String text) throws IOException {
        String name = "";
        for (String word : WORD.matcher(text.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .limit(4)
                .toList()) {
            if (name.length() + word.length() >= NAME_CHARS) {
                break;
            }
            name = name.isEmpty() ? word : name + "-" + word;
        }
        String start = name.isEmpty() ? "task" : name;
        Task task = task(start);
        for (int number = 2; task.record().exists() || Files.exists(task.tree()); number++) {
            task = task(start + "-" + number);
        }
        return task;
    }

    public List<String> openTasks() throws IOException {
        return records().stream()
                .filter(TaskRecord::isOpen)
                .map(TaskRecord::name)
                .toList();
    }

    Git git(Cancellation cancellation) {
        return Git.in(checkout, environment, cancellation);
    }

    /** Waits for its turn to make, land or remove a tree. It first ends what a wick that was killed has left. */
    LockFile lock(Cancellation cancellation) throws IOException {
        Path file = TaskRecord.rootIn(environment).resolve(key()).resolve("lock");
        Optional<LockFile> lock = LockFile.tryAcquire(file);
        while (lock.isEmpty() && cancellation.sleep(LOCK_INTERVAL)) {
            lock = LockFile.tryAcquire(file);
        }
        LockFile held = lock.orElseThrow(() -> new IoFailure(phrase("interrupted")));
        try {
            new FileMove(git(cancellation), gitFolder).recover();
            for (TaskRecord task : records()) {
                if (task.isLanded()
                        && task.file().toFile().lastModified() < System.currentTimeMillis() - LANDING_KEPT.toMillis()) {
                    Files.delete(task.file());
                }
            }
            return held;
        } catch (IOException | RuntimeException e) {
            held.close();
            throw e;
        }
    }

    private List<TaskRecord> records() throws IOException {
        return TaskRecord.all(environment).stream()
                .filter(task -> task.checkout().equals(checkout))
                .toList();
    }

    String key() {
        return SafeFiles.nameFor(checkout);
    }
}
