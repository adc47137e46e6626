package dev.wick.text;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Catalogue;
import dev.wick.base.Hunk;
import dev.wick.protocol.Preview;
import dev.wick.testing.Previews;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
    private static final List<String> PIECES = List.of(
            "a",
            "word",
            "longer-word",
            " ",
            "  ",
            "漢",
            "かな",
            "。",
            "「",
            "」",
            "😀",
            "e\u0301",
            "𠮷",
            "🇯🇵",
            "\t",
            "ｶ",
            "한");

    private static String plain(List<Line> lines) {
        return lines.stream().map(line -> line.text().stripTrailing() + "\n").collect(joining());
    }

    private static String markdown(String source, int width) {
        return plain(GrowingText.markdown(width).lines(source));
    }

    private static String randomText(Random random, List<String> pieces) {
        return random.ints(random.nextInt(80), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(joining());
    }

    @ParameterizedTest
    @CsvSource({
        "漢,2",
        "ｶ,1",
        "￥,2",
        "①,1",
        "✅,2",
        "😀,2",
        "𠮷,2",
        "e\u0301,1",
        "か\u3099,2",
        "葛\uDB40\uDD00,2",
        "❤\uFE0F,1",
        "👨\u200D👩\u200D👧,2",
        "👍🏽,2",
        "🇯🇵,2",
        "\u1112\u1161\u11AB,2"
    })
    void widthsAreThoseThatTerminalsAgreeOn(String text, int cells) {
        assertThat(Line.of(text, Role.TEXT).width()).isEqualTo(cells);
    }

    @Test
    void whereAmbiguousCharactersAreWideOrnamentsBecomeAscii() {
        Cells.setAmbiguousWide(true);
        try {
            assertThat(Line.of("╭─①…", Role.TEXT))
                    .hasToString("+-①~")
                    .extracting(Line::width)
                    .isEqualTo(5);
        } finally {
            Cells.setAmbiguousWide(false);
        }
    }

    @Test
    void readingDropsSequencesAndApprovingShowsThem() {
        assertThat(Sanitizer.clean("\033[1;31ma\033]0;t\007b\033P1$\033\\c\u009B\u202E\0\033(Bd\033]never ends\ne"))
                .isEqualTo("abcd\ne");
        assertThat(Sanitizer.clean("10%\r50%\r100%\r\nab\bc\r")).isEqualTo("100%\nac");
        assertThat(Sanitizer.escaped("ls\r\033[K\u202E\u200B\u00A0　中"))
                .isEqualTo("ls\\r\\x1b[K\\u{202e}\\u{200b}\\xa0　中");
    }

    @Property(seed = "1")
    void noLineHoldsAControlCharacter(@ForAll long seed) {
        String text = new Random(seed)
                .ints(40, 0, 0xA5)
                .mapToObj(Character::toString)
                .collect(joining("", "&#27;&#x9b;", "\u202E"));
        assertThat(Line.of(text, Role.TEXT).text() + markdown(text, 30).replace("\n", ""))
                .doesNotContainPattern("[\\p{Cc}\\p{Cf}]");
    }

    @Property(seed = "1")
    void wrappingLosesNothingAndNoLineIsTooWide(@ForAll long seed, @ForAll @IntRange(min = 2, max = 50) int width) {
        Random random = new Random(seed);
        Line line = Line.of(randomText(random, PIECES), Role.TEXT).plus(randomText(random, PIECES), Role.CODE);
        assertThat(Wrapper.exact(line, width).stream().map(Line::text).collect(joining()))
                .isEqualTo(line.text());
        assertThat(plain(Wrapper.words(line, width)).replaceAll("\\s", ""))
                .isEqualTo(line.text().replace(" ", ""));
        assertThat(Stream.concat(Wrapper.exact(line, width).stream(), Wrapper.words(line, width).stream()))
                .allMatch(part -> part.width() <= width
                        && part.width() == Cells.width(part.text())
                        && !part.text().startsWith("\u0301"));
    }

    @Test
    void cjkBreaksAnywhereButAroundItsPunctuation() {
        assertThat(plain(Wrapper.paragraphs("一二三。四「五六」 keep words", Role.TEXT.style(), 6)))
                .isEqualTo("一二\n三。四\n「五\n六」\nkeep\nwords\n");
    }

    @Test
    void markdownBlocks() {
        assertThat(markdown("""
            # Title
            **注意：**这是 `code`, ~~old~~ [docs](http://d.test) __init__.py 2*3*4

            3. three
               - nested item that wraps around
            4. four

            > quoted

            ```py
            if x:
            \treturn 1
            ```
            ---
            """, 30)).isEqualTo("""
            Title

            注意：这是 code, old docs
            (http://d.test) __init__.py
            2*3*4

            3. three
               • nested item that wraps
                 around
            4. four

            │ quoted

            ── py #1
              if x:
                  return 1

            ────────────────────────
            """);
    }

    @Test
    void aTableBecomesAListWhenNarrow() {
        String table = "| Name | 数量 | Note |\n|---|--:|---|\n| apple | 3 | fresh and red |\n";
        assertThat(markdown(table, 40))
                .isEqualTo("Name  │ 数量 │ Note\n──────┼──────┼──────────────\napple │    3 │ fresh and red\n");
        assertThat(markdown(table, 24)).isEqualTo("• Name: apple\n  数量: 3\n  Note: fresh and red\n");
    }

    @Property(seed = "1", tries = 300)
    void streamingEndsInTheSameLinesAsTheWholeText(@ForAll long seed, @ForAll @IntRange(min = 12, max = 60) int width) {
        Random random = new Random(seed);
        String text = randomText(
                random,
                List.of(
                        "\n",
                        "\n\n",
                        "word ",
                        "漢字",
                        "- ",
                        "1. ",
                        "  ",
                        "> ",
                        "# ",
                        "```",
                        "**",
                        "|a|b|\n|-|-|\n",
                        "x\n".repeat(30)));
        for (Supplier<GrowingText> layout : List.<Supplier<GrowingText>>of(
                () -> GrowingText.markdown(width), () -> GrowingText.plain(Role.THINKING.style(), width))) {
            GrowingText streamed = layout.get();
            for (int end = 0; end < text.length(); end += 1 + random.nextInt(40)) {
                streamed.lines(text.substring(0, end));
            }
            assertThat(streamed.lines(text))
                    .isEqualTo(layout.get().lines(text))
                    .allMatch(line -> line.width() <= width);
        }
    }

    @Test
    void aVeryLongCodeBlockStaysOneBlockWithItsNumber() {
        String source = "```\na\n```\n\n```c\n" + "int x;\n\n".repeat(200) + "```\n\n~~~\nb\n~~~";
        assertThat(markdown(source, 40))
                .isEqualTo("── #1\n  a\n\n── c #2\n" + "  int x;\n\n".repeat(200) + "\n── #3\n  b\n");
        assertThat(Markdown.codeIn(source)).containsExactly("a\n", "int x;\n\n".repeat(200), "b\n");
    }

    @Test
    void codeIsHighlightedAcrossLines() {
        Highlighter java = Highlighter.of("java");
        assertThat(Stream.of("return \"a\\\"\" + 1; /* x", "y */ z // w")
                        .flatMap(line -> java.next(line).spans().stream())
                        .filter(span -> span.style().role() != Role.TEXT)
                        .map(span -> span.style().role() + " " + span.text()))
                .containsExactly(
                        "KEYWORD return",
                        "STRING \"a\\\"\"",
                        "NUMBER 1",
                        "COMMENT /* x",
                        "COMMENT y */",
                        "COMMENT // w");
    }

    @Test
    void diffsHaveLineNumbersAndHideNothing() {
        Preview.Diff diff = Previews.edit(
                new Hunk(9, 2, 9, 2, List.of(" same", "-old\u202E", "+old  ")),
                new Hunk(40, 0, 41, 1, List.of("+new")));
        assertThat(plain(DiffLines.of(diff, 60, Catalogue.ENGLISH).lines()))
                .isEqualTo(" 9   same\n10 - old\\u{202e}\n10 + old··\n   ⋮\n41 + new\n");
    }

    @Test
    void absurdNestingKeepsItsText() {
        for (String source : List.of("> ".repeat(500) + "core", "*".repeat(40_000) + "core" + "*".repeat(40_000))) {
            assertThat(markdown(source, 80).replace("\n", "")).containsPattern("c.*o.*r.*e");
            assertThat(Markdown.codeIn(source)).isEmpty();
        }
    }

    @Test
    void aParagraphOfVeryManyStylesIsWrappedWithEachInPlace() {
        List<Line> lines = GrowingText.markdown(7).lines("*ab* c ".repeat(70_000));
        assertThat(lines.stream().map(line -> line.text().strip()).collect(joining(" ")))
                .isEqualTo("ab c ".repeat(70_000).strip());
        assertThat(lines.stream().flatMap(line -> line.spans().stream()))
                .allMatch(span -> span.text().equals("ab")
                        == span.style().equals(Role.TEXT.style().with(Style.ITALIC)));
    }

    @Test
    void aHunkOnANarrowScreenStartsAtItsChangeAndMarksTheWordsThatDiffer() {
        Hunk hunk = new Hunk(
                1,
                5,
                1,
                5,
                List.of(" far", "     near", "-        return limit(1)", "+        return limit(2)", " ", " far"));
        List<Line> lines = DiffLines.of("a.py", hunk, 40);
        assertThat(plain(lines))
                .startsWith(" near\n-    return limit(1)\n+    return limit(2)\n")
                .doesNotContain("far");
        assertThat(lines.get(2).spans())
                .contains(new Line.Span("return", Role.KEYWORD.style()))
                .filteredOn(span -> (span.style().attributes() & Style.REVERSE) != 0)
                .extracting(Line.Span::text)
                .containsExactly("2");
    }
}
