package dev.wick.undo.revert;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Hunk;
import dev.wick.base.IoErrors;
import dev.wick.base.IoFailure;
import dev.wick.os.file.Diff;
import dev.wick.os.file.Encoding;
import dev.wick.os.file.TextFile;
import dev.wick.protocol.RejectedChange;
import dev.wick.undo.store.Change;
import dev.wick.undo.store.LoggedChanges;
import dev.wick.undo.store.ObjectStore;
import dev.wick.undo.store.Version;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The part of some steps that the user wants back: files, and perhaps only some of their hunks. */
public final class Selection {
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

    public static Selection ofRejected(List<RejectedChange> rejected) {
        Map<String, List<Hunk>> hunks = new HashMap<>();
        rejected.forEach(file -> hunks.put(file.path(), file.hunks()));
        return new Selection(hunks, /* isReviewed= */ true);
    }

    public static Selection ofWhole(Collection<String> paths) {
        return new Selection(
                paths.stream().distinct().collect(Collectors.toMap(path -> path, path -> List.of())),
                /* isReviewed= */ false);
    }

    /** Before planning: the rest stays, and so may be the reason why a last copy must stay too. */
    void holdTheRest(List<LoggedChanges> steps, Plan plan) {
        for (LoggedChanges step : steps) {
            for (Change change : step.changes()) {
                if (!hunksByPath.containsKey(change.path()) && !folders.contains(change.path())) {
                    plan.hold(change.path());
                }
            }
        }
    }

    /** After planning: cuts each file's change down to its chosen hunks. */
    void narrow(Plan plan, ObjectStore store, Encoding encoding) {
        hunksByPath.forEach((path, hunks) -> {
            Optional<Change> whole = plan.changeTo(path);
            if (!hunks.isEmpty() && whole.isPresent()) {
                try {
                    Version rest = without(hunks, whole.get(), store, encoding);
                    plan.addPart(
                            new Change(path, whole.get().before(), rest),
                            rest.equals(whole.get().after()) ? 0 : hunks.size());
                } catch (IOException e) {
                    plan.leaveAlone(path, IoErrors.describe(e));
                }
            }
        });
    }

    /** The hunks lead from the file as {@code undo} would leave it to the file as it is. The old lines come back as the bytes that they were. */
    private static Version without(List<Hunk> chosen, Change undo, ObjectStore store, Encoding encoding)
            throws IOException {
        byte[] nowBytes = bytesOf(undo.before(), store);
        byte[] oldBytes = bytesOf(undo.after(), store);
        TextFile now = text(nowBytes, encoding);
        TextFile old = text(oldBytes, encoding);
        List<Hunk> hunks = Diff.between(old.text(), now.text(), Integer.MAX_VALUE).hunks().stream()
                .filter(hunk -> chosen.stream().anyMatch(other -> isSame(hunk, other)))
                .toList();
        if (hunks.size() < chosen.size()) {
            throw new IoFailure(phrase("it has changed since you reviewed it. Use /review again"));
        }
        if (!now.charset().equals(old.charset()) && !isAscii(nowBytes) && !isAscii(oldBytes)) {
            throw new IoFailure(phrase("its encoding has changed, so it can be taken back only as a whole"));
        }
        ByteArrayOutputStream content = new ByteArrayOutputStream(nowBytes.length);
        IntUnaryOperator inNow = now.byteOffsets();
        IntUnaryOperator inOld = old.byteOffsets();
        int copied = 0;
        int line = 1;
        int counted = 0;
        for (Diff.Edit edit : Diff.edits(old.text(), now.text())) {
            line += (int) now.text()
                    .substring(counted, edit.newStart())
                    .chars()
                    .filter(c -> c == '\n')
                    .count();
            counted = edit.newStart();
            if (holdsLine(hunks, line)) {
                content.write(nowBytes, copied, inNow.applyAsInt(edit.newStart()) - copied);
                int from = inOld.applyAsInt(edit.start());
                content.write(oldBytes, from, inOld.applyAsInt(edit.end()) - from);
                copied = inNow.applyAsInt(edit.newEnd());
            }
        }
        content.write(nowBytes, copied, nowBytes.length - copied);
        return Version.file(undo.before().mode(), store.put(content.toByteArray()));
    }

    /** A removal at the end of the file stands just after its hunk's last line. */
    private static boolean holdsLine(List<Hunk> hunks, int line) {
        return hunks.stream().anyMatch(hunk -> line >= hunk.newStart() && line <= hunk.newStart() + hunk.newCount());
    }

    private static boolean isAscii(byte[] bytes) {
        return IntStream.range(0, bytes.length).allMatch(at -> bytes[at] > 0);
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

    private static byte[] bytesOf(Version version, ObjectStore store) throws IOException {
        return version.isFile() ? store.get(version.content()) : new byte[0];
    }

    private static TextFile text(byte[] bytes, Encoding encoding) throws IOException {
        return TextFile.of(bytes, encoding).orElseThrow(() -> new IoFailure(phrase("it is now a binary file")));
    }
}
