package dev.wick.agent.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.testing.Cli;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Resuming, compaction, a stable prefix, images and knowledge, from the command line. */
class LongConversationTest {
    private static final String PIXEL =
            "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

    private final Cli cli = new Cli();

    @AfterEach
    void close() {
        cli.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"anthropic", "deepseek", "responses"})
    void thePrefixStaysByteIdenticalAcrossResumeModeChangesAndEditedInstructions(String backend) {
        cli.scratch.write("AGENTS.md", "OLD RULE");
        cli.server.then(
                Script.call("list_dir").thinking("t"), Script.say("one"), Script.say("two"), Script.say("three"));
        cli.on(backend, "go");
        cli.scratch.write("AGENTS.md", "NEW RULE");
        cli.on(backend, "-c", "--yolo", "--no-memory", "again");
        cli.on(backend, "-c", "more");
        List<String> bodies = IntStream.range(0, 4)
                .mapToObj(i -> cli.server
                        .recorded(i)
                        .getBody()
                        .utf8()
                        .replace(",\"cache_control\":{\"type\":\"ephemeral\"}", ""))
                .toList();
        for (int i = 1; i < 4; i++) {
            assertThat(bodies.get(i))
                    .startsWith(bodies.get(i - 1).substring(0, bodies.get(i - 1).length() - "]}".length()));
        }
        assertThat(bodies.get(3)).containsOnlyOnce("OLD RULE").containsOnlyOnce("NEW RULE");
    }

    @Test
    void aRefusedSignatureDropsEarlierThinkingForGood() {
        cli.server
                .then(Script.call("list_dir").thinking("early"))
                .then(ModelServer.error(400, "messages.1.content.0: Invalid `signature` in `thinking` block"))
                .then(Script.say("one").thinking("late"), Script.say("two"));
        assertThat(cli.on("anthropic", "go").status()).isZero();
        cli.on("anthropic", "-c", "again");
        assertThat(cli.server.last().toString()).contains("signed:late").doesNotContain("signed:early");
    }

    private void threeLargeSteps() {
        cli.server.then(Script.call("todo", "items", List.of(Json.object("text", "OPEN ITEM", "status", "pending"))));
        IntStream.range(0, 3)
                .forEach(i -> cli.server.then(
                        Script.bash("echo STEP" + i + "; seq 1500").thinking("t" + i)));
    }

    @Test
    void overflowShrinksTheHistoryAndTheSummaryRequestUntilBothFit() {
        threeLargeSteps();
        cli.server
                .then(ModelServer.error(400, "prompt is too long"))
                .then(ModelServer.error(413, "too big"))
                .then(Script.say("SUMMARY"))
                .then(ModelServer.error(400, "prompt is too long"))
                .then(Script.say("SECOND SUMMARY"), Script.say("done"));
        assertThat(cli.on("anthropic", "--yolo", "THE TASK").out()).isEqualTo("done\n");
        assertThat(cli.server.recorded(6).getBodySize())
                .isLessThan(cli.server.recorded(5).getBodySize());
        assertThat(cli.server.last().get("messages").toString())
                .contains("THE TASK", "SECOND SUMMARY", "OPEN ITEM")
                .doesNotContain("STEP0", "signed:");
    }

    @Test
    void aFailedSummaryDropsTheOldestStepsAndSaysSo() {
        threeLargeSteps();
        cli.server
                .then(ModelServer.error(400, "maximum context length"))
                .then(ModelServer.error(400, "no summaries today"))
                .then(Script.say("done"));
        Cli.Result result = cli.deepseek("--yolo", "THE TASK");
        assertThat(result.status()).isZero();
        assertThat(result.err()).contains("dropped");
        assertThat(cli.server.last().toString()).contains("THE TASK").doesNotContain("STEP0");
    }

    @Test
    void compactsWithTheSummarizerBeforeTheWindowFillsAndKeepsTheLatestStep() {
        cli.scratch.configure(
                "{'roles': {'summarizer': 'brief'}, 'models': {'deepseek-flash': {'contextWindow': 20000, 'maxOutput': 1000}}}");
        cli.server
                .then(Script.bash("echo OLD; seq 1500"))
                .thenRaw(Script.bash("echo RECENT").stream("/chat")
                        .replace("\"prompt_tokens\":100", "\"prompt_tokens\":17000"))
                .then(Script.say("SUMMARY"), Script.say("done"));
        assertThat(cli.deepseek("--yolo", "THE TASK").out()).isEqualTo("done\n");
        assertThat(cli.server.request(2).get("model").text()).isEqualTo("brief");
        assertThat(cli.server.last().toString()).contains("THE TASK", "SUMMARY", "RECENT");
    }

    @Test
    void whatTheModelHasNotReadYetSurvivesCompactionWhole() {
        cli.scratch.configure("{'models': {'deepseek-flash': {'contextWindow': 16000, 'maxOutput': 2000}}}");
        cli.scratch.write("big", "a line of the big file\n".repeat(1900));
        cli.server
                .then(Script.call("read_file", "path", "big"))
                .thenRaw(Script.say("read").stream("/chat").replace("\"prompt_tokens\":100", "\"prompt_tokens\":9000"))
                .then(Script.say("SUMMARY"), Script.say("done"));
        cli.deepseek("go");
        assertThat(cli.server.results())
                .singleElement()
                .asString()
                .hasSizeLessThan(20_000)
                .contains("Continue with offset")
                .doesNotContain("left out");
        String message = "start " + "middle ".repeat(3000) + "end";
        assertThat(cli.deepseek("-c", message).out()).isEqualTo("done\n");
        assertThat(cli.server.last().toString()).contains("SUMMARY", message);
    }

    @Test
    void aResultTooLargeForTheServersRealWindowIsDroppedAndTheNextIsSmaller() {
        cli.scratch.write("big", "a line of the big file\n".repeat(1500));
        cli.server
                .then(Script.call("read_file", "path", "big"))
                .then(ModelServer.error(400, "exceeds the available context size"))
                .then(Script.say("SUMMARY"), Script.call("read_file", "path", "big"), Script.say("done"));
        assertThat(cli.on("openai", "go").status()).isZero();
        assertThat(cli.server.last().toString()).contains("too large to show");
        assertThat(cli.server.recorded(4).getBodySize())
                .isLessThan(cli.server.recorded(1).getBodySize() * 2 / 3);
    }

    @Test
    void oneMessageThatCannotFitIsRefusedRatherThanCut() {
        cli.server.then(ModelServer.error(400, "exceeds the available context size"));
        Cli.Result result = cli.on("openai", "go");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("shorter message");
    }

    @Test
    void aServerThatCountsTooFewTokensIsSuspectedOfTrimming() {
        cli.server.then(Script.say("ok"));
        assertThat(cli.on("ollama", "word ".repeat(9000)).err()).contains("trimming the prompt");
    }

    @Test
    void aModelThatRefusesImagesIsAskedAgainWithoutThem() {
        cli.scratch.write("图.png", Base64.getDecoder().decode(PIXEL));
        cli.server.then(ModelServer.error(500, "image input is not supported")).then(Script.say("ok"));
        assertThat(cli.on("openai", "看看@图.png，好吗").err()).contains("does not take images");
        assertThat(cli.server.request(0).toString()).contains("data:image/png;base64," + PIXEL);
        assertThat(cli.server.request(1).toString()).contains("left out").doesNotContain(PIXEL);
    }

    @Test
    void mentionsAttachFilesInsideTheWorkspaceOnly() {
        cli.scratch.write("a b.txt", "SPACED");
        cli.scratch.write("src/c.txt", "PLAIN");
        cli.scratch.write("../secret", "OUTSIDE");
        cli.scratch.write("host", "MAIL");
        cli.server.then(Script.say("ok"));
        Cli.Result result = cli.deepseek("@\"a b.txt\" and (@src/c.txt). Not me@host or @../secret or @src/typo");
        assertThat(cli.server.last().toString())
                .contains("SPACED", "PLAIN")
                .doesNotContain("OUTSIDE", "MAIL", "path=\\\"src\\\"");
        assertThat(result.err()).contains("outside the workspace");
    }

    @Test
    void instructionsSkillsMemoryAndPromptCommandsReachTheModel() throws IOException {
        cli.scratch.write("../.config/wick/AGENTS.md", "USER RULE");
        cli.scratch.configure("{'encoding': 'GBK'}");
        cli.scratch.write("CLAUDE.local.md", "根目录规则".getBytes(Charset.forName("GBK")));
        cli.scratch.write("AGENTS.md", "\uFEFFLOCAL RULE\r\n".getBytes(StandardCharsets.UTF_16LE));
        cli.scratch.write("CLAUDE.md", "SHADOWED");
        cli.scratch.write(
                ".claude/skills/ship/SKILL.md",
                "---\r\nname: \"ship\"\r\ndescription: >\r\n  Ships the\r\n  release\r\n---\r\nSKILL BODY");
        cli.scratch.write(".wick/commands/review.md", "---\ndescription: d\n---\nReview $ARGUMENTS now");
        cli.server.then(
                Script.call("save_memory", "key", "editor", "value", "vim"),
                Script.say("ok"),
                Script.call("recall_memory", "query", "EDIT"),
                Script.say("ok"),
                Script.say("ok"));
        cli.deepseek("--yolo", "go");
        cli.deepseek("/review $1 \\x");
        assertThat(cli.server.last().get("messages").first().get("content").text())
                .containsSubsequence(
                        "editor: vim",
                        "USER RULE",
                        "LOCAL RULE",
                        "根目录规则",
                        "ship (.claude/skills/ship/SKILL.md): Ships the release")
                .doesNotContain("SHADOWED", "SKILL BODY");
        assertThat(cli.server.task()).isEqualTo("Review $1 \\x now");
        assertThat(cli.server.results()).containsExactly("- editor: vim");
        cli.deepseek("--no-memory", "go");
        assertThat(cli.server.last().toString()).doesNotContain("vim", "save_memory");
    }

    @Test
    void aProjectCannotLinkItsInstructionsToAFileOutside() throws IOException {
        Files.createSymbolicLink(cli.scratch.work.resolve("AGENTS.md"), cli.scratch.write("../secret", "OUTSIDE"));
        cli.server.then(Script.say("ok"));
        assertThat(cli.deepseek("go").err()).contains("--trust");
        assertThat(cli.server.last().toString()).doesNotContain("OUTSIDE");
    }

    @Test
    void aResumedSessionKeepsItsModelAndIsListed() {
        cli.scratch.configure("{'backend': 'box', 'backends': {'box': {'apiBase': '" + cli.server.url() + "'}}}");
        cli.server.then(Script.say("ok"), Script.say("ok"), Script.say("ok"));
        cli.run("-m", "second", "第一个\n任务");
        String listed = cli.run("sessions").out();
        assertThat(listed).matches("[0-9a-f]{10}  just now  第一个 任务\n");
        cli.run("-r", listed.substring(0, 4), "again");
        assertThat(cli.server.last().get("model").text()).isEqualTo("second");
        cli.run("new");
        assertThat(cli.server.last().get("model").text()).isEqualTo("first");
    }

    @Test
    void aLogThatCannotBeWrittenStopsTheTurnBeforeAnyRequest() {
        cli.scratch.write("../.local/state/wick/sessions", "a file in the way");
        Cli.Result result = cli.deepseek("go");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("Cannot write the session log");
        assertThat(cli.server.count()).isZero();
    }

    @Test
    void aSummaryKeepsEveryMessageAndNamesTheSkillsInUse() {
        cli.scratch.write(".agents/skills/tidy/SKILL.md", "---\ndescription: tidies\n---\nBODY");
        String middle = "MIDDLE " + "word ".repeat(1500) + "END";
        cli.server.then(
                Script.call("read_file", "path", ".agents/skills/tidy/SKILL.md"), Script.say("one"), Script.say("two"));
        cli.deepseek("FIRST");
        cli.deepseek("-c", middle);
        threeLargeSteps();
        cli.server
                .then(ModelServer.error(400, "maximum context length"))
                .then(Script.say("SUMMARY"), Script.say("done"));
        cli.deepseek("-c", "--yolo", "LAST");
        assertThat(cli.server.task())
                .contains("SUMMARY", "FIRST", middle, "LAST", "tidy/SKILL.md")
                .doesNotContain("BODY");
    }

    @Test
    void aSummaryCountsAsARequestAndInTheTotal() {
        threeLargeSteps();
        cli.server
                .then(ModelServer.error(400, "maximum context length"))
                .then(Script.say("SUMMARY"), Script.say("never asked for"));
        Json result = Json.parseOrAbsent(cli.deepseek("--yolo", "--max-turns", "5", "--output-format", "json", "go")
                .out());
        assertThat(result.get("outcome").text()).isEqualTo("limit");
        assertThat(result.get("usage").get("output_tokens").asLong(0)).isEqualTo(5 * 20);
    }

    @Test
    void thinkingThatIsOnlyInTheTotalCountsAsOutput() {
        cli.server.thenRaw(Script.say("ok").stream("/chat")
                .replace("\"prompt_tokens\":100", "\"prompt_tokens\":100,\"total_tokens\":1100"));
        Json result =
                Json.parseOrAbsent(cli.deepseek("--output-format", "json", "go").out());
        assertThat(result.get("usage").get("output_tokens").asLong(0)).isEqualTo(1000);
    }
}
