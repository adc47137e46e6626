package dev.wick.front.tui.term;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.googlecode.lanterna.input.KeyStroke;
import dev.wick.os.device.Receipts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class KeyboardTest {
    private static final List<String> INPUTS = List.of(
            "a",
            "漢",
            "😀",
            "\r",
            "\t",
            "\177",
            "\003",
            "\033[A",
            "\033OB",
            "\033[1;5D",
            "\033[5~",
            "\033b",
            "\033\r",
            "\033[Z",
            "\033[13;2u",
            "\033[<64;3;4M",
            "\033[I",
            "\033[200~x\r\ny\033[A\033[201~");

    private final Keyboard keyboard = new Keyboard(new Receipts(request -> {}));

    private static List<String> names(List<KeyStroke> keys) {
        return keys.stream().map(KeyboardTest::name).toList();
    }

    static String name(KeyStroke key) {
        if (!Keys.isText(key)) {
            return "<" + Keys.name(key) + ">";
        }
        return Keys.isTyped(key) ? Keys.text(key) : "[" + Keys.text(key) + "]";
    }

    /** Feeds each chunk {@code gap} milliseconds after the one before. */
    private List<String> keys(long gap, String... chunks) {
        List<KeyStroke> keys = new ArrayList<>();
        for (int i = 0; i < chunks.length; i++) {
            keys.addAll(keyboard.feed(chunks[i].getBytes(UTF_8), i * gap));
        }
        keys.addAll(keyboard.tick(chunks.length * gap + 60_000));
        return names(keys);
    }

    @Test
    void keysHaveNames() {
        assertThat(keys(100, INPUTS.toArray(String[]::new)))
                .containsExactly(
                        "a",
                        "漢",
                        "😀",
                        "<enter>",
                        "<tab>",
                        "<backspace>",
                        "<ctrl+c>",
                        "<up>",
                        "<down>",
                        "<ctrl+left>",
                        "<pgup>",
                        "<alt+b>",
                        "<alt+enter>",
                        "<shift+tab>",
                        "<shift+enter>",
                        "<wheel-up>",
                        "[x\ny\033[A]");
    }

    @Property(seed = "1")
    void anySplitOfTheBytesGivesTheSameKeys(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] bytes = random.ints(20, 0, INPUTS.size())
                .mapToObj(INPUTS::get)
                .collect(joining())
                .getBytes(UTF_8);
        KeyDecoder split = new KeyDecoder();
        List<KeyStroke> keys = new ArrayList<>();
        for (int at = 0; at < bytes.length; ) {
            int end = Math.min(bytes.length, at + 1 + random.nextInt(4));
            keys.addAll(split.feed(Arrays.copyOfRange(bytes, at, end), at * 10L));
            at = end;
        }
        assertThat(names(keys)).isEqualTo(names(new KeyDecoder().feed(bytes, 0)));
    }

    @Test
    void halfAnArrowIsNotEsc() {
        assertThat(keys(200, "\033", "[", "A", "\033", "x", "\033")).containsExactly("<up>", "<esc>", "[x]", "<esc>");
    }

    @Test
    void theLateHalfOfAnArrowIsNotText() {
        assertThat(keys(900, "\033", "[D")).containsExactly("<esc>", "<left>");
    }

    @Test
    void inABurstEnterIsANewLineAndTabIsText() {
        assertThat(keys(500, "a\tb\r\nc\r", "\r", "y\r")).containsExactly("[a\tb\nc\n]", "<enter>", "[y\n]");
    }

    @Test
    void aBurstInPacketsIsOnePaste() {
        assertThat(keys(80, "one\rtwo", "\r", "three")).containsExactly("[one\ntwo\nthree]");
    }

    @Test
    void aBurstOfSingleBytesNeverSubmits() {
        assertThat(keys(1, "a", "b", "\r", "c")).containsExactly("a", "[b\nc]");
    }

    @Test
    void aTabRightAfterOneKeyIsAKeyButAnEnterIsNot() {
        assertThat(keys(4, "y", "\t", "\033[D", "", "", "y", "\r"))
                .containsExactly("y", "<tab>", "<left>", "y", "[\n]");
    }

    @Test
    void aStalledBracketedPasteNeverSubmits() {
        assertThat(keys(30_000, "\033[200~one", "\r", "two\033[201~")).containsExactly("[one\ntwo]");
    }

    @Test
    void ctrlCEndsAPasteThatHasNoEnd() {
        assertThat(keys(1000, "\033[200~one", "\003", "\r")).containsExactly("[one]", "<enter>");
    }

    @Test
    void manyArrowsAtOnceAreAWheel() {
        assertThat(keys(100, "\033[A".repeat(3))).containsOnly("<wheel-up>");
    }
}
