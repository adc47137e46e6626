package dev.wick.worktree;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.IoFailure;
import dev.wick.base.Untranslated;
import dev.wick.os.Environment;
import dev.wick.os.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs git in one working tree. The repository's hooks do not run, and no method touches the user's index unless it says so. */
record Git(Environment environment, Path folder, Cancellation cancellation) {
    @Untranslated
    static final String SNAPSHOT_MESSAGE = "Uncommitted changes of the checkout";

    private static final Duration TIME_LIMIT = Duration.ofMinutes(30);

    /** The files of a merge, with markers in those that conflict. */
    record Merge(String tree, List<String> conflicts) {}

    /** {@code kind} is git's letter, such as A, M or D. {@code from} differs from {@code path} only for a rename. */
    record Change(char kind, String from, String path, String oldMode, String newMode, String newId) {
        boolean isSubmodule() {
            return oldMode.equals("160000") || newMode.equals("160000");
        }
    }

    /** An entry of HEAD's reflog. A jump is a checkout or a reset, which need not keep the files. */
    record Move(String commit, boolean isJump) {}

    static Git in(Path folder, Environment environment, Cancellation cancellation) {
        return new Git(
                environment.without(List.of("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")),
                folder,
                cancellation);
    }

    Git with(String variable, Object value) {
        return new Git(environment.with(variable, value.toString()), folder, cancellation);
    }

    Programs.Result attempt(String input, String... arguments) {
        List<String> line = new ArrayList<>(List.of(
                environment.program("git").map(Path::toString).orElse("git"),
                "-C",
                folder.toString(),
                "--literal-pathspecs",
                "-c",
                "core.fsmonitor=",
                "-c",
                "core.hooksPath=/dev/null",
                "-c",
                "checkout.workers=0",
                "-c",
                "core.safecrlf=false"));
        line.addAll(List.of(arguments));
        return Programs.run(environment, line, input, TIME_LIMIT, cancellation);
    }

    /** Returns what it printed, without the last line break. */
    String run(String... arguments) throws IOException {
        return feed("", arguments);
    }

    String feed(String input, String... arguments) throws IOException {
        Programs.Result result = attempt(input, arguments);
        if (!result.succeeded()) {
            throw failure(arguments[0], result);
        }
        return result.output().endsWith("\n")
                ? result.output().substring(0, result.output().length() - 1)
                : result.output();
    }

    /** For a command with -z. */
    List<String> list(String... arguments) throws IOException {
        return fields(run(arguments));
    }

    /** "" on a branch that has no commit yet. */
    String head() {
        return attempt("", "rev-parse", "-q", "--verify", "HEAD").output().strip();
    }

    /** The latest first. */
    List<Move> moves() {
        return attempt("", "log", "-g", "--no-show-signature", "--format=%H %gs")
                .output()
                .lines()
                .map(entry -> new Move(entry.split(" ", 2)[0], entry.matches("\\w+ (checkout|reset): .*")))
                .toList();
    }

    boolean descends(String commit, String ancestor) {
        return attempt("", "merge-base", "--is-ancestor", ancestor, commit).succeeded();
    }

    boolean hasAttribute(String path, String attribute) throws IOException {
        return !run("check-attr", attribute, "--", path).matches("(?s).*: (unspecified|unset)");
    }

    String treeOf(String commit) throws IOException {
        return commit.isEmpty() ? run("mktree") : run("rev-parse", commit + "^{tree}");
    }

    /** Stores the files as they are now, without the ignored ones, and returns the id of their tree. */
    String snapshot(Path gitFolder) throws IOException {
        return onCopyOfIndex(gitFolder, true);
    }

    /** The id of the tree that is staged. */
    String staged(Path gitFolder) throws IOException {
        return onCopyOfIndex(gitFolder, false);
    }

    /** A copy spares git from reading unchanged files. It keeps its time, by which git knows which entries it can trust. */
    private String onCopyOfIndex(Path gitFolder, boolean addsAll) throws IOException {
        Path copy = scratchIndexIn(gitFolder);
        try {
            if (Files.exists(gitFolder.resolve("index"))) {
                Files.copy(gitFolder.resolve("index"), copy, StandardCopyOption.COPY_ATTRIBUTES);
            }
            Git onCopy = with("GIT_INDEX_FILE", copy);
            if (addsAll) {
                onCopy.run("add", "-A");
            }
            return onCopy.run("write-tree");
        } finally {
            Files.deleteIfExists(copy);
        }
    }

    /** {@code tree}, with these files as the tree {@code source} has them or lacks them. */
    String withFilesOf(String tree, String source, List<String> names, Path gitFolder) throws IOException {
        if (names.isEmpty()) {
            return tree;
        }
        Path index = scratchIndexIn(gitFolder);
        try {
            Git aside = with("GIT_INDEX_FILE", index);
            aside.run("read-tree", tree);
            aside.feed(
                    String.join("\0", names), "reset", "-q", "--pathspec-from-file=-", "--pathspec-file-nul", source);
            return aside.run("write-tree");
        } finally {
            Files.deleteIfExists(index);
        }
    }

    /** Makes the index that of HEAD. A file that was added by force stays in it, or it would count as ignored from then on. */
    void unstage() throws IOException {
        List<String> forced = list("ls-files", "-z", "-c", "-i", "--exclude-standard").stream()
                .filter(name -> Files.exists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS))
                .toList();
        run("reset", "-q");
        if (!forced.isEmpty()) {
            feed(String.join("\0", forced), "add", "-f", "--pathspec-from-file=-", "--pathspec-file-nul");
        }
    }

    private static Path scratchIndexIn(Path gitFolder) {
        return gitFolder.resolve(
                "wick-index-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    }

    /** Writes these files of a tree below {@code target}, with git's filters and line endings. {@code index} is a scratch file. */
    void writeAside(String tree, List<String> names, Path index, Path target) throws IOException {
        Git aside = with("GIT_INDEX_FILE", index);
        aside.run("read-tree", tree);
        String input = names.stream().map(name -> name + "\0").collect(Collectors.joining());
        aside.feed(input, "checkout-index", "-z", "--stdin", "--prefix=" + target + "/");
    }

    /** A commit on no branch. {@code parent} may be "". */
    String commit(String tree, String parent) throws IOException {
        Git signed = with("GIT_AUTHOR_NAME", "wick")
                .with("GIT_AUTHOR_EMAIL", "wick@localhost")
                .with("GIT_COMMITTER_NAME", "wick")
                .with("GIT_COMMITTER_EMAIL", "wick@localhost");

        return parent.isEmpty()
                ? signed.feed(SNAPSHOT_MESSAGE, "commit-tree", tree)
                : signed.feed(SNAPSHOT_MESSAGE, "commit-tree", tree, "-p", parent);
    }

    /** git's own merge of three trees. Where a conflict can have no markers, the file of {@code ours} stays. */
    Merge merge(String base, String ours, String theirs) throws IOException {
        String root = commit(base, "");
        Programs.Result result = attempt(
                "",
                "merge-tree",
                "--write-tree",
                "--name-only",
                "--no-messages",
                "-z",
                commit(ours, root),
                commit(theirs, root));
        List<String> fields = fields(result.output());
        if (fields.isEmpty() || (result.status() != 0 && result.status() != 1)) {
            throw failure("merge-tree", result);
        }
        List<String> conflicts = fields.subList(1, fields.size());
        return new Merge(fields.get(0), result.succeeded() || !conflicts.isEmpty() ? conflicts : List.of("."));
    }

    List<Change> changes(String from, String to, boolean findsRenames) throws IOException {
        Iterator<String> fields = list(
                        "diff-tree",
                        "-r",
                        "-z",
                        "--ignore-submodules=none",
                        findsRenames ? "-M" : "--no-renames",
                        from,
                        to)
                .iterator();
        List<Change> changes = new ArrayList<>();
        while (fields.hasNext()) {
            String[] head = fields.next().substring(1).split(" ", -1);
            char kind = head[4].charAt(0);
            String first = fields.next();
            changes.add(new Change(kind, first, kind == 'R' ? fields.next() : first, head[0], head[1], head[3]));
        }
        return changes;
    }

    static List<String> fields(String output) {
        return Stream.of(output.split("\0", -1))
                .filter(field -> !field.isEmpty())
                .toList();
    }

    private static IoFailure failure(String command, Programs.Result result) {
        return new IoFailure(phrase(
                "git {0} failed: {1}", command, HeadAndTail.cut(result.errors().strip(), 1000)));
    }
}
