package dev.wick.tool.file;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.Json;
import dev.wick.testing.Fuzz;
import dev.wick.testing.Scratch;
import dev.wick.tool.Arguments;
import dev.wick.tool.Prepared;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LooseEditTest {
    private final Scratch scratch = new Scratch();

    @AfterEach
    void close() {
        scratch.close();
    }

    private String edit(Object... arguments) throws Exception {
        EditFile tool = new EditFile(scratch.workspace());
        return tool.prepare(Arguments.parse(
                        tool.spec(), Json.object(arguments).with("path", "f").toString()))
                .body()
                .run(Prepared.Context.detached(path -> false))
                .text();
    }

    /** The file, old_string, new_string and the file afterwards. A dot is a space, > a tab and / a line end. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        if.a:/>x/>y/           | if.a:/....x/....y     | if.a:/....x/....if.b:/........z | if.a:/>x/>if.b:/>>z/
        a:/....b:/........c/   | b:/..c                | b:/..c/..d:/....e/f             | a:/....b:/........c/........d:/............e/....f/
        a:/..b/..c/            | >b/>c                 | >b/>d:/>>e                      | a:/..b/..d:/....e/
        a../b./c../            | a/b/c                 | a/B/c                           | a../B/c../
        a//.//b/c/             | a/b/c                 | a/b/C                           | a//.//b/C/
        a/b/                   | a//b                  | a//x/b                          | a/x/b/
        x.=.f(a,.b).+.1/       | f(a,b)                | g(a)                            | x.=.g(a).+.1/
        a/>b/c/                | ..b/                  | ''                              | a/c/
        a/>b                   | ..b                   | ..b/..c                         | a/>b/>c
        a/>b                   | ..b/                  | ''                              | a
        a{/>>b/>>c/}/          | b/........c           | B/........c/........d           | a{/>>B/>>c/>>d/}/
        xa.b/a..b/             | .a.b                  | .c                              | xa.b/c/
        """)
    void theFileKeepsItsOwnWhiteSpace(String file, String old, String replacement, String after) throws Exception {
        scratch.write("f", spelled(file));
        assertThat(edit("old_string", spelled(old), "new_string", spelled(replacement)))
                .contains("white space");
        assertThat(scratch.read("f")).isEqualTo(spelled(after));
    }

    private static String spelled(String text) {
        return text.replace('.', ' ').replace('>', '\t').replace('/', '\n');
    }

    @Test
    void encodingAndLineEndsStayAndTheResultShowsTheLines() throws Exception {
        Charset wide = StandardCharsets.UTF_16LE;
        Path file = scratch.write("f", "\uFEFF// 端口设置\r\n\tport = 1; \r\n\tname = 2;\r\n".getBytes(wide));
        assertThat(edit("old_string", "  port = 1;\n  name = 2;", "new_string", "  port = 1;\n  名字 = 3;"))
                .endsWith("\n-\tname = 2;\n+\t名字 = 3;");
        assertThat(file).hasBinaryContent("\uFEFF// 端口设置\r\n\tport = 1; \r\n\t名字 = 3;\r\n".getBytes(wide));
    }

    @Test
    void twoSuchMatchesOrJoinedWordsAreRefused() {
        scratch.write("f", "\tgo(1)\n\t\tgo(1)\nfoo bar\n");
        assertThatThrownBy(() -> edit("old_string", " go(1)", "new_string", "x", "replace_all", true))
                .hasMessageContaining("in 2 places");
        assertThatThrownBy(() -> edit("old_string", "foobar", "new_string", "x"))
                .hasMessageContaining("is not in f");
    }

    @Test
    void aListOfEditsIsMadeInOrderAndWhollyOrNotAtAll() throws Exception {
        scratch.write("f", "one two\n");
        Json first = Json.object("oldText", "one", "newText", "three");
        assertThatThrownBy(() -> edit("edits", List.of(first, first))).hasMessageContaining("number 2 failed");
        assertThat(scratch.read("f")).isEqualTo("one two\n");
        edit("edits", List.of(first, Json.object("old_string", "three two", "new_string", "five")));
        assertThat(scratch.read("f")).isEqualTo("five\n");
    }

    @Test
    void aLongChangeIsShownInPart() throws Exception {
        scratch.write("f", "a\n".repeat(5000));
        assertThat(edit("old_string", "a", "new_string", "b", "replace_all", true))
                .hasSizeLessThan(3000)
                .endsWith("not shown.]");
    }

    @Test
    void whateverTheWhiteSpaceOnlyWhatWasAskedForChanges() {
        Fuzz.check(1500, dice -> {
            List<String> words =
                    IntStream.range(0, 6).mapToObj(i -> "w" + i + ";").toList();
            Function<List<String>, String> spaced = some -> dice.pick("", " ", "\t")
                    + some.stream()
                            .map(word -> word
                                    + (word.compareTo("w2") < 0
                                            ? dice.pick("", " ")
                                            : dice.pick("\n", " \n\t", "\n\n  ")))
                            .collect(joining());
            String file = spaced.apply(words);
            scratch.write("f", dice.oneIn(2) ? file : file.stripTrailing());
            int from = dice.below(6);
            List<String> old = words.subList(from, from + 1 + dice.below(6 - from));
            List<String> added = dice.several(3, () -> dice.pick(dice.pick(old), "x;", ""));
            if (!String.join("", added).equals(String.join("", old))) {
                edit("old_string", spaced.apply(old), "new_string", spaced.apply(added));
                assertThat(scratch.read("f").replaceAll("\\s", ""))
                        .isEqualTo(String.join("", words).replace(String.join("", old), String.join("", added)));
            }
        });
    }
}
