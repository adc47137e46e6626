package dev.wick.agent.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Cli;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A turn that the model has not finished is tried again, and is never called done. */
class UnfinishedTurnsTest {
    private static final String LEAKED =
            "<tool_call>\n{\"name\":\"bash\",\"arguments\":{\"command\":\"touch m\"}}\n</tool_call>";

    private final Cli cli = new Cli();

    @AfterEach
    void close() {
        cli.close();
    }

    static Stream<Arguments> unfinished() {
        return Stream.of(
                Arguments.of(Script.say(" \n").stream("/chat"), "was empty"),
                Arguments.of(Script.say("").thinking("Hm.").stream("/chat"), "gave no answer"),
                Arguments.of(
                        Script.say("Reading.").stream("/chat").replace("\"stop\"", "\"tool_calls\""), "never came"),
                Arguments.of(Script.say("That failed. Now let me check a.txt:").stream("/chat"), "never came"),
                Arguments.of(Script.say("好的。让我看看这个文件。").stream("/chat"), "never came"),
                Arguments.of(Script.say(LEAKED.substring(0, 40)).stream("/chat"), "as text"));
    }

    @ParameterizedTest
    @MethodSource("unfinished")
    void itIsAskedAgainAndThenFailsWithTheCause(String stream, String cause) {
        cli.server.thenRaw(stream).then(Script.say("done"));
        assertThat(cli.deepseek("go").status()).isZero();
        IntStream.range(0, 4).forEach(i -> cli.server.thenRaw(stream));
        Cli.Result result = cli.deepseek("--quiet", "go");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains(cause, "not finished");
        assertThat(cli.server.count()).isEqualTo(6);
        assertThat(cli.server.last().toString()).contains("last reply");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Done. Let me know if you need more:",
                "Fixed. If you like, I'll run the tests.",
                "Shall I? Let me check it?",
                "Let me check.\nAll is well."
            })
    void anAnswerThatOnlySoundsLikeAnAnnouncementIsAnAnswer(String text) {
        cli.server.then(Script.say(text));
        assertThat(cli.deepseek("go").status()).isZero();
    }

    @Test
    void retriesCountAgainstTheLimitOnRequests() {
        cli.server.then(Script.say(""), Script.say(""));
        assertThat(cli.deepseek("--max-turns", "2", "go").status()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"anthropic", "deepseek", "responses"})
    void aCallThatCameAsTextIsJudgedLikeAnyOther(String backend) {
        cli.server.then(
                Script.say(LEAKED), Script.say("refused"), Script.say("").thinking(LEAKED), Script.say("done"));
        assertThat(cli.on(backend, "go").err()).contains("Refused");
        assertThat(cli.scratch.has("m")).isFalse();
        assertThat(cli.server.last().toString()).doesNotContain("<tool_call>");
        assertThat(cli.on(backend, "--yolo", "go").out()).isEqualTo("done\n");
        assertThat(cli.scratch.has("m")).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"content,9000,stop", "reasoning_content,9000,stop", "content,300,length"})
    void endlessTextIsStoppedAndKeptOutOfTheHistory(String field, int copies, String reason) {
        String stream = Script.events(Script.delta(field, "A start. "))
                + Script.events(Script.delta(field, "Look again. ")).repeat(copies)
                + Script.events(Script.finish(reason));
        cli.server.thenRaw(stream).thenRaw(stream);
        Cli.Result result = cli.deepseek("go");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("without end");
        assertThat(cli.server.last().toString()).contains("repeated itself").doesNotContain("Look again. Look again.");
    }

    @Test
    void aCycleOfSeveralCallsIsStopped() {
        IntStream.range(0, 30).forEach(i -> cli.server.then(Script.call("read_file", "path", "f" + i % 3)));
        Cli.Result result = cli.deepseek("go");
        assertThat(result.status()).isEqualTo(3);
        assertThat(result.err()).contains("the same 3 calls 4 times");
        assertThat(cli.server.count()).isEqualTo(12);
    }

    @Test
    void waitingOnAProcessIsNoCycle() {
        cli.server.then(Script.call("process_start", "name", "job", "command", "sleep 600"));
        IntStream.range(0, 8).forEach(i -> cli.server.then(Script.call("process_status", "name", "job")));
        IntStream.range(0, 6).forEach(i -> cli.server.then(Script.bash("sleep 0"), Script.call("list_dir")));
        cli.server.then(Script.call("process_stop", "name", "job"), Script.say("done"));
        assertThat(cli.deepseek("--yolo", "go").out()).isEqualTo("done\n");
    }

    private void overflowAfterThreeSteps(String error) {
        IntStream.range(0, 3).forEach(i -> cli.server.then(Script.bash("echo STEP" + i + "; seq 1500")));
        cli.server.then(ModelServer.error(400, error));
    }

    private static String cut(String text) {
        return Script.say(text).stream("/chat").replace("\"stop\"", "\"length\"");
    }

    @Test
    void aSummaryThatIsCutOffIsAskedForAgain() {
        overflowAfterThreeSteps("prompt is too long");
        cli.server.thenRaw(cut("HALF")).then(Script.say("WHOLE"), Script.say("done"));
        assertThat(cli.deepseek("--yolo", "go").out()).isEqualTo("done\n");
        assertThat(cli.server.last().toString()).contains("WHOLE").doesNotContain("HALF");
    }

    @Test
    void aSummaryThatIsCutOffTwiceIsCalledIncomplete() {
        overflowAfterThreeSteps("prompt is too long");
        cli.server.thenRaw(cut("HALF")).thenRaw(cut("HALF")).then(Script.say("done"));
        assertThat(cli.deepseek("--yolo", "go").err()).contains("incomplete");
        assertThat(cli.server.last().toString()).containsSubsequence("incomplete", "HALF");
    }

    @Test
    void anUnknownRefusalOfTheLargestRequestSoFarIsTriedShorter() {
        overflowAfterThreeSteps("E4711");
        cli.server.then(Script.say("SUMMARY"), Script.say("done"));
        assertThat(cli.deepseek("--yolo", "go").out()).isEqualTo("done\n");
    }

    @Test
    void noStepIsDroppedOnThatGuess() {
        overflowAfterThreeSteps("E4711");
        cli.server.then(ModelServer.error(400, "E4712")).then(Script.say("done"));
        assertThat(cli.deepseek("--yolo", "--quiet", "go").status()).isEqualTo(1);
        cli.deepseek("-c", "again");
        assertThat(cli.server.last().toString()).contains("STEP0");
    }

    @Test
    void aCallWhoseOutputIsKeptInAFileCanRepeatToo() {
        IntStream.range(0, 9).forEach(i -> cli.server.then(Script.bash("seq 100000")));
        assertThat(cli.deepseek("--yolo", "go").status()).isEqualTo(3);
    }
}
