package dev.wick.undo.revert;

import dev.wick.os.file.Diff;
import dev.wick.os.file.Encoding;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Joins two sets of changes to one text, line by line. It works on bytes, so the encoding does not matter. */
final class Merge {
    private record Edit(int start, int end, String text) {}

    private Merge() {}

    /** Empty if the changes overlap, or the content is binary. */
    static Optional<byte[]> of(byte[] base, byte[] ours, byte[] theirs) {
        if (Stream.of(base, ours, theirs).anyMatch(Encoding::isBinary)) {
            return Optional.empty();
        }
        String text = new String(base, StandardCharsets.ISO_8859_1);
        List<Edit> edits = Stream.of(ours, theirs)
                .flatMap(side -> edits(text, new String(side, StandardCharsets.ISO_8859_1)))
                .distinct()
                .sorted(Comparator.comparingInt(Edit::start).thenComparingInt(Edit::end))
                .toList();
        StringBuilder merged = new StringBuilder();
        Edit previous = new Edit(-1, 0, "");
        for (Edit edit : edits) {
            boolean twoInsertions = edit.end() == previous.start();
            if (edit.start() < previous.end() || twoInsertions) {
                return Optional.empty();
            }
            if (!append(merged, text.substring(previous.end(), edit.start())) || !append(merged, edit.text())) {
                return Optional.empty();
            }
            previous = edit;
        }
        if (!append(merged, text.substring(previous.end()))) {
            return Optional.empty();
        }
        return Optional.of(merged.toString().getBytes(StandardCharsets.ISO_8859_1));
    }

    private static Stream<Edit> edits(String base, String side) {
        return Diff.edits(base, side).stream()
                .map(edit -> new Edit(edit.start(), edit.end(), side.substring(edit.newStart(), edit.newEnd())));
    }

    /** Returns false if two lines would run together, because the first has no line end. */
    private static boolean append(StringBuilder merged, String lines) {
        boolean runTogether = !lines.isEmpty() && !merged.isEmpty() && merged.charAt(merged.length() - 1) != '\n';
        merged.append(lines);
        return !runTogether;
    }
}
