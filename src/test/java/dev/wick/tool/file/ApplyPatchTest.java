package dev.wick.tool.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.wick.protocol.Effect;
import dev.wick.testing.Fuzz;
import dev.wick.testing.Scratch;
import dev.wick.tool.Arguments;
import dev.wick.tool.Prepared;
import dev.wick.tool.ToolException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApplyPatchTest {
    private final Scratch scratch = new Scratch();

    @AfterEach
    void close() {
        scratch.close();
    }

    private Prepared prepare(String sections) throws Exception {
        ApplyPatch tool = new ApplyPatch(scratch.workspace(), "");
        return tool.prepare(Arguments.parse(tool.spec(), "*** Begin Patch\n" + sections + "\n*** End Patch"));
    }

    private static String run(Prepared prepared) throws Exception {
        return prepared.body().run(Prepared.Context.detached(path -> false)).text();
    }

    /** The file, the chunks and the file afterwards. A dot is a space, > a tab and / a line end. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        a/b/c/             | .a/-b/+B                          | a/B/c/
        f:/x/g:/x/         | @@.g:/-x/+y                       | f:/x/g:/y/
        f(a):/x/g(a):/x/   | @@.g(/-x/+y                       | f(a):/x/g(a):/y/
        f:/x/g:/x/         | @@.g:/.g:/-x/+y                   | f:/x/g:/y/
        A/f:/x/B/f:/x/     | @@.B/@@.f:/-x/+y                  | A/f:/x/B/f:/y/
        x/x/x/             | @@/-x/+1//@@/-x/+2                | 1/2/x/
        x/y/x/             | @@/-x/+z/***.End.of.File          | x/y/z/
        a/b/c/             | @@/-c/+C/@@/-a/+A                 | A/b/C/
        a/b/               | @@.-7,1.+7,1.@@/-b/+B             | a/B/
        a//b/              | .a//-b/+B                         | a//B/
        a/                 | @@/+z                             | a/z/
        a                  | @@/+z                             | a/z
        a/b                | .a/-b                             | a
        a../b/             | .a/-b/+B                          | a../B/
        if:/>a/>b/         | .....a/-....b/+....c/+........d   | if:/>a/>c/>>d/
        “a”—b/c/           | ."a"-b/-c/+C                      | “a”—b/C/
        a/a/a/b/           | .a/.a/-b/+c                       | a/a/a/c/
        """)
    void chunksAreFoundAndKeptLinesKeepTheirBytes(String file, String chunks, String after) throws Exception {
        scratch.write("f", spelled(file));
        run(prepare("*** Update File: f\n" + spelled(chunks)));
        assertThat(scratch.read("f")).isEqualTo(spelled(after));
    }

    private static String spelled(String text) {
        return text.replace('.', ' ').replace('>', '\t').replace('/', '\n');
    }

    @Test
    void aMoveKeepsEncodingAndModeAndThePreviewNamesEachFile() throws Exception {
        Charset japanese = Charset.forName("Shift_JIS");
        Files.setPosixFilePermissions(
                scratch.write("old", "# 設定ファイルの表示\r\none\r\n".getBytes(japanese)),
                PosixFilePermissions.fromString("rwxr-x---"));
        scratch.write("junk", new byte[] {0, 1, 2, 0, 0, 7});
        Prepared patch = prepare(
                "*** Update File: old\n*** Move to: to/new\n-one\n+two\n*** Delete File: junk\n*** Add File: n\n+1\n\n+2");
        assertThat(patch.preview().text())
                .contains(
                        "#remove old\n",
                        "#create to/new, moved from old\n",
                        "-one\n+two\n",
                        "#remove junk",
                        "#create n");
        assertThat(patch.effects()).extracting(Effect::target).containsExactly("old", "to/new", "junk", "n");
        run(patch);
        assertThat(scratch.work.resolve("to/new"))
                .hasBinaryContent("# 設定ファイルの表示\r\ntwo\r\n".getBytes(japanese))
                .isExecutable();
        assertThat(scratch.work.toFile().list()).containsExactlyInAnyOrder("to", "n");
        assertThat(scratch.read("n")).isEqualTo("1\n\n2\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        *** Update File: b/-absent/+x              | not in b
        *** Update File: b/@@ absent/-two/+x       | after @@
        *** Update File: b/-two/+x/@@/-two/+y      | same lines
        *** Update File: c/-two/+x                 | does not exist
        *** Update File: b                         | no lines
        *** Update File: b/two                     | Line 6
        *** Add File: b/+x                         | have not read
        *** Update File: b/*** Move to: a          | exists
        *** Delete File: link                      | is a link
        *** Delete File: b/*** Delete File: b      | earlier in this call
        *** Rename File: b                         | Line 5
        *** Add File: new%deep/+x/*** Add File: b%below/+x | No file was changed
        """)
    void oneFaultLeavesEveryFileAsItWas(String sections, String complaint) throws Exception {
        scratch.write("a", "one\n");
        Files.createSymbolicLink(scratch.work.resolve("link"), scratch.write("b", "two\n"));
        assertThatThrownBy(() -> run(prepare("*** Update File: a\n-one\n+1\n"
                        + sections.replace('/', '\n').replace('%', '/'))))
                .hasMessageContaining(complaint);
        assertThat(scratch.read("a") + scratch.read("b")).isEqualTo("one\ntwo\n");
        assertThat(scratch.work.toFile().list()).containsExactlyInAnyOrder("a", "b", "link");
    }

    @Test
    void aFileThatChangedSinceThePreviewStopsTheWholePatch() throws Exception {
        scratch.write("b", "two\n");
        Prepared patch = prepare("*** Add File: a\n+1\n*** Delete File: b");
        scratch.write("b", "saved by the user\n");
        assertThatThrownBy(() -> run(patch)).hasMessageContaining("b changed after");
        assertThat(scratch.work.toFile().list()).containsExactly("b");
    }

    @Test
    void anyTextGivesAPatchOrAClearError() {
        Fuzz.check(1500, dice -> {
            scratch.write("f", dice.pick("", "a", "a\n\nb\n", "\n"));
            try {
                run(prepare("*** Update File: f\n"
                        + dice.text(
                                7,
                                "@@\n",
                                "@@ a\n",
                                " a\n",
                                "-a\n",
                                "-\n",
                                "+c\n",
                                "+\n",
                                "\n",
                                " b\n",
                                "-b\n",
                                "*** End of File\n",
                                "***\n",
                                " *** x\n",
                                "*** Update File: f\n",
                                "\t")));
            } catch (ToolException refused) {
                assertThat(refused.getMessage()).isNotBlank();
            }
        });
    }

    @ParameterizedTest
    @CsvSource({
        "gpt-5,true",
        "openai/gpt-6.2-sol,true",
        "gpt-5-codex,true",
        "gpt-4.1,false",
        "gpt-35-turbo,false",
        "gpt-oss-120b,false",
        "deepseek-flash,false"
    })
    void onlyModelsThatKnowTheFormAreToldOfIt(String model, boolean offered) {
        assertThat(new ApplyPatch(scratch.workspace(), model).isOffered()).isEqualTo(offered);
    }

    @Test
    void anyJumbleOfPatchLinesEndsQuickly() {
        List<String> lines = List.of(
                "*** ",
                "***",
                " *** ",
                "*** \t",
                "*** End of File",
                " *** End of File",
                "*** Move to:",
                "*** Move to: b",
                "*** Update File: f",
                " *** Add File: g",
                "*** Delete File: f",
                "*** Update File:",
                "*** Begin Patch",
                "*** End Patch",
                "@@",
                "@@ a",
                " @@",
                "",
                " ",
                "-a",
                "+b",
                " a",
                "x",
                "\\ No newline at end of file",
                "\u3000*** ",
                "*** \r");
        Fuzz.check(
                3000,
                dice -> assertTimeoutPreemptively(Duration.ofSeconds(10), () -> {
                    String patch = "*** Begin Patch\n*** Update File: f\n"
                            + String.join("\n", dice.several(8, () -> dice.pick(lines))) + "\n*** End Patch";
                    try {
                        assertThat(Patch.parse(patch)).isNotEmpty();
                    } catch (ToolException e) {
                        assertThat(e).hasMessageContaining("Nothing was changed");
                    }
                }));
    }
}
