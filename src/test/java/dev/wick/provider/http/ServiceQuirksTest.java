package dev.wick.provider.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.testing.Cli;
import dev.wick.testing.FakeMcp;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import dev.wick.tool.web.ReadablePage;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import mockwebserver3.MockResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What real model servers, web servers and programs do, where it differs from the plain case. */
class ServiceQuirksTest {
    private final Cli cli = new Cli();

    @AfterEach
    void close() {
        cli.close();
    }

    @Test
    void aUserMessageNeverFollowsAToolResultWhereATemplateMayRefuseThat() {
        cli.server.then(Script.call("list_dir"), Script.say("ok"));
        cli.on("vllm", "--max-turns", "1", "go");
        cli.on("vllm", "-c", "more");
        assertThat(cli.server
                        .last()
                        .get("messages")
                        .items(message -> message.get("role").text()))
                .containsExactly("system", "user", "assistant", "tool", "assistant", "user");
    }

    @ParameterizedTest
    @CsvSource({
        "glm,ZAI_API_KEY,sk-plain-0123456789,429,1113,GLM Coding Plan",
        "kimi,MOONSHOT_API_KEY,sk-kimi-0123456789,401,0,Kimi Code plan",
        "qwen,DASHSCOPE_API_KEY,sk-sp-0123456789,401,0,choose your plan",
        "kimi,MOONSHOT_API_KEY,sk-plain-0123456789,401,0,wick --setup"
    })
    void aPlansKeyGetsTheAdviceForItsPlan(
            String backend, String variable, String key, int status, String code, String advice) {
        cli.scratch.variables.put(variable, key);
        cli.server.then(new MockResponse.Builder()
                .code(status)
                .body(Json.object("error", Json.object("code", code, "message", "Insufficient"))
                        .toString()));
        assertThat(cli.on(backend, "go").err()).contains(advice);
    }

    @ParameterizedTest
    @CsvSource({
        "kimi-k3.2-flash,1048576",
        "glm-5.5,1000000",
        "qwen4-max,1000000",
        "MiniMax-M4,1000000",
        "minimax/minimax-m2.7,204800",
        "claude-fable-6,1000000",
        "claude-sonnet-4-20250514,200000",
        "deepseek/deepseek-v4.1-flash,1000000",
        "qwen4:8b,128000"
    })
    void aNewSiblingHasItsFamilysWindow(String model, long window) {
        cli.server.then(Script.say("ok"));
        assertThat(cli.deepseek("-m", model, "--output-format", "stream-json", "go")
                        .out())
                .contains("\"context_window\":" + window);
    }

    @ParameterizedTest
    @ValueSource(strings = {"login", "auth login", "logout", "setup", "--backend deepseek login"})
    void anotherAgentsCommandIsNoTask(String words) {
        assertThat(cli.run(words.split(" ")).err()).contains("has no command", "wick --setup");
    }

    @Test
    void aProgressBarCostsOneLineInACommandAndInABackgroundProcess() {
        String bar = "echo BEFORE; for n in $(seq 3000); do printf '\\r\\033[K\\033[32m%s/3000\\033[0m' $n; done; echo";
        assertThat(cli.results(
                        "--yolo",
                        Script.bash(bar),
                        Script.call("process_start", "name", "p", "command", bar),
                        Script.call("process_status", "name", "p", "wait", 60)))
                .allSatisfy(result -> assertThat(result).hasSizeLessThan(100))
                .filteredOn(result -> result.contains("3000/3000"))
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({
        "gb2312,GBK,朱镕基",
        "shift_jis,windows-31j,①㈱",
        "euc-kr,x-windows-949,똠",
        "iso-8859-1,windows-1252,“€”",
        "big5,x-windows-950,碁"
    })
    void aPageIsReadAsABrowserReadsItsLabel(String label, String real, String text) throws IOException {
        byte[] page = ("<meta charset=" + label + "><p>" + text).getBytes(Charset.forName(real));
        assertThat(ReadablePage.of(page, null, "http://127.0.0.1/")).isEqualTo(text);
    }

    @Test
    void aSessionOutlivesTheRenamingOfItsFolder() throws IOException {
        cli.server.then(Script.call("write_file", "path", "a", "content", "new"), Script.say("one"), Script.say("two"));
        String id = Json.parseOrAbsent(cli.deepseek("--yolo", "--output-format", "json", "EARLIER")
                        .out())
                .get("session_id")
                .text();
        cli.folder = Files.move(cli.scratch.work, cli.scratch.home.resolve("renamed"));
        assertThat(cli.deepseek("-r", id, "more").err())
                .contains("now works in " + cli.folder)
                .doesNotContain("damaged");
        assertThat(cli.server.last().toString()).contains("EARLIER", "Workspace: " + cli.folder);
        assertThat(cli.run("sessions", "--all").out()).contains("renamed").doesNotContain("project");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "8", "again"})
    void anMcpServerThatPagesWronglyGivesEachToolOnceAndItsData(String lastCursor) {
        cli.scratch.write(
                "../.config/wick/mcp.json",
                Json.object(
                                "mcpServers",
                                Json.object(
                                        "s",
                                        FakeMcp.entry()
                                                .with("env", Json.object("LAST_CURSOR", lastCursor, "DATA", "medlar"))))
                        .toString());
        assertThat(cli.results("--yolo", Script.call("mcp__s__echo")).get(0)).contains("echo {}", "medlar");
        assertThat(ModelServer.toolsIn(cli.server.last()))
                .filteredOn(name -> name.startsWith("mcp__"))
                .hasSize(9);
    }
}
