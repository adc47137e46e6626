package dev.wick.worktree;

import static dev.wick.base.Phrase.phrase;
import static java.util.Objects.requireNonNull;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.os.Environment;
import dev.wick.os.file.FileStat;
import dev.wick.os.file.SafeFiles;
import dev.wick.policy.shell.CheckCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The work in a task's tree that git's merge does not carry, and that would go with the tree.
 *
 * @param ignored the ignored files that have changed since the set-up
 * @param filtered the files of which a filter strips a part, such as a notebook's outputs
 * @param commits those that the task has made and then left, which only the tree's own reflog holds
 */
public record LeftBehind(List<Path> ignored, List<Path> filtered, List<String> commits) {
    private static final String KEPT = ".kept-";
    private static final List<String> BUILD_MARKS =
            Resources.json("tasks.json").get("buildMarks").items(Json::text);

    /** {@code files} is git's snapshot of the tree. */
    static LeftBehind in(Git git, TaskRecord record, String files) throws IOException {
        return new LeftBehind(ignoredIn(git, record), filteredIn(git, record, files), commitsIn(git, record, files));
    }

    /** The folders in which landings have kept files, for every repository. */
    public static List<Path> keptFolders(Environment environment) throws IOException {
        Path top = environment.tasksFolder();
        try (Stream<Path> all = Files.isDirectory(top) ? Files.walk(top, 2) : Stream.empty()) {
            return all.filter(path -> path.getNameCount() == top.getNameCount() + 2
                            && String.valueOf(path.getFileName()).contains(KEPT))
                    .sorted()
                    .toList();
        }
    }

    boolean isEmpty() {
        return ignored.isEmpty() && filtered.isEmpty() && commits.isEmpty();
    }

    /** Puts it all where it outlasts the tree, and says where. */
    Phrase keep(Task task, Git git) throws IOException {
        Path kept = Path.of(task.tree() + KEPT + System.currentTimeMillis());
        for (Path file : ignored) {
            Files.move(task.tree().resolve(file), withFolder(kept.resolve(file)));
        }
        // These are copied, or a landing that is repeated after a kill would take them for deleted.
        for (Path file : filtered) {
            Files.copy(task.tree().resolve(file), withFolder(kept.resolve(file)), StandardCopyOption.COPY_ATTRIBUTES);
        }
        List<String> refs = new ArrayList<>();
        for (String commit : commits) {
            String ref = "refs/wick/left/" + task.name() + "-" + commit.substring(0, 7);
            git.run("update-ref", ref, commit);
            refs.add(ref);
        }
        return Phrase.sentences(
                refs.isEmpty()
                        ? Phrase.NONE
                        : phrase(
                                "The commits that it made and then left do not land, and are kept as {0}.",
                                Phrase.list(refs)),
                Files.exists(kept)
                        ? phrase("What git ignores or filters out does not land, and is kept in {0}.", kept)
                        : Phrase.NONE);
    }

    private static Path withFolder(Path file) throws IOException {
        Files.createDirectories(requireNonNull(file.getParent()));
        return file;
    }

    private static List<Path> ignoredIn(Git git, TaskRecord record) throws IOException {
        Path tree = git.folder();
        Set<Path> work = new TreeSet<>();
        if (record.readyAt() == 0) {
            return List.of();
        }
        Set<String> names = new TreeSet<>(git.list("ls-files", "-z", "-o", "-i", "--exclude-standard", "--directory"));
        names.addAll(record.setUp().repositories());
        String toolMade = "/"; // git may list a folder and then its content
        for (String name : names) {
            record.written().stream()
                    .map(Path::of)
                    .filter(file -> file.startsWith(name) && Files.isRegularFile(tree.resolve(file)))
                    .forEach(work::add);
            if (name.startsWith(toolMade)) {
                continue;
            }
            if (isToolMade(tree, Path.of(name))) {
                toolMade = name.endsWith("/") ? name : toolMade;
            } else {
                SafeFiles.filesBelow(tree.resolve(name), Long.MAX_VALUE).stream()
                        .filter(file -> hasChanged(file, record))
                        .map(tree::relativize)
                        .filter(file -> !CheckCommands.isLeftover(file.toString())
                                && !file.endsWith(".git/index")) // git status rewrites it
                        .forEach(work::add);
            }
        }
        return List.copyOf(work);
    }

    /** Whether it is a cache, or a folder that a build tool has marked as its own. A name such as "build" proves nothing. */
    static boolean isToolMade(Path tree, Path name) {
        return CheckCommands.isLeftover(name.toString())
                || BUILD_MARKS.stream()
                        .anyMatch(mark -> Files.exists(tree.resolve(name).resolve(mark)));
    }

    private static List<Path> filteredIn(Git git, TaskRecord record, String files) throws IOException {
        List<String> attributes = Git.fields(git.feed(
                git.run("ls-tree", "-r", "-z", "--name-only", files), "check-attr", "-z", "--stdin", "filter"));
        List<String> names = new ArrayList<>();
        for (int at = 0; at + 2 < attributes.size(); at += 3) { // the path, the attribute, and its value
            Path file = git.folder().resolve(attributes.get(at));
            if (!attributes.get(at + 2).matches("unspecified|unset")
                    && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                    && hasChanged(file, record)) {
                names.add(attributes.get(at));
            }
        }
        if (names.isEmpty()) {
            return List.of();
        }
        Path aside = Files.createTempDirectory(record.gitFolder(), "wick-stored");
        try {
            git.writeAside(files, names, aside.resolve("index"), aside.resolve("files"));
            List<Path> filtered = new ArrayList<>();
            for (String name : names) {
                if (Files.mismatch(
                                aside.resolve("files").resolve(name),
                                git.folder().resolve(name))
                        >= 0) {
                    filtered.add(Path.of(name));
                }
            }
            return filtered;
        } finally {
            SafeFiles.deleteTree(aside);
        }
    }

    /** By the time of its last change of any kind, since a file that was moved here keeps the time of its content. */
    private static boolean hasChanged(Path file, TaskRecord record) {
        return FileStat.find(file).orElse(FileStat.UNKNOWN).changedMillis() > record.readyAt();
    }

    /** Only a checkout or a reset leaves a commit. An amendment or a rebase replaces it. */
    private static List<String> commitsIn(Git git, TaskRecord record, String files) throws IOException {
        List<Git.Move> moves = git.moves();
        Set<String> left = new TreeSet<>();
        for (int at = 0; at + 1 < moves.size(); at++) {
            if (moves.get(at).isJump()) {
                left.add(moves.get(at + 1).commit());
            }
        }
        if (left.isEmpty()) {
            return List.of();
        }
        String unheld = git.feed(
                left.stream().map(commit -> commit + "\n").collect(Collectors.joining()),
                "rev-list",
                "--invert-grep",
                "--grep=^" + Git.SNAPSHOT_MESSAGE + "$",
                "--stdin",
                "--not",
                "--branches",
                "--tags",
                "--remotes",
                record.base(),
                "HEAD");
        List<String> commits = new ArrayList<>();
        for (String commit : unheld.lines().filter(left::contains).toList()) {
            // One that was squashed into another adds nothing to the files.
            if (!git.merge(git.treeOf(record.base()), files, git.treeOf(commit))
                    .equals(new Git.Merge(files, List.of()))) {
                commits.add(commit);
            }
        }
        return commits;
    }
}
