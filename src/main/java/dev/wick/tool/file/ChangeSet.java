package dev.wick.tool.file;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Hunk;
import dev.wick.base.IoErrors;
import dev.wick.base.Phrase;
import dev.wick.os.file.Diff;
import dev.wick.os.file.TextFile;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Preview;
import dev.wick.tool.CallingAgent;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Prepares a call that changes files. All its changes are worked out first, and then all are written or none. */
final class ChangeSet {
    /** How much a result shows. */
    enum Style {
        /** One file, which the model has just spelled out whole. */
        COUNTS,
        /** One file, and its changed lines. */
        LINES,
        /** Any number of files, each under a heading, and their changed lines. */
        FILES
    }

    interface Plan {
        void workOut(ChangeSet files) throws ToolException, IOException;
    }

    private static final int SHOWN_CHARS = 2400;
    private static final int MAX_BYTES = TextFile.MAX_BYTES;

    private final CallingAgent caller;
    private final Map<Path, FileDraft> drafts = new LinkedHashMap<>();

    private ChangeSet(CallingAgent caller) {
        this.caller = caller;
    }

    /** {@code targets} are all the files that the plan may open. */
    static Prepared prepare(List<Target> targets, Style style, CallingAgent caller, Plan plan) {
        List<String> names = targets.stream().map(Target::name).distinct().toList();
        String subject = names.size() <= 3 ? String.join(", ", names) : Output.count(names.size(), "file");
        Target largest = Collections.max(
                targets,
                Comparator.comparingLong(target -> target.path().toFile().length()));
        try {
            List<FileChange> changes;
            synchronized (TextFile.lockFor(largest.path())) {
                ChangeSet files = new ChangeSet(caller);
                plan.workOut(files);
                changes = files.finish();
            }
            Preview preview = new Preview.Diff(
                    List.of(),
                    changes.stream()
                            .map(change -> change.preview(style == Style.FILES))
                            .toList(),
                    List.of());
            return new Prepared(
                    subject,
                    targets.stream()
                            .flatMap(target -> target.writing().stream())
                            .distinct()
                            .toList(),
                    preview,
                    context -> {
                        write(changes);
                        return report(changes, style);
                    });
        } catch (ToolException | IOException e) {
            // The error may quote a file, so it waits until the call has been judged. Inside the workspace that is as a
            // read.
            List<Effect> effects = targets.stream()
                    .flatMap(target -> (target.isOutside() ? target.writing() : target.reading()).stream())
                    .distinct()
                    .toList();
            String reason = e instanceof IOException io ? IoErrors.describe(io).english() : e.getMessage();
            return new Prepared(
                    subject,
                    effects,
                    Preview.text(phrase("{0}\nThis change will fail: {1}", subject, String.valueOf(reason))),
                    context -> {
                        if (style == Style.FILES) {
                            throw new ToolException("No file was changed. " + reason);
                        }
                        throw e;
                    });
        }
    }

    /** The file as this call has left it so far. It need not exist. */
    FileDraft open(Target target) throws ToolException, IOException {
        FileDraft draft = drafts.get(target.path());
        if (draft == null) {
            draft = new FileDraft(target, caller);
            drafts.put(target.path(), draft);
        }
        if (drafts.values().stream().mapToLong(FileDraft::size).sum() > MAX_BYTES) {
            throw new ToolException(
                    "These files are over " + (MAX_BYTES >> 20) + " MB together. Change fewer in one call.");
        }
        return draft;
    }

    FileDraft existing(Target target) throws ToolException, IOException {
        FileDraft draft = open(target);
        if (!draft.exists()) {
            target.requireExists(caller.hidden());
            throw new ToolException(target.name() + " is deleted or moved earlier in this call.");
        }
        return draft;
    }

    private List<FileChange> finish() {
        List<FileChange> changes = new ArrayList<>();
        int room = Diff.PREVIEW_BYTES;
        for (FileDraft draft : drafts.values()) {
            FileChange change = draft.finish(Math.max(0, room));
            room -= Hunk.unified(change.diff().hunks()).getBytes(UTF_8).length;
            if (change.hashBefore().isPresent() || change.after().isPresent()) {
                changes.add(change);
            }
        }
        return changes;
    }

    /** Only one call writes at a time, or two sub-agents could both find a file unchanged. */
    private static synchronized void write(List<FileChange> changes) throws ToolException, IOException {
        IdentityHashMap<FileChange, Optional<byte[]>> before = new IdentityHashMap<>();
        for (FileChange change : changes) {
            before.put(change, change.requireUnchanged());
        }
        // Deletions come last, so that a crash cannot lose a file that is being moved.
        List<FileChange> ordered = changes.stream()
                .filter(change -> !change.changesNothing())
                .sorted(Comparator.comparing(change -> change.after().isEmpty()))
                .toList();
        FileWrites writes = new FileWrites();
        try {
            for (FileChange change : ordered) {
                writes.make(change, requireNonNull(before.get(change)));
            }
        } catch (IOException e) {
            if (changes.size() == 1) {
                throw e;
            }
            List<String> stuck = writes.takeBack();
            throw new ToolException(IoErrors.describe(e).english()
                    + (stuck.isEmpty()
                            ? ". No file was changed."
                            : ". These files could not be put back: " + String.join(", ", stuck) + "."));
        }
    }

    private static Output report(List<FileChange> changes, Style style) {
        int room = style == Style.COUNTS ? 0 : SHOWN_CHARS / Math.max(1, changes.size());
        String counts = "+"
                + changes.stream().mapToInt(change -> change.diff().added()).sum() + " -"
                + changes.stream().mapToInt(change -> change.diff().removed()).sum();
        return Output.done(
                        changes.stream().map(change -> change.report(room)).collect(joining("\n")),
                        changes.stream().allMatch(FileChange::changesNothing)
                                ? phrase("unchanged")
                                : Phrase.plain(counts))
                .showing(changes.stream()
                        .flatMap(change -> change.seen().stream())
                        .toList());
    }
}
