package dev.wick.front.tui.term;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.googlecode.lanterna.input.KeyStroke;
import dev.wick.os.device.Receipts;
import dev.wick.testing.Dice;
import dev.wick.testing.Fuzz;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeyboardFuzzTest {
    private static final String PASTE_START = "\033[200~";
    private static final String PASTE_END = "\033[201~";

    /** Feeds each chunk after a pause of less than {@code longestGap}, with ticks when the keyboard asks for them. */
    private static List<KeyStroke> keys(List<byte[]> chunks, int longestGap, Dice dice) {
        Keyboard keyboard = new Keyboard(new Receipts(request -> {}));
        List<KeyStroke> keys = new ArrayList<>();
        long now = 0;
        for (byte[] chunk : chunks) {
            now += dice.below(longestGap);
            while (keyboard.deadline() <= now) {
                keys.addAll(keyboard.tick(keyboard.deadline()));
            }
            keys.addAll(keyboard.feed(chunk, now));
        }
        keys.addAll(keyboard.tick(now + 60_000));
        assertThat(keyboard.deadline()).as("a wake-up after silence").isEqualTo(Long.MAX_VALUE);
        return keys;
    }

    private static List<String> decoded(List<byte[]> chunks) {
        KeyDecoder decoder = new KeyDecoder();
        return chunks.stream()
                .flatMap(chunk -> decoder.feed(chunk, 0).stream())
                .map(KeyboardTest::name)
                .toList();
    }

    private static List<String> decoded(String input) {
        return decoded(List.of(input.getBytes(UTF_8)));
    }

    private static byte[] noise(Dice dice) {
        ByteArrayOutputStream noise = new ByteArrayOutputStream();
        for (int i = dice.below(30); i >= 0; i--) {
            noise.writeBytes(
                    dice.oneIn(4)
                            ? dice.bytes(2)
                            : dice.pick(
                                            "\033",
                                            "\033[",
                                            "\033O",
                                            "[",
                                            ";",
                                            "1",
                                            "27",
                                            "99999999999",
                                            "<",
                                            "~",
                                            "u",
                                            "M",
                                            "A",
                                            "😀",
                                            "\r",
                                            PASTE_START,
                                            PASTE_END)
                                    .getBytes(UTF_8));
        }
        return noise.toByteArray();
    }

    @Test
    void chunksMakeNoDifferenceToNoise() {
        Fuzz.check(1000, dice -> {
            byte[] noise = noise(dice);
            assertThat(decoded(dice.chunks(noise, 4))).isEqualTo(decoded(List.of(noise)));
        });
    }

    @Test
    void afterAnyNoiseCtrlCGetsTheKeyboardBack() {
        Fuzz.check(1000, dice -> {
            Keyboard keyboard = new Keyboard(new Receipts(request -> {}));
            long now = 0;
            for (byte[] chunk : dice.chunks(noise(dice), 9)) {
                now += dice.below(400);
                keyboard.feed(chunk, now);
            }
            keyboard.feed(new byte[] {3}, now + 5000);
            keyboard.feed(new byte[] {3}, now + 6000);
            keyboard.tick(now + 7000);
            assertThat(keyboard.feed(new byte[] {'k'}, now + 8000))
                    .extracting(KeyboardTest::name, KeyStroke::getEventTime)
                    .containsExactly(tuple("k", now + 8000));
        });
    }

    @Test
    void aBracketedPasteArrivesWholeHoweverTheLinkStalls() {
        Fuzz.check(1000, dice -> {
            String text = dice.text(20, "y", "\r", "\n", "\t", "漢", "😀", "\033", "\033[A", "\033[201", PASTE_START);
            List<byte[]> chunks = new ArrayList<>(List.of(PASTE_START.getBytes(UTF_8)));
            chunks.addAll(dice.chunks((text + PASTE_END).getBytes(UTF_8), 5));
            assertThat(keys(chunks, 10_000, dice))
                    .extracting(KeyboardTest::name)
                    .containsExactly("[" + text.replaceAll("\r\n?", "\n") + "]");
        });
    }

    @Test
    void aBurstLosesNoTextAndNeverSubmits() {
        Fuzz.check(1000, dice -> {
            String text = "ab" + dice.text(30, "y", " ", "\r", "\r\n", "漢", "😀", "[A");
            List<KeyStroke> keys = keys(dice.chunks(text.getBytes(UTF_8), 6), 3, dice);
            assertThat(keys).allMatch(Keys::isText);
            assertThat(keys.stream().map(Keys::text).collect(joining())).isEqualTo(text.replaceAll("\r\n?", "\n"));
        });
    }

    @Test
    void noControlSequenceLeaksAsText() {
        Fuzz.check(1000, dice -> {
            String sequence = "\033[" + dice.pick("", "?", "<", ">") + dice.text(60, "1", "64", ";", ":")
                    + dice.pick("A", "c", "R", "~", "u", "$y");
            assertThat(decoded(sequence + "k"))
                    .filteredOn(key -> !key.startsWith("<"))
                    .containsExactly("k");
        });
    }

    @Test
    void functionKeysOfTheLinuxConsoleAndOverlongSequencesTypeNothing() {
        assertThat(decoded("\033[[A\033[[E\033[" + "1;".repeat(100) + "yk")).containsExactly("k");
    }

    @Test
    void aGiantPasteIsHeldOnlyUpToTheLimitAndStillEnds() {
        Dice dice = new Dice(1);
        String giant = "x\r\n".repeat(KeyDecoder.MAX_PASTE_CHARS / 2);
        assertThat(keys(dice.chunks((PASTE_START + giant + PASTE_END + "\003").getBytes(UTF_8), 8192), 1, dice))
                .extracting(key -> Keys.isText(key) ? Keys.text(key).length() : Keys.name(key))
                .containsExactly(KeyDecoder.MAX_PASTE_CHARS / 3 * 2, "ctrl+c");
    }
}
