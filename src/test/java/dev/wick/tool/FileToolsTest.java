package dev.wick.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Image;
import dev.wick.testing.Scratch;
import dev.wick.tool.file.EditFile;
import dev.wick.tool.file.ReadFile;
import dev.wick.tool.file.Target;
import dev.wick.tool.file.WriteFile;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileToolsTest {
    private final Scratch scratch = new Scratch();
    private final EditFile edit = new EditFile(scratch.workspace());
    private final WriteFile write = new WriteFile(scratch.workspace());
    private final ReadFile read = new ReadFile(scratch.workspace());

    @AfterEach
    void close() {
        scratch.close();
    }

    private static Prepared prepare(Tool tool, Object... arguments) throws Exception {
        return tool.prepare(Arguments.parse(tool.spec(), Json.object(arguments).toString())
                .from(new CallingAgent(
                        "main", (path, hash) -> OptionalLong.empty(), path -> false, new Cancellation())));
    }

    private static Output run(Prepared prepared) throws Exception {
        return prepared.body().run(Prepared.Context.detached(path -> false));
    }

    private Output replace(String path, String old, String replacement) throws Exception {
        return run(prepare(edit, "path", path, "old_string", old, "new_string", replacement));
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8,\uFEFF😀 中文,中文,日本",
        "UTF-16LE,\uFEFF😀 中文,😀,😁",
        "UTF-16BE,\uFEFF中文,文,国",
        "UTF-8,plain text,text,é"
    })
    void readingAndEditingKeepTheEncoding(String name, String line, String old, String replacement) throws Exception {
        Charset charset = Charset.forName(name);
        Path file = scratch.write("f", (line + "\r\nend").getBytes(charset));
        assertThat(run(prepare(read, "path", "f")).text()).isEqualTo("1\t" + line.replace("\uFEFF", "") + "\n2\tend\n");
        replace("f", old, replacement + "\n");
        assertThat(file).hasBinaryContent((line.replace(old, replacement + "\r\n") + "\r\nend").getBytes(charset));
    }

    @Test
    void mixedLineEndsAndStrayBytesOutsideTheChangeStay() throws Exception {
        byte[] start = "中文中文中文\r\na\nb\r\n".getBytes(UTF_8);
        Path file = scratch.write(
                "f",
                ByteBuffer.allocate(start.length + 3)
                        .put(start)
                        .put(new byte[] {(byte) 0xFF, 'c', '\n'})
                        .array());
        replace("f", "文\na\nb\n", "文\na\nB\nnew\n");
        assertThat(new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1))
                .endsWith("\r\na\nB\r\nnew\r\n\u00ffc\n");
    }

    @Test
    void overwritingKeepsBomAndLineEndsButANewFileIsAsGiven() throws Exception {
        scratch.write("old", "\uFEFFa\r\nb\r\n");
        run(prepare(write, "path", "old", "content", "x\ny\nz"));
        run(prepare(write, "path", "new/deep.bat", "content", "x\r\n"));
        assertThat(List.of(scratch.read("old"), scratch.read("new/deep.bat")))
                .containsExactly("\uFEFFx\r\ny\r\nz", "x\r\n");
    }

    @Test
    void modeAndLinksSurviveAndNothingIsLeftBehind() throws Exception {
        Path plain = Files.setPosixFilePermissions(
                scratch.write("plain", "one"), PosixFilePermissions.fromString("rwxr-x---"));
        Path link = Files.createSymbolicLink(scratch.work.resolve("link"), Path.of("plain"));
        Path twin = Files.createLink(scratch.work.resolve("twin"), scratch.write("hard", "one long line"));
        replace("link", "one", "two");
        replace("hard", "one long", "a");
        assertThat(link).isSymbolicLink().hasContent("two");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(plain)))
                .isEqualTo("rwxr-x---");
        assertThat(twin).hasContent("a line");
        assertThat(scratch.work.toFile().list()).containsExactlyInAnyOrder("plain", "link", "hard", "twin");
    }

    @Test
    void anAbsentOrAmbiguousMatchIsRefusedWithAHint() throws Exception {
        scratch.write("f", "a\n\tif (ready) {\naaa\n");
        assertThatThrownBy(() -> replace("f", "    if (steady) {", "x"))
                .hasMessageContaining("from line 2")
                .hasMessageEndingWith("\tif (ready) {");
        assertThatThrownBy(() -> replace("f", "3\taaa", "x")).hasMessageContaining("line numbers");
        assertThatThrownBy(() -> replace("f", "aa", "x"))
                .hasMessageContaining("2 times (line 3)")
                .hasMessageContaining("replace_all");
        assertThat(run(prepare(edit, "path", "f", "old_string", "a", "new_string", "$1", "replace_all", "true"))
                        .text())
                .contains("5 places");
        assertThat(scratch.read("f")).isEqualTo("$1\n\tif (re$1dy) {\n$1$1$1\n");
    }

    @Test
    void aFileThatChangedSinceItsPreviewIsNotOverwritten() throws Exception {
        scratch.write("f", "one\n");
        Prepared change = prepare(write, "path", "f", "content", "two");
        Prepared creation = prepare(write, "path", "g", "content", "x");
        assertThat(change.preview().text()).isEqualTo("@@ -1,1 +1,1 @@\n-one\n+two\n\\ No newline at end of file\n");
        scratch.write("f", "eno\n");
        scratch.write("g", "");
        assertThatThrownBy(() -> run(change)).hasMessageContaining("changed after");
        assertThatThrownBy(() -> run(creation)).hasMessageContaining("changed after");
        assertThat(scratch.read("f") + scratch.read("g")).isEqualTo("eno\n");
    }

    @Test
    void pathsAreJudgedByWhereTheyLead() throws Exception {
        scratch.write("../other/deep/f", "x");
        Files.createSymbolicLink(scratch.work.resolve("lib"), Path.of("../other/deep"));
        Files.createSymbolicLink(scratch.work.resolve("dangling"), Path.of("../nowhere"));
        for (String path : List.of(
                "lib/f", "lib/../g", "dangling", "missing/../../g", "~/g", "../project-2/g", "missing/../lib/f")) {
            assertThat(Target.of(scratch.workspace(), path).isOutside())
                    .as(path)
                    .isTrue();
        }
        assertThat(prepare(read, "path", "../project/a/../f").subject()).isEqualTo("f");
    }

    @Test
    void aFailedEditOutsideRevealsNothingBeforeApproval() throws Exception {
        scratch.write("../secret", "password=hunter2");
        Prepared prepared = prepare(edit, "path", "../secret", "old_string", "password=x", "new_string", "y");
        assertThat(prepared.effects()).extracting(Effect::kind).containsExactly(Effect.Kind.WRITE);
        assertThatThrownBy(() -> run(prepared)).hasMessageContaining("not in");
    }

    @Test
    void readingIsPagedAndRefusesWhatIsNotText() throws Exception {
        scratch.write("f", "a\nb\nc\n");
        scratch.write("binary", new byte[] {0x7F, 'E', 'L', 'F', 2, 1, 0, 0});
        assertThat(run(prepare(read, "path", "f", "offset", "2", "limit", 1)).text())
                .isEqualTo("2\tb\n[Lines 2-2 of 3. Continue with offset 3.]");
        assertThatThrownBy(() -> run(prepare(read, "path", "f", "offset", 9))).hasMessageContaining("only 3 lines");
        assertThatThrownBy(() -> run(prepare(read, "path", "binary"))).hasMessageContaining("binary");
        assertThatThrownBy(() -> run(prepare(read, "path", "/dev/null"))).hasMessageContaining("not a regular file");
        assertThatThrownBy(() -> prepare(read, "path", List.of("f", "g")))
                .hasMessage(
                        "The argument \"path\" must be a string. Call it as read_file(path, offset?, limit?, encoding?).");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "89504e470d0a1a0a0000000d494844520000000300000002|PNG image, 3x2",
                "47494638396103000200|GIF image, 3x2",
                "ffd8ffe000040000ffc00011080002000303|JPEG image, 3x2",
                "52494646000000005745425056503858000000000000000002000001000000|WEBP image, 3x2"
            })
    void imagesAreKnownByTheirContent(String hex, String description) throws Exception {
        scratch.write("picture.dat", HexFormat.of().parseHex(hex));
        Output output = run(prepare(read, "path", "picture.dat"));
        assertThat(output.brief().english()).isEqualTo(description);
        assertThat(output.images())
                .extracting(Image::base64)
                .containsExactly(
                        Base64.getEncoder().encodeToString(HexFormat.of().parseHex(hex)));
    }

    @Test
    void anImageOverTheLimitsIsRefused() {
        scratch.write("wide.gif", HexFormat.of().parseHex("474946383961ffff0200"));
        assertThatThrownBy(() -> run(prepare(read, "path", "wide.gif"))).hasMessageContaining("8000 pixels");
    }
}
