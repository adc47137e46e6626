package dev.wick.worktree;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.IoFailure;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.base.Untranslated;
import dev.wick.os.file.TextFile;
import dev.wick.os.process.Shell;
import dev.wick.protocol.Preview;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A task's changes, merged with the checkout as it was at one moment. All of these are ids of trees. Planning one changes nothing.
 *
 * @param base the checkout as the task last got it
 * @param files the task's tree as it is, with the set-up's changes, and perhaps without the user's uncommitted ones
 * @param unresolved the files that conflicted with no markers, and that nobody has touched since
 * @param seenAt when the snapshots began, in epoch milliseconds
 */
public record Landing(
        Task task,
        boolean commits,
        String base,
        String checkout,
        String work,
        String files,
        String merged,
        List<String> conflicts,
        List<String> unresolved,
        long seenAt) {
    private static final Pattern MARKER = Pattern.compile("(?m)^(<{7}|>{7}) [0-9a-f]{40}");

    public static Landing plan(Task task, boolean commits, Cancellation cancellation) throws IOException {
        return task.locked(cancellation, record -> plan(task, record, commits, cancellation));
    }

    private static Landing plan(Task task, TaskRecord record, boolean commits, Cancellation cancellation)
            throws IOException {
        task.requireOpen(record);
        task.requireIdle();
        for (String name : record.conflicts()) {
            Path file = task.tree().resolve(name);
            if (Files.isRegularFile(file)
                    && MARKER.matcher(new String(TextFile.readBytes(file), UTF_8))
                            .find()) {
                throw new IoFailure(phrase("{0} still has conflict markers. Tell the model to resolve them.", name));
            }
        }
        long now = System.currentTimeMillis();
        Git git = task.repository().git(cancellation);

        String checkout = git.snapshot(task.repository().gitFolder());
        Task.Work work = task.work(record, cancellation);
        Git.Merge merge = git.merge(work.base(), checkout, work.work());
        List<String> unresolved = new ArrayList<>(record.conflicts());
        if (!record.asMerged().isEmpty()) {
            git.changes(record.asMerged(), work.files(), false).forEach(change -> unresolved.remove(change.path()));
        }
        if (!unresolved.isEmpty()) { // The user may have taken the task's version.
            Set<String> differing = git.changes(checkout, work.work(), false).stream()
                    .map(Git.Change::path)
                    .collect(Collectors.toSet());
            unresolved.removeIf(name -> !differing.contains(name)
                    && git.attempt("", "diff-tree", "--quiet", "-r", work.base(), checkout, "--", name)
                                    .status()
                            == 1);
        }
        return new Landing(
                task,
                commits,
                work.base(),
                checkout,
                work.work(),
                work.files(),
                merge.tree(),
                merge.conflicts(),
                unresolved,
                now);
    }

    public Phrase unresolvedText() {
        return unresolved.isEmpty()
                ? Phrase.NONE
                : phrase(
                        "You and the task both changed these, and nobody has joined the two versions: {0}",
                        Phrase.list(unresolved));
    }

    /** Whether the task's work is no longer what its check has passed on, as after an undo or an edit by hand. */
    public boolean hasChangedSinceCheck() throws IOException {
        String checked = task.record().checked();
        return !checked.isEmpty() && !checked.equals(work);
    }

    public boolean hasCheckoutMoved() {
        return !checkout.equals(base);
    }

    public Phrase conflictText() {
        return phrase(
                "Nothing was changed, because the task and the checkout both changed: {0}", Phrase.list(conflicts));
    }

    /** What would change in the checkout. It fails if the commit could not be made. */
    public List<Preview.File> changes(Cancellation cancellation) throws IOException {
        Git git = task.repository().git(cancellation);
        if (commits) {
            commitOf(task.record(), git);
        }
        // A file that the task has only made git ignore stays.
        return TreeDiff.between(git, checkout, merged).stream()
                .filter(file -> file.action() != Preview.Action.REMOVE
                        || FileMove.fileIn(task.tree(), file.path()).isEmpty())
                .toList();
    }

    /** Merges again, since another landing may have come first, but only the work that this plan has. Returns what to tell the user. */
    public Phrase apply(Cancellation cancellation) throws IOException {
        return task.locked(cancellation, record -> {
            Landing now = plan(task, record, commits, cancellation);
            if (!now.work.equals(work)) {
                throw new IoFailure(phrase("The task's files have changed meanwhile. Land it again."));
            }
            if (!now.conflicts.isEmpty()) {
                throw new IoFailure(now.conflictText());
            }
            return now.land(record, cancellation);
        });
    }

    private Phrase land(TaskRecord before, Cancellation cancellation) throws IOException {
        Git git = task.repository().git(cancellation);
        Optional<FileMove.Commit> commit = commits ? commitOf(before, git) : Optional.empty();
        LeftBehind left = LeftBehind.in(task.git(before, cancellation), before, files);
        String messages = messagesOf(before, cancellation);
        // A landing that is repeated after a kill finds its work done, and keeps the first one's way back.
        boolean isRepeated = merged.equals(checkout)
                && commit.isEmpty()
                && before.landing().get("work").text().equals(work);
        Json landing = isRepeated
                ? before.landing()
                : Json.object(
                        "before",
                        checkout,
                        "after",
                        merged,
                        "work",
                        work,
                        "base",
                        before.base(),
                        "messages",
                        messages,
                        "parent",
                        commit.map(FileMove.Commit::oldHead).orElse(null));
        TaskRecord record = before.saveWith("landing", landing, "messages", messages);
        try {
            new FileMove(git, task.repository().gitFolder())
                    .run(checkout, merged, seenAt, commit, Optional.of(task.tree()));
        } catch (IOException e) {
            record.saveWith("landing", before.landing(), "messages", before.messages());
            throw e;
        }
        Git afterwards = task.repository().git(new Cancellation());
        String head = landing.get("parent").isPresent() ? afterwards.head() : "";
        Phrase kept = left.keep(task, afterwards);
        if (commit.isPresent()) { // a hook may have reformatted the task's lines
            Git.Merge hooked = afterwards.merge(commit.get().tree(), merged, afterwards.treeOf(head));
            landing = landing.with("after", hooked.conflicts().isEmpty() ? hooked.tree() : merged);
        }
        task.remove(record.saveWith("landing", landing.with("commit", head)));
        return Phrase.sentences(
                head.isEmpty()
                        ? phrase("The task {0} has landed.", task.name())
                        : phrase("The task {0} has landed as commit {1}.", task.name(), head.substring(0, 7)),
                kept);
    }

    /** Exactly the task's changes on top of the branch. Empty if the branch has them already. */
    private Optional<FileMove.Commit> commitOf(TaskRecord record, Git git) throws IOException {
        String head = git.head();
        Git.Merge committed = git.merge(base, git.treeOf(head), work);
        if (!committed.conflicts().isEmpty()) {
            throw new IoFailure(phrase(
                    "The task builds on uncommitted changes to {0}. Commit those first, or land it without a commit.",
                    Phrase.list(committed.conflicts())));
        }
        if (committed.tree().equals(git.treeOf(head))) {
            return Optional.empty();
        }
        String messages = messagesOf(record, git.cancellation());
        @Untranslated
        String command = "(export GIT_INDEX_FILE=\"$stage/index\"; git read-tree " + committed.tree()
                + " && { git update-index -q --refresh; git commit -q -m "
                + Shell.quote(messages.isEmpty() ? record.title() : messages) + "; })";
        return Optional.of(withIndex(git, task.repository(), command, committed.tree()));
    }

    /** What the user has staged stays staged, on top of the branch's new {@code tree}. */
    private static FileMove.Commit withIndex(Git git, Repository repository, String command, String tree)
            throws IOException {
        for (String mark : Resources.json("tasks.json").get("busyMarks").items(Json::text)) {
            if (Files.exists(repository.gitFolder().resolve(mark))) {
                throw new IoFailure(
                        phrase("git is in the middle of something in the checkout ({0}). Finish that first.", mark));
            }
        }
        String head = git.head();
        String staged = git.staged(repository.gitFolder());
        Git.Merge index = git.merge(git.treeOf(head), staged, tree);
        if (!index.conflicts().isEmpty()) {
            throw new IoFailure(phrase(
                    "The commit conflicts with what is staged in {0}. Commit or unstage that first.",
                    Phrase.list(index.conflicts())));
        }
        return new FileMove.Commit(command, head, tree, staged, index.tree());
    }

    private String messagesOf(TaskRecord record, Cancellation cancellation) throws IOException {
        String users = task.repository().git(cancellation).head();
        String own = task.git(record, cancellation)
                .attempt(
                        "",
                        "log",
                        "--no-show-signature",
                        "--reverse",
                        "--first-parent",
                        "-50",
                        "--format=%B",
                        "--invert-grep",
                        "--grep=^" + Git.SNAPSHOT_MESSAGE + "$",
                        "HEAD",
                        "^" + record.base(),
                        "^" + (users.isEmpty() ? record.base() : users))
                .output()
                .strip();
        return record.messages().contains(own) ? record.messages() : (record.messages() + "\n\n" + own).strip();
    }

    /** Brings the checkout's changes into the task's tree instead. Returns the files that now conflict there. */
    public List<String> updateTree(Cancellation cancellation) throws IOException {
        return task.locked(cancellation, record -> {
            Landing now = plan(task, record, false, cancellation);
            Git git = task.git(record, cancellation);
            Git.Merge merge = git.merge(now.base, now.work, now.checkout);
            // The set-up's files stay, unless the user has changed them.
            Set<String> bySetUp = new HashSet<>(record.setUp().pathsIn(git, now.base, now.files));
            git.changes(now.base, now.checkout, false).forEach(change -> bySetUp.remove(change.path()));
            String updated = git.withFilesOf(merge.tree(), now.files, List.copyOf(bySetUp), record.gitFolder());
            String newBase =
                    git.commit(now.checkout, task.repository().git(cancellation).head());
            TaskRecord warned = record.saveWith(
                    "conflicts",
                    Stream.concat(now.unresolved.stream(), merge.conflicts().stream())
                            .distinct()
                            .toList(),
                    "asMerged",
                    updated,
                    "messages",
                    messagesOf(record, cancellation));
            new FileMove(git, record.gitFolder())
                    .run(now.files, updated, now.seenAt, Optional.empty(), Optional.empty());
            warned.saveWith("base", newBase);
            Git afterwards = task.git(record, new Cancellation());
            afterwards.run("update-ref", task.ref(), newBase);
            afterwards.run("update-ref", "--no-deref", "HEAD", newBase);
            afterwards.unstage();
            return merge.conflicts();
        });
    }

    /** What taking back the task's landing would change in the checkout. */
    public static List<Preview.File> changesOfTakingBack(Task task, Cancellation cancellation) throws IOException {
        return task.locked(cancellation, record -> {
            Git git = task.repository().git(cancellation);
            String now = git.snapshot(task.repository().gitFolder());
            return TreeDiff.between(git, now, without(task, record, now, git));
        });
    }

    /** The task gets its tree and its work back first, so that the work is never in neither place. Later changes to the checkout stay. */
    public static Phrase takeBack(Task task, Cancellation cancellation) throws IOException {
        return task.locked(cancellation, record -> {
            Repository repository = task.repository();
            Git git = repository.git(cancellation);
            long seenAt = System.currentTimeMillis();
            String now = git.snapshot(repository.gitFolder());
            String target = without(task, record, now, git);
            Json landing = record.landing();
            String parent = landing.get("parent").text();
            Optional<FileMove.Commit> uncommit = landing.get("parent").isPresent()
                    ? Optional.of(withIndex(git, repository, uncommitLine(parent, git.head()), git.treeOf(parent)))
                    : Optional.empty();
            TaskRecord open = task.make(
                    record.saveWith("messages", landing.get("messages")),
                    landing.get("base").text(),
                    cancellation);
            try {
                Git inTree = task.git(open, cancellation);
                inTree.run("read-tree", "--reset", "-u", landing.get("work").text());
                inTree.unstage();
                new FileMove(git, repository.gitFolder()).run(now, target, seenAt, uncommit, Optional.empty());
            } catch (IOException e) {
                task.remove(open);
                throw e;
            }
            open.saveWith("landing", null);
            return phrase("The landing was taken back, and the task {0} has its tree again.", task.name());
        });
    }

    @Untranslated
    private static String uncommitLine(String parent, String head) {
        return parent.isEmpty()
                ? "git update-ref -d HEAD " + head
                : "git update-ref -m 'wick: take back a landing' HEAD " + parent + " " + head;
    }

    private static String without(Task task, TaskRecord record, String now, Git git) throws IOException {
        if (!task.hasLandingOnTop(record)) {
            throw new IoFailure(
                    record.landing().get("commit").isPresent()
                            ? phrase("The task {0} has new work since it landed. Undo that first.", task.name())
                            : phrase("The task {0} has no landing to take back.", task.name()));
        }
        Json landing = record.landing();
        String commit = landing.get("commit").text();
        if (landing.get("parent").isPresent()
                && (!git.head().equals(commit)
                        || !git.run("for-each-ref", "--count=1", "--contains", commit, "refs/remotes")
                                .isEmpty())) {
            throw new IoFailure(phrase(
                    "The landing's commit has been pushed, or is no longer the branch's last. Use git revert {0}.",
                    commit));
        }
        Git.Merge merge = git.merge(
                landing.get("after").text(), now, landing.get("before").text());
        if (!merge.conflicts().isEmpty()) {
            throw new IoFailure(phrase(
                    "The landing cannot be taken back, because its lines have changed since in: {0}",
                    Phrase.list(merge.conflicts())));
        }
        return merge.tree();
    }
}
