package dev.wick.front.headless;

import static dev.wick.testing.Jsons.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.base.UserLanguage;
import dev.wick.testing.Cli;
import dev.wick.testing.Script;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeadlessTest {
    private final Cli cli = new Cli();

    @AfterEach
    void close() {
        cli.close();
    }

    @Test
    void thePersonGetsTheirLanguageAndTheModelGetsEnglish() {
        Catalogue chinese = Catalogue.find("zh").orElseThrow();
        cli.server.then(Script.bash("touch m"), Script.say("ok"));
        try {
            assertThat(cli.deepseek("--lang", "zh", "go").err())
                    .contains(chinese.tr("It is allowed by {0}.", "--yolo"))
                    .doesNotContain("Refused", "It is allowed");
            assertThat(cli.server.results().get(0))
                    .contains("nobody can be asked in this run. It is allowed by --yolo.");
            assertThat(cli.run("--lang", "zh", "--model").err())
                    .contains(chinese.tr("{0} needs a value. Write {0} {1}, or see wick --help.", "--model", "ID"))
                    .doesNotContain("needs");
        } finally {
            UserLanguage.set(Catalogue.ENGLISH);
        }
    }

    @Test
    void refusesWhatWouldAskAndNamesTheFlag() {
        cli.server.then(Script.bash("touch m").andCall("write_file", "path", "n", "content", "x"), Script.say("ok"));
        Cli.Result result = cli.deepseek("--quiet", "go");
        assertThat(result.err()).isEqualTo("""
            wick: Refused bash: there is no terminal to ask on. It is allowed by --yolo. To allow less, use --allow 'Bash(touch *)'.
            wick: Refused write_file n: there is no terminal to ask on. It is allowed by --accept-edits, --approve-bash or --yolo. To allow less, use --allow 'Edit(./**)'.
            """);
        assertThat(cli.scratch.work).isEmptyDirectory();
    }

    @Test
    void pipedInputInAnyEncodingJoinsTheTask() {
        cli.input = "\uFEFF日志\r\n".getBytes(StandardCharsets.UTF_16LE);
        cli.server.then(Script.say("ok"));
        cli.deepseek("explain", "this");
        assertThat(cli.server.task()).isEqualTo("explain this\n\n日志\n");
    }

    @Test
    void escapeSequencesInAReplyDoNotReachStdout() {
        cli.server.then(Script.say("a\033]0;title\007\033[2Jb"));
        assertThat(cli.deepseek("go").out()).isEqualTo("ab\n");
    }

    @Test
    void jsonOutputCountsCacheReadsAtTheirOwnPrice() {
        cli.scratch.configure(
                "{'models': {'deepseek-flash': {'price': {'input': 10000, 'output': 100000, 'cacheRead': 0}}}}");
        cli.server.then(Script.call("list_dir"), Script.say("done"));
        Json report =
                Json.parseOrAbsent(cli.deepseek("--output-format", "json", "go").out());
        assertThat(cli.scratch.logs().get(0))
                .hasFileName(report.get("session_id").text() + ".jsonl");
        assertThat(report.with("session_id", null, "check", null)).isEqualTo(json("""
            {'type':'result','outcome':'done','result':'done', 'refused': [], 'files_changed': [],'cost_usd':5.4,
             'usage':{'input_tokens':200,'cache_read_tokens':60,'cache_write_tokens':0,'output_tokens':40}}"""));
    }

    @Test
    void streamJsonPrintsEveryEventAndNoPriceForAnUnknownModel() {
        cli.server.then(Script.say("done"));
        List<String> lines = cli.on("openai", "--output-format", "stream-json", "go")
                .out()
                .lines()
                .toList();
        assertThat(lines)
                .extracting(line -> Json.parseOrAbsent(line).get("type").text())
                .containsExactly(
                        "mode_changed",
                        "model_selected",
                        "turn_started",
                        "user_said",
                        "prefix_set",
                        "replied",
                        "turn_ended",
                        "result");
        assertThat(lines.get(7)).endsWith("\"cost_usd\":null,\"check\":null}");
    }

    @ParameterizedTest
    @CsvSource({"--max-turns,2,2", "--budget,300,3", "--max-cost,0.00001,1"})
    void aLimitStopsWithStatus3AndTheSessionGoesOn(String flag, String value, int requests) {
        IntStream.range(0, requests).forEach(i -> cli.server.then(Script.call("list_dir", "path", "d" + i)));
        Cli.Result stopped = cli.deepseek(flag, value, "go");
        assertThat(stopped.status()).isEqualTo(3);
        assertThat(stopped.err()).contains(flag);
        cli.server.then(Script.say("done"));
        assertThat(cli.deepseek("-c", "go on").status()).isZero();
        assertThat(cli.server.results()).hasSize(requests);
    }

    @Test
    void aModelThatRepeatsItselfIsStoppedEvenUnderYolo() {
        IntStream.range(0, 9).forEach(i -> cli.server.then(Script.call("list_dir", "path", ".")));
        assertThat(cli.deepseek("--yolo", "go").status()).isEqualTo(3);
        assertThat(cli.server.count()).isEqualTo(5);
    }

    @Test
    void aCallCutByTheOutputLimitDoesNotRun() {
        cli.server
                .thenRaw(Script.bash("touch m").stream("/chat")
                        .replace("\"finish_reason\":\"tool_calls\"", "\"finish_reason\":\"length\""))
                .then(Script.say("ok"));
        cli.deepseek("--yolo", "go");
        assertThat(cli.scratch.has("m")).isFalse();
        assertThat(cli.server.results()).singleElement().asString().contains("output limit");
    }

    @Test
    void aRefusalRunsNothing() {
        cli.server
                .thenRaw(Script.bash("touch m").stream("/messages")
                        .replace("\"stop_reason\":\"tool_use\"", "\"stop_reason\":\"refusal\""))
                .then(Script.say("ok"));
        assertThat(cli.on("anthropic", "--yolo", "go").status()).isEqualTo(1);
        assertThat(cli.on("anthropic", "-c", "other words").status()).isZero();
        assertThat(cli.scratch.has("m")).isFalse();
    }

    @Test
    void requestsGoThroughTheProxyInTheEnvironment() {
        cli.scratch.variables.put("http_proxy", cli.server.url());
        cli.server.then(Script.say("ok"));
        assertThat(cli.run("--backend", "deepseek", "--api-base", "http://model.invalid", "go")
                        .out())
                .isEqualTo("ok\n");
        assertThat(cli.server.recorded(0).getTarget()).isEqualTo("http://model.invalid/v1/chat/completions");
    }

    @Test
    void commandsDoNotInheritKeys() {
        cli.server.then(Script.bash("env"), Script.say("ok"));
        cli.deepseek("--yolo", "go");
        assertThat(cli.server.results().get(0)).contains("HOME=").doesNotContain("API_KEY");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--yoloo go|Did you mean \"--yolo\"",
                "--yolo --approve go|contradict",
                "--max-turns 0 go|above 0",
                "--think=lots go|xhigh",
                "--backend deepsek go|Did you mean \"deepseek\"",
                "-c go|no session",
                "-r abc go|wick sessions",
                "--api-base ftp://x go|http://localhost",
                "--quiet|no task",
                "--model|--model"
            })
    void wrongUsageNamesTheRemedyInTwoLines(String arguments, String remedy) {
        Cli.Result result = cli.deepseek(arguments.split(" "));
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains(remedy);
        assertThat(result.err().lines()).hasSizeBetween(1, 2);
    }

    @Test
    void theDemoFailsItsTestAndFixesItWithNoKey() throws IOException {
        cli.scratch.variables.keySet().removeIf(name -> name.endsWith("_KEY"));
        Cli.Result result = cli.run("--demo", "--yolo");
        assertThat(result.err())
                .containsSubsequence("recording", "sh test.sh", "exit 1", "edit_file", "sh test.sh", "4 lines");
        assertThat(result.out()).contains("passes all four");
        assertThat(cli.scratch.work).isEmptyDirectory();
        assertThat(cli.run("--demo").out()).contains("did not go as").doesNotContain("passes");
    }

    @Test
    void doctorChecksTheServerAndFailsOnBrokenSettings() {
        Cli.Result healthy = cli.run("--backend", "openai", "--api-base", cli.server.url(), "doctor");
        assertThat(healthy.out())
                .contains("ok    model       first", "the key from OPENAI_API_KEY")
                .doesNotContain(Cli.KEY);
        assertThat(healthy.status()).isZero();
        cli.scratch.configure("{\n'bell': 3}");
        Cli.Result broken = cli.run("doctor");
        assertThat(broken.out()).contains("FAIL  settings", "config.json, line 2");
        assertThat(broken.status()).isEqualTo(1);
    }
}
