package dev.wick.worktree;

import static dev.wick.base.Phrase.phrase;
import static java.util.Objects.requireNonNull;

import dev.wick.base.Cancellation;
import dev.wick.base.IoFailure;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.os.file.FileStat;
import dev.wick.os.file.LockFile;
import dev.wick.os.file.SafeFiles;
import dev.wick.policy.shell.CheckCommands;
import dev.wick.protocol.Preview;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One task's tree, from its making to its removal. The tree is on no branch. Its first commit holds the user's uncommitted changes, so
 * git shows only the task's own there. A push would take that commit along, so the policy asks first.
 */
public record Task(Repository repository, Path tree) {
    /** An ignored folder with more than this in it, and a name such as "target", holds dependencies or a build's output. */
    private static final int MAX_IGNORED_FILES = 200;

    private static final long MAX_IGNORED_BYTES = 20L << 20;
    private static final Pattern CACHE =
            Pattern.compile(Resources.json("tasks.json").get("caches").text());
    private static final Pattern BUILT =
            Pattern.compile(Resources.json("tasks.json").get("built").text());

    /** The task's changes are those from the tree {@code base} to the tree {@code work}. Its {@code files} may lack the user's. */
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

    /** Ignored files that change from now on are the task's work. */
    public void noteSetUp() throws IOException {
        locked(new Cancellation(), record -> record.saveWith("ready", System.currentTimeMillis()));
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
        return record.isOpen()
                && occupancy().sessions().isEmpty()
                && git(record, never).head().equals(record.base())
                && !hasLooseCommits(record, never)
                && snapshot(record, never).equals(repository.git(never).treeOf(record.base()))
                && ignoredWork(record, never).isEmpty();
    }

    /** A commit that the task has made and then left is only in the tree's own reflog. */
    private boolean hasLooseCommits(TaskRecord record, Cancellation cancellation) throws IOException {
        Git git = git(record, cancellation);
        String visited = git.attempt("", "rev-list", "-g", "HEAD").output();
        return !git.feed(
                        visited + record.base() + "\n",
                        "rev-list",
                        "-1",
                        "--stdin",
                        "--not",
                        "--branches",
                        "--tags",
                        "--remotes",
                        record.base())
                .isEmpty();
    }

    /** A task that has moved to another commit, as by starting a branch there, has lost the user's later changes. That is no work of its own. */
    Work work(TaskRecord record, Cancellation cancellation) throws IOException {
        Git git = git(record, cancellation);
        String base = git.treeOf(record.base());
        String files = snapshot(record, cancellation);
        if (git.descends("HEAD", record.base()) || !hasMovedAway(git, record)) {
            return new Work(base, files, files);
        }
        String fork = git.treeOf(
                git.attempt("", "merge-base", record.base(), "HEAD").output().strip());
        Git.Merge restored = git.merge(fork, files, base);
        return restored.conflicts().isEmpty() ? new Work(base, restored.tree(), files) : new Work(fork, files, files);
    }

    /** An amendment or a rebase keeps the files. With no reflog, nothing says that it was one. */
    private static boolean hasMovedAway(Git git, TaskRecord record) {
        List<String> entries = git.attempt("", "log", "-g", "--no-show-signature", "--format=%H %gs")
                .output()
                .lines()
                .toList();
        return entries.isEmpty()
                || entries.stream()
                        .map(entry -> entry.split(" ", 2))
                        .anyMatch(entry -> entry.length == 2
                                && entry[1].matches("(checkout|reset): .*")
                                && !git.descends(entry[0], record.base()));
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

    /** The ignored files that have changed since the set-up. */
    List<Path> ignoredWork(TaskRecord record, Cancellation cancellation) throws IOException {
        Set<Path> work = new TreeSet<>();
        Map<String, Boolean> large = new HashMap<>();
        for (String name : record.readyAt() == 0
                ? List.<String>of()
                : git(record, cancellation).list("ls-files", "-z", "-o", "-i", "--exclude-standard", "--directory")) {
            Matcher built = BUILT.matcher(name);
            String top = built.find() ? name.substring(0, built.end()) : "";
            if (!top.isEmpty() && !large.containsKey(top)) {
                large.put(top, isLarge(top));
            }
            if (!isCache(name) && !large.getOrDefault(top, false)) {
                // A file that was moved here keeps the time of its content.
                SafeFiles.filesBelow(tree.resolve(name), Long.MAX_VALUE).stream()
                        .filter(file ->
                                FileStat.find(file).orElse(FileStat.UNKNOWN).changedMillis() > record.readyAt())
                        .map(tree::relativize)
                        .filter(file -> !isCache(file.toString()))
                        .forEach(work::add);
            }
        }
        return List.copyOf(work);
    }

    private static boolean isCache(String name) {
        return CheckCommands.isLeftover(name) || CACHE.matcher(name).find();
    }

    private boolean isLarge(String name) throws IOException {
        List<Path> files = SafeFiles.filesBelow(tree.resolve(name), MAX_IGNORED_FILES + 1);
        return files.size() > MAX_IGNORED_FILES
                || files.stream().mapToLong(file -> file.toFile().length()).sum() > MAX_IGNORED_BYTES;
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
