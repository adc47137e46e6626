package dev.wick.undo;

import com.github.difflib.patch.AbstractDelta;
import dev.wick.os.Diff;
import dev.wick.os.Encoding;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Joins two sets of changes to one text, line by line. It works on bytes, so the encoding does not matter. */
final class Merge {
    private record Edit(int start, int end, List<String> lines) {}

    private Merge() {}

    /** Empty if the changes overlap, or the content is binary. */
    static Optional<byte[]> of(byte[] base, byte[] ours, byte[] theirs) {
        if (Stream.of(base, ours, theirs)
                .anyMatch(content -> Encoding.detect(content).isEmpty())) {
            return Optional.empty();
        }
        List<String> lines = lines(base);
        List<Edit> edits = Stream.of(ours, theirs)
                .flatMap(side -> Diff.patch(lines, lines(side)).getDeltas().stream())
                .flatMap(Merge::edits)
                .distinct()
                .sorted(Comparator.comparingInt(Edit::start).thenComparingInt(Edit::end))
                .toList();
        List<String> merged = new ArrayList<>();
        Edit previous = new Edit(-1, 0, List.of());
        for (Edit edit : edits) {
            boolean twoInsertions = edit.end() == previous.start();
            if (edit.start() < previous.end() || twoInsertions) {
                return Optional.empty();
            }
            merged.addAll(lines.subList(previous.end(), edit.start()));
            merged.addAll(edit.lines());
            previous = edit;
        }
        merged.addAll(lines.subList(previous.end(), lines.size()));
        boolean linesRunTogether =
                merged.stream().limit(Math.max(0, merged.size() - 1)).anyMatch(line -> !line.endsWith("\n"));
        return linesRunTogether
                ? Optional.empty()
                : Optional.of(String.join("", merged).getBytes(StandardCharsets.ISO_8859_1));
    }

    private static Stream<Edit> edits(AbstractDelta<String> delta) {
        int start = delta.getSource().getPosition();
        return Stream.of(new Edit(
                start, start + delta.getSource().size(), delta.getTarget().getLines()));
    }

    private static List<String> lines(byte[] content) {
        return Diff.lines(new String(content, StandardCharsets.ISO_8859_1));
    }
}
