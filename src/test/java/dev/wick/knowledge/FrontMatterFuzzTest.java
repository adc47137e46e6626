package dev.wick.knowledge;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Dice;
import dev.wick.testing.Fuzz;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FrontMatterFuzzTest {
    private static final String[] PLAIN = {"a", "C#", "漢", "😀", "it's", "a:b", "x\\n", "x\"", "1.0", "a---", "a\u2028b"
    };
    private static final String[] ANY = {
        "a", "#", "漢", "😀", "'", "''", "\"", "\\", "name:", "---", "|", "$1", "\\u0041"
    };

    /** A value, and one of the ways in which YAML can write it after a colon. */
    private record Spelling(String value, String yaml) {}

    private static Spelling spelling(Dice dice) {
        int style = dice.below(4);
        List<String> words = dice.several(6, () -> dice.pick(style == 0 ? PLAIN : ANY));
        String folded = words.stream()
                .reduce((left, right) -> left + dice.pick(" ", " ", "\n  ") + right)
                .orElseThrow();
        String start = dice.pick(" ", "  ", "\n  ", " # note\n  ");
        String end = dice.pick("", " ", " # it's \"a\" note");
        return new Spelling(
                String.join(" ", words),
                switch (style) {
                    case 0 -> start + folded + end;
                    case 1 -> start + "'" + folded.replace("'", "''") + "'" + end;
                    case 2 -> start + '"' + escaped(folded, dice) + '"' + end;
                    default -> " " + dice.pick("|", ">", ">-", "|+", "|2-") + end + "\n  " + folded;
                });
    }

    private static String escaped(String text, Dice dice) {
        return text.codePoints()
                .mapToObj(c -> c > ' ' && dice.oneIn(4)
                        ? String.format(c < 0x100 ? "\\x%02x" : c < 0x10000 ? "\\u%04X" : "\\U%08x", c)
                        : (c == '"' || c == '\\' ? "\\" : "") + Character.toString(c))
                .collect(joining());
    }

    @Test
    void valuesInEveryStyleAndTheBodyAreReadAsTheyWereWritten() {
        Fuzz.check(2000, dice -> {
            Map<String, String> fields = new HashMap<>();
            StringBuilder text = new StringBuilder("---\n");
            for (String name : List.of("name", "description", "hint")) {
                Spelling spelling = spelling(dice);
                fields.put(name, spelling.value());
                text.append(dice.pick("", "\n", "# name: no\n")).append(dice.pick(name, name + " ", '"' + name + '"'));
                text.append(':').append(spelling.yaml()).append('\n');
            }
            String body = "a" + dice.text(8, "\n", "\n---\n", "name: no", "  ", "漢") + "z";
            text.append(dice.pick("---", "--- ", "..."))
                    .append('\n')
                    .append(body)
                    .append('\n');
            assertThat(FrontMatter.parse(text.toString().replace("\n", dice.pick("\n", "\r\n"))))
                    .as(text.toString())
                    .extracting(FrontMatter::fields, FrontMatter::body)
                    .containsExactly(fields, body);
        });
    }

    @Test
    void noiseKeepsItsEndAsTheBody() {
        Fuzz.check(5000, dice -> {
            String noise = dice.text(
                    25,
                    "\n",
                    "\n",
                    "\r",
                    "\n---\n",
                    "description:",
                    " ",
                    "'",
                    "\"",
                    "\\",
                    "\\U",
                    "\\u",
                    "\\x",
                    "000",
                    "ffff",
                    "#",
                    "|",
                    "\0");
            String text = dice.pick("", "---\n", "---\ndescription: \"") + noise + "\nend";
            FrontMatter parsed = FrontMatter.parse(text);
            assertThat(parsed.body()).endsWith("end");
            assertThat(text.replaceAll("\r\n?", "\n")).endsWith(parsed.body().replaceAll("\r\n?", "\n"));
            assertThat(parsed.description()).hasSizeLessThan(text.length());
        });
    }

    @Test
    void commentsAreNoPartOfAValueButAQuotedOrBlockHashIs() {
        assertThat(FrontMatter.parse("---\na: x # no\nb: 'x # y' # no\nc: > # no\n  x # y\nd: \"\\x41\\q\"\n...\nbody")
                        .fields())
                .isEqualTo(Map.of("a", "x", "b", "x # y", "c", "x # y", "d", "A\\q"));
    }

    @Test
    void valuesAsLongAsAFileMayBeNeedNoDeepStack() {
        for (String piece : List.of("''", "\\\\", "\n x")) {
            for (String quote : List.of("", "'", "\"")) {
                String value = quote + "a" + piece.repeat(33_000) + quote;
                assertThat(FrontMatter.parse("---\ndescription: " + value + "\n---")
                                .description())
                        .hasSizeGreaterThan(33_000);
            }
        }
    }
}
