package dev.wick.tool.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Cli;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the file tools show is right, and what they have not shown they do not destroy. */
class FileEncodingsTest {
    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;

    @AfterEach
    void close() {
        cli.close();
    }

    @ParameterizedTest
    @CsvSource({
        "Big5,計算訂單總額,總額,稅金",
        "EUC-JP,注文の合計,合計,税金",
        "EUC-KR,주문 합계,합계,세금",
        "windows-1251,сумма заказа,заказа,налога",
        "GBK,端口设置,端口,地址",
        "Shift_JIS,設定の表示,表示,ソース",
        "windows-1252,don’t go,go,“stay”",
        "UTF-16LE,plain text,text,é",
        "GBK,ascii,ascii,中文"
    })
    void aNamedEncodingServesTheFilesLaterEditsAlsoAfterAResume(
            String name, String line, String old, String replacement) {
        Charset charset = Charset.forName(name);
        Path file = scratch.write("f", (line + "\r\nend").getBytes(charset));
        assertThat(cli.results("--yolo", Script.call("read_file", "path", "f", "encoding", name)))
                .containsExactly("1\t" + line + "\n2\tend\n");
        cli.server.then(edit(old, replacement + "\n"), Script.say("ok"));
        cli.deepseek("-c", "--yolo", "more");
        assertThat(file).hasBinaryContent((line.replace(old, replacement + "\r\n") + "\r\nend").getBytes(charset));
    }

    @Test
    void withoutANameBytesAreEscapesAndOnlyEditsThatSpareThemAreMade() {
        Charset japanese = Charset.forName("Shift_JIS");
        Path file = scratch.write("f", "/* 表示ソ */\r\nint a;\r\n".getBytes(japanese));
        List<String> results = cli.results(
                "--yolo",
                Script.call("read_file", "path", "f"),
                edit("int a", "int 数"),
                edit("\\x83\\", "\\x83/"),
                edit("\\x8E\\xA6", ""),
                edit("\\xA6", "\\xA7"),
                edit("int a", "\\x95\\ int a"),
                Script.call("write_file", "path", "f", "content", "new\n"),
                edit("\\x83\\ */\nint a", "\\x83\\ */\nlong a"));
        assertThat(results.get(0)).contains("pass its encoding", "/* \\x95\\\\x8E\\xA6\\x83\\ */");
        assertThat(results.subList(1, 7)).allMatch(result -> result.contains("nothing was written"));
        assertThat(file).hasBinaryContent("/* 表示ソ */\r\nlong a;\r\n".getBytes(japanese));
    }

    @Test
    void aWrongNameOrAMissingCharacterIsAnError() {
        Path file = scratch.write("f", "café au lait".getBytes(ISO_8859_1));
        assertThat(cli.results(
                        "--yolo",
                        Script.call("read_file", "path", "f", "encoding", "klingon"),
                        Script.call("read_file", "path", "f", "encoding", "GBK"),
                        Script.call("read_file", "path", "f", "encoding", "latin-1"),
                        edit("lait", "奶")))
                .satisfiesExactly(
                        unknown -> assertThat(unknown).contains("such as GBK"),
                        wrong -> assertThat(wrong).contains("is not valid GBK"),
                        right -> assertThat(right).contains("café"),
                        lacking -> assertThat(lacking).contains("ISO-8859-1, which has no U+5976"));
        assertThat(file).usingCharset(ISO_8859_1).hasContent("café au lait");
    }

    @Test
    void theSettingServesFilesSearchesAndCommandsAndUtf8ComesFirst() {
        scratch.write("old", "连接失败\n".getBytes(Charset.forName("GBK")));
        scratch.write("new", "连接成功\n");
        assertThat(cli.results("--yolo", Script.bash("cat old new; head -c 7 new"))
                        .get(0))
                .startsWith("\\xC1\\xAC\\xBD\\xD3\\xCA\\xA7\\xB0\\xDC\n连接成功\n连接\\xE6\n");
        scratch.configure("{'encoding': 'GBK'}");
        assertThat(cli.results("--yolo", Script.bash("cat old new"), Script.call("grep_files", "pattern", "连接")))
                .hasSize(2)
                .allSatisfy(result -> assertThat(result).contains("连接失败", "连接成功"));
    }

    @Test
    void aLineThatWasCutIsNotSeenUntilItIsReadAlone() {
        scratch.write("f", "a\n" + "x".repeat(3000) + "END\n");
        Script write = Script.call("write_file", "path", "f", "content", "new\n");
        List<String> results = cli.results(
                "--yolo",
                Script.call("read_file", "path", "f"),
                write,
                Script.call("read_file", "path", "f", "offset", 2, "limit", 1),
                Script.call("write_file", "path", "f", "content", "new\n"));
        assertThat(results.get(1)).contains("not replaced", "offset 2");
        assertThat(results.get(2)).contains("END");
        assertThat(scratch.read("f")).isEqualTo("new\n");
    }

    @Test
    void aLookAlikeNameMeansTheSameFileToEveryTool() {
        scratch.write("我的 docs/a\u00a0b", "one\n");
        String typed = "我的docs/a b";
        List<String> results = cli.results(
                "--yolo",
                Script.call("read_file", "path", typed),
                Script.call("write_file", "path", typed, "content", "two\n"),
                Script.call(
                        "apply_patch",
                        "input",
                        "*** Begin Patch\n*** Update File: " + typed + "\n-two\n+three\n*** End Patch"),
                Script.call("write_file", "path", "我的docs/new", "content", ""),
                Script.call("glob_files", "pattern", "*", "path", "我的docs"));
        assertThat(results.get(4)).contains("我的 docs/a\u00a0b\n我的 docs/new");
        assertThat(scratch.read("我的 docs/a\u00a0b")).isEqualTo("three\n");
    }

    @Test
    void anEditAndAMoveKeepExtendedAttributes() throws IOException {
        Path file = scratch.write("f", "one\n");
        Files.setAttribute(file, "user:tag", "red".getBytes(UTF_8));
        cli.results(
                "--yolo",
                edit("one", "two"),
                Script.call(
                        "apply_patch", "input", "*** Begin Patch\n*** Update File: f\n*** Move to: g\n*** End Patch"));
        assertThat(scratch.read("g")).isEqualTo("two\n");
        assertThat(Files.getAttribute(scratch.work.resolve("g"), "user:tag")).isEqualTo("red".getBytes(UTF_8));
    }

    @Test
    void aFileThatCannotBeStoredIsNotChangedUnasked() {
        scratch.write("f", "one\n");
        scratch.write("../.local/state/wick/checkpoints", "a file where the folder should be");
        assertThat(cli.results("--yolo", edit("one", "two")).get(0)).contains("could not keep a copy");
        assertThat(scratch.read("f")).isEqualTo("one\n");
    }

    private static Script edit(String old, String replacement) {
        return Script.call("edit_file", "path", "f", "old_string", old, "new_string", replacement);
    }
}
