package dev.wick.undo;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Hunk;
import dev.wick.base.IoErrors;
import dev.wick.base.IoFailure;
import dev.wick.os.file.Diff;
import dev.wick.os.file.TextFile;
import dev.wick.protocol.RejectedChange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The part of some steps that the user wants back: files, and perhaps only some of their hunks. */
final class Selection {
    final boolean isReviewed;

    private final Map<String, List<Hunk>> hunksByPath;
    private final Set<String> folders = new HashSet<>();

    private Selection(Map<String, List<Hunk>> hunksByPath, boolean isReviewed) {
        this.isReviewed = isReviewed;
        this.hunksByPath = hunksByPath;
        for (String path : hunksByPath.keySet()) {
            for (String at = Change.parentOf(path); !at.isEmpty(); at = Change.parentOf(at)) {
                folders.add(at);
            }
        }
    }

    static Selection ofRejected(List<RejectedChange> rejected) {
        Map<String, List<Hunk>> hunks = new HashMap<>();
        rejected.forEach(file -> hunks.put(file.path(), file.hunks()));
        return new Selection(hunks, /* isReviewed= */ true);
    }

    static Selection ofWhole(Collection<String> paths) {
        return new Selection(
                paths.stream().distinct().collect(Collectors.toMap(path -> path, path -> List.of())),
                /* isReviewed= */ false);
    }

    /** Before planning: the rest stays, and so may be the reason why a last copy must stay too. */
    void holdTheRest(List<Step> steps, Plan plan) {
        for (Step step : steps) {
            for (Change change : step.changes()) {
                if (!hunksByPath.containsKey(change.path()) && !folders.contains(change.path())) {
                    plan.hold(change.path());
                }
            }
        }
    }

    /** After planning: cuts each file's change down to its chosen hunks. */
    void narrow(Plan plan, ObjectStore store) {
        hunksByPath.forEach((path, hunks) -> {
            Optional<Change> whole = plan.changeTo(path);
            if (!hunks.isEmpty() && whole.isPresent()) {
                try {
                    plan.add(new Change(path, whole.get().before(), without(hunks, whole.get(), store)));
                } catch (IOException e) {
                    plan.leaveAlone(path, IoErrors.describe(e));
                }
            }
        });
    }

    /** The hunks lead from the file as {@code undo} would leave it to the file as it is. */
    private static Version without(List<Hunk> chosen, Change undo, ObjectStore store) throws IOException {
        TextFile now = text(undo.before(), store);
        String old = text(undo.after(), store).text();
        List<TextFile.Change> edits = new ArrayList<>();
        for (Hunk hunk : Diff.between(old, now.text(), Integer.MAX_VALUE).hunks()) {
            if (chosen.stream().anyMatch(other -> isSame(hunk, other))) {
                int start = skipLines(now.text(), 0, hunk.newStart() - 1);
                int oldStart = skipLines(old, 0, hunk.oldStart() - 1);
                edits.add(new TextFile.Change(
                        start,
                        skipLines(now.text(), start, hunk.newCount()),
                        old.substring(oldStart, skipLines(old, oldStart, hunk.oldCount()))));
            }
        }
        if (edits.size() < chosen.size()) {
            throw new IoFailure(phrase("it has changed since you reviewed it. Use /review again"));
        }
        byte[] content = now.apply(edits).orElseThrow(() -> new IoFailure(phrase("it would be too large")));
        return Version.file(undo.before().mode(), store.put(content));
    }

    /** The review may have shown only the start of a giant line. */
    private static boolean isSame(Hunk whole, Hunk shown) {
        List<String> all =
                whole.lines().stream().filter(line -> !line.startsWith("\\")).toList();
        List<String> starts =
                shown.lines().stream().filter(line -> !line.startsWith("\\")).toList();
        boolean isCut = shown.lines().size() - starts.size() > whole.lines().size() - all.size();
        return whole.header().equals(shown.header())
                && all.size() == starts.size()
                && (isCut
                        ? IntStream.range(0, all.size())
                                .allMatch(i -> all.get(i).startsWith(starts.get(i)))
                        : all.equals(starts));
    }

    private static TextFile text(Version version, ObjectStore store) throws IOException {
        return TextFile.of(version.isFile() ? store.get(version.content()) : new byte[0])
                .orElseThrow(() -> new IoFailure(phrase("it is now a binary file")));
    }

    private static int skipLines(String text, int from, int count) {
        int at = from;
        for (int i = 0; i < count && at < text.length(); i++) {
            int end = text.indexOf('\n', at);
            at = end < 0 ? text.length() : end + 1;
        }
        return at;
    }
}
