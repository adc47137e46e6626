package dev.wick.os.file;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.difflib.DiffUtils;
import dev.wick.base.Hunk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DiffTest {
    @Test
    void writesUnifiedHunks() {
        assertThat(unified("same", "same")).isEmpty();
        assertThat(unified("", "a\n")).isEqualTo("@@ -0,0 +1,1 @@\n+a\n");
        assertThat(unified("a\n", "")).isEqualTo("@@ -1,1 +1,0 @@\n-a\n");
        assertThat(unified("a\nb", "a\nb\n")).isEqualTo("@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline at end of file\n+b\n");
        String text = numbers(20);
        assertThat(unified(text, text.replace("\n1\n", "\nnew\n1\n").replace("15\n", "")))
                .isEqualTo(
                        "@@ -1,4 +1,5 @@\n 0\n+new\n 1\n 2\n 3\n@@ -13,7 +14,6 @@\n 12\n 13\n 14\n-15\n 16\n 17\n 18\n");
    }

    @Test
    void editsOfRandomTextsAreShortestAndLeadToTheNewText() {
        Random random = new Random(1);
        for (int round = 0; round < 5000; round++) {
            String before = randomText(random, random.nextInt(40));
            String after = randomText(random, random.nextInt(40));
            assertThat(applied(before, after)).isEqualTo(after);
            int fewest =
                    DiffUtils.diff(List.of(before.split("(?<=\n)")), List.of(after.split("(?<=\n)")))
                            .getDeltas()
                            .stream()
                            .flatMap(delta -> Stream.concat(
                                    delta.getSource().getLines().stream(), delta.getTarget().getLines().stream()))
                            .mapToInt(line -> line.isEmpty() ? 0 : 1)
                            .sum();
            Diff diff = Diff.between(before, after, Diff.PREVIEW_BYTES);
            assertThat(diff.added() + diff.removed()).isEqualTo(fewest);
        }
    }

    @Test
    void findsScatteredChangesAcrossManyWindows() {
        String before = numbers(700_000);
        String after = before.replace("77\n", "77\nmore\n");
        Diff diff = Diff.between(before, after, Diff.PREVIEW_BYTES);
        assertThat(List.of(diff.added(), diff.removed())).isEqualTo(List.of(7000, 0));
        assertThat(applied(before, after)).isEqualTo(after);
    }

    @Test
    void replacesWholesaleWhatIsTooCostlyToCompare() {
        List<String> lines = new ArrayList<>(numbers(20_000).lines().toList());
        Collections.shuffle(lines, new Random(1));
        String before = "top\n" + String.join("\n", lines) + "\nend\n";
        String after = "top\n" + numbers(20_000) + "end\n";
        assertThat(Diff.edits(before, after))
                .isEqualTo(List.of(new Diff.Edit(4, before.length() - 4, 4, after.length() - 4)));
    }

    @Test
    void saysHowManyLinesDoNotFit() {
        assertThat(Diff.between("", "é\n".repeat(5000), 30))
                .isEqualTo(new Diff(List.of(new Hunk(0, 0, 1, 5000, List.of("+é", "+é"))), 5000, 0, 4998));
    }

    @Test
    void showsTheStartOfAGiantLineAndGoesOn() {
        assertThat(unified("x".repeat(1 << 20), "short\n"))
                .isEqualTo("@@ -1,1 +1,1 @@\n-" + "x".repeat(2000)
                        + "\n\\ This line is too long, so only its start is shown.\n+short\n");
    }

    private static String applied(String before, String after) {
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (Diff.Edit edit : Diff.edits(before, after)) {
            result.append(before, copied, edit.start()).append(after, edit.newStart(), edit.newEnd());
            copied = edit.end();
        }
        return result.append(before, copied, before.length()).toString();
    }

    private static String numbers(int count) {
        return IntStream.range(0, count).mapToObj(number -> number + "\n").collect(joining());
    }

    private static String randomText(Random random, int length) {
        return random.ints(length, 0, 4)
                .mapToObj(i -> "ab\n\n".substring(i, i + 1))
                .collect(joining());
    }

    private static String unified(String before, String after) {
        return Hunk.unified(Diff.between(before, after, Diff.PREVIEW_BYTES).hunks());
    }
}
