package dev.wick.worktree;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.IoErrors;
import dev.wick.base.IoFailure;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.base.TerminalText;
import dev.wick.base.Untranslated;
import dev.wick.os.Programs;
import dev.wick.os.file.SafeFiles;
import dev.wick.os.process.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes a working tree from one set of files to another, all or nothing. The new files are written aside first, so a full disk changes
 * nothing. {@code move-files.sh} then renames them into place. The caller holds the repository's lock.
 */
record FileMove(Git git, Path gitFolder) {
    private static final Duration TIME_LIMIT = Duration.ofHours(1);
    private static final Duration LOOK_INTERVAL = Duration.ofMillis(20);

    /**
     * A change of the branch that goes with the files.
     *
     * @param command the shell line that makes it, and whose failure puts the files back
     * @param oldHead the commit that the branch is at, or ""
     * @param tree what the branch is meant to hold afterwards
     */
    record Commit(String command, String oldHead, String tree, String oldIndex, String newIndex) {}

    /**
     * {@code from} must be a snapshot that began at {@code seenAt}, in epoch milliseconds.
     *
     * @param origin the working tree that the changes come from. A new file is no more open than it is there, and a file that is still there, only ignored, is not deleted
     */
    void run(String from, String to, long seenAt, Optional<Commit> commit, Optional<Path> origin) throws IOException {
        List<Git.Change> changes = new ArrayList<>(git.changes(from, to, false));
        changes.removeIf(
                change -> change.kind() == 'D' && originalOf(change, origin).isPresent());
        changes.sort(Comparator.comparing(change -> change.kind() != 'D'));
        requireMovable(changes);
        try {
            stage(changes, from, to, origin);
            Files.writeString(stage().resolve("plan"), planOf(changes, to, commit));
            Files.createFile(stage().resolve("moving"));
            Files.createFile(stage().resolve("ready"));
            for (Git.Change change : changes) {
                requireUntouched(change, seenAt);
            }
        } catch (IOException e) {
            SafeFiles.deleteTree(stage());
            throw e;
        }
        String errors = script("", git.cancellation()).errors();
        String said = errors + contentOf("log");
        String taken = contentOf("taken").strip();
        Phrase why = taken.isEmpty()
                ? Phrase.plain(HeadAndTail.cut(TerminalText.of(said).strip(), 3000))
                : phrase(
                        "A hook would have committed your own changes to {0}. Commit or stash those first, or land the task without a commit.",
                        Phrase.list(taken.lines().toList()));
        boolean isDone;
        try {
            isDone = recover();
        } catch (IoFailure e) {
            throw new IoFailure(Phrase.join("\n", List.of(why, IoErrors.describe(e))), e);
        }
        if (!isDone) {
            throw new IoFailure(why);
        }
    }

    private String contentOf(String name) throws IOException {
        return has(name) ? new String(Files.readAllBytes(stage().resolve(name)), UTF_8) : "";
    }

    private static Optional<Path> originalOf(Git.Change change, Optional<Path> origin) {
        return origin.flatMap(top -> fileIn(top, change.path()));
    }

    /** Empty too if a link has taken the place of the file, or of one of its folders. */
    static Optional<Path> fileIn(Path top, String name) {
        boolean hasLink = Stream.iterate(Path.of(name), Objects::nonNull, Path::getParent)
                .anyMatch(part -> Files.isSymbolicLink(top.resolve(part)));
        return Optional.of(top.resolve(name)).filter(file -> !hasLink && Files.isRegularFile(file));
    }

    /** Ends a move that was cut short, and clears up after any. Returns whether its files are in place. */
    boolean recover() throws IOException {
        if (!Files.exists(stage())) {
            return false;
        }
        Files.deleteIfExists(stage().resolve("ready"));
        boolean hasBegun = awaitScript();
        if (hasBegun && !has("done") && !has("undone")) {
            script("recover", new Cancellation());
        }
        boolean isDone = has("done");
        if (hasBegun && !isDone && (has("kept") || !has("undone"))) {
            List<String> names = contentOf("kept").lines().distinct().toList();
            Path kept = Files.move(stage(), gitFolder.resolve("wick-kept-" + System.currentTimeMillis()));
            throw new IoFailure(phrase(
                    "A landing failed, and its files were put back. What you or a hook changed meanwhile could not be merged, and is below {0}: {1}",
                    kept, Phrase.list(names)));
        }
        // Without its mark, what is left of the folder can never be taken for a move that has begun.
        for (Path mark : runningMarks()) {
            Files.delete(mark);
        }
        SafeFiles.deleteTree(stage());
        return isDone;
    }

    /** The script of a wick that was killed may still run. Returns whether one has begun. */
    private boolean awaitScript() throws IOException {
        List<Path> marks = runningMarks();
        for (Path mark : marks) {
            long pid = Long.parseLong(String.valueOf(mark.getFileName()).substring("running.".length()));
            while (ProcessHandle.of(pid)
                    .flatMap(process -> process.info().commandLine())
                    .filter(line -> line.contains(stage().toString()))
                    .isPresent()) {
                new Cancellation().sleep(LOOK_INTERVAL);
            }
        }
        return !marks.isEmpty();
    }

    private List<Path> runningMarks() throws IOException {
        try (Stream<Path> files = Files.list(stage())) {
            return files.filter(file -> String.valueOf(file.getFileName()).startsWith("running."))
                    .toList();
        }
    }

    private void requireMovable(List<Git.Change> changes) throws IOException {
        Set<String> unwatched = git.list("ls-files", "-v", "-z").stream()
                .filter(entry -> entry.charAt(0) != 'H' && entry.charAt(0) != 'M')
                .map(entry -> entry.substring(2))
                .collect(Collectors.toSet());
        Set<Path> leaving = changes.stream()
                .filter(change -> change.kind() == 'D')
                .map(this::fileOf)
                .collect(Collectors.toSet());
        for (Git.Change change : changes) {
            if (change.isSubmodule()) {
                throw new IoFailure(phrase(
                        "{0} is a submodule or another repository, which wick cannot merge. Bring that change over with git.",
                        change.path()));
            }
            if (change.path().contains("\uFFFD")) {
                throw new IoFailure(phrase("The name {0} is not UTF-8. Rename the file.", change.path()));
            }
            if (unwatched.contains(change.path())) {
                throw new IoFailure(phrase(
                        "git does not watch {0}, so wick cannot merge it. Clear its skip-worktree or assume-unchanged bit.",
                        change.path()));
            }
            for (Path at = fileOf(change);
                    change.kind() == 'A' && !at.equals(git.folder());
                    at = requireNonNull(at.getParent())) {
                if (Files.exists(at, LinkOption.NOFOLLOW_LINKS)
                        && !Files.isDirectory(at, LinkOption.NOFOLLOW_LINKS)
                        && !isWithin(leaving, at)) {
                    throw new IoFailure(phrase("The ignored file {0} is in the way. Move it away.", at));
                }
            }
        }
    }

    private static boolean isWithin(Set<Path> paths, Path file) {
        return Stream.iterate(file, Objects::nonNull, Path::getParent).anyMatch(paths::contains);
    }

    private void requireUntouched(Git.Change change, long seenAt) throws IOException {
        long modified = change.kind() == 'A'
                ? 0
                : Files.getLastModifiedTime(fileOf(change), LinkOption.NOFOLLOW_LINKS)
                        .toMillis();
        if (modified > seenAt && modified <= System.currentTimeMillis()) {
            throw new IoFailure(phrase("{0} has just been changed. Try again.", change.path()));
        }
    }

    /** git writes the files, so that its filters and line endings apply. A file that stays keeps its owner, permissions and attributes. */
    private void stage(List<Git.Change> changes, String from, String to, Optional<Path> origin) throws IOException {
        SafeFiles.createPrivateFolder(stage());
        Path staged = stage().resolve("new");
        List<Git.Change> arriving =
                changes.stream().filter(change -> change.kind() != 'D').toList();
        git.writeAside(to, arriving.stream().map(Git.Change::path).toList(), stage().resolve("index"), staged);
        new UnstoredParts(git, stage()).carryOver(changes, from, to, staged);
        for (Git.Change change : arriving) {
            Path file = staged.resolve(change.path());
            Optional<Path> original = originalOf(change, origin);
            if (Files.isSymbolicLink(file)) {
                continue;
            }
            if (change.oldMode().equals(change.newMode())) {
                SafeFiles.adoptAttributes(fileOf(change), file);
            } else if (original.isPresent()) {
                Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(file);
                permissions.retainAll(Files.getPosixFilePermissions(original.get()));
                Files.setPosixFilePermissions(file, permissions);
            }
        }
    }

    /** The second read-tree follows a hook that has changed the commit. */
    @Untranslated
    private static String planOf(List<Git.Change> changes, String to, Optional<Commit> commit) {
        StringBuilder plan = new StringBuilder("arriving=" + to + "\neach() {\n:\n");
        changes.forEach(change -> plan.append("$1 " + (change.kind() == 'T' ? 'M' : change.kind()) + " "
                + Shell.quote(change.path()) + " || return\n"));
        return plan + "}\n"
                + commit.map(made -> """
                old_head=%s planned=%s
                commit() { guarded_commit; }
                make_commit() {
                %s
                }
                has_committed() { is_own_commit; }
                settle() { git update-index -q --refresh; git read-tree -m -i %s %s && git read-tree -m -i %s HEAD; }
                """.formatted(
                                        made.oldHead(),
                                        made.tree(),
                                        made.command(),
                                        made.oldIndex(),
                                        made.newIndex(),
                                        made.tree()))
                        .orElse("commit() { :; }\nhas_committed() { :; }\nsettle() { :; }\n");
    }

    private Programs.Result script(String mode, Cancellation cancellation) throws IOException {
        Path file = stage().resolve("move-files.sh");
        if (!Files.exists(file)) {
            Files.writeString(file, Resources.text("move-files.sh"));
        }
        @Untranslated
        List<String> line = List.of(
                "sh",
                "-c",
                "cd \"$0\" && exec sh \"$@\"",
                git.folder().toString(),
                file.toString(),
                stage().toString(),
                mode);
        return Programs.run(
                git.environment(), Programs.inOwnSession(git.environment(), line), "", TIME_LIMIT, cancellation);
    }

    private Path fileOf(Git.Change change) {
        return git.folder().resolve(change.path());
    }

    private boolean has(String mark) {
        return Files.exists(stage().resolve(mark));
    }

    private Path stage() {
        return gitFolder.resolve("wick-landing");
    }
}
