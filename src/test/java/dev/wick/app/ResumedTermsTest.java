package dev.wick.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.cli.ExitStatus;
import dev.wick.cli.Running;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.testing.Cli;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A resumed session keeps its server and its sandbox. {@code vendor} stands for the backend's usual address. */
class ResumedTermsTest {
    private final Cli cli = new Cli();
    private final ModelServer vendor = new ModelServer();

    @BeforeEach
    void pointAtTheVendor() {
        cli.scratch.variables.put("OPENAI_BASE_URL", vendor.url());
        cli.scratch.variables.put("ANTHROPIC_BASE_URL", vendor.url());
        cli.server.then(Script.say("one"));
    }

    @AfterEach
    void close() {
        vendor.close();
        cli.close();
    }

    /** Takes out what the first release did not log. */
    private void makeLogOld() throws IOException {
        Path log = cli.scratch.logs().get(0);
        Files.writeString(
                log,
                Files.readString(log)
                        .replaceAll(",\"api_base\":\"[^\"]*\"", "")
                        .replaceAll("\"type\":\"terms_set\".*", "\"type\":\"noticed\"}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-c", "-c -m other", "-c --backend openai"})
    void theAddressIsKept(String flags) {
        cli.on("openai", "PRIVATE");
        cli.server.then(Script.say("two"));
        Cli.Result resumed = cli.run((flags + " more").split(" "));
        assertThat(resumed.out()).isEqualTo("two\n");
        assertThat(resumed.err()).contains("stays with its server, " + cli.server.url());
        assertThat(cli.server.last().get("model").text()).isEqualTo(flags.contains("-m") ? "other" : "some-model");
        assertThat(vendor.count()).isZero();
    }

    @Test
    void aFlagMovesTheConversationForGood() {
        cli.on("openai", "go");
        vendor.then(Script.say("two"), Script.say("three"));
        assertThat(cli.run("-c", "--backend", "anthropic", "more").out()).isEqualTo("two\n");
        assertThat(cli.run("-c", "more").out()).isEqualTo("three\n");
    }

    @Test
    void aBackendThatHasGoneIsNotReplacedByAnother() {
        cli.scratch.configure("{'backends': {'box': {'apiBase': '" + cli.server.url() + "'}}}");
        cli.run("--backend", "box", "go");
        cli.scratch.configure("{}");
        Cli.Result resumed = cli.run("-c", "more");
        assertThat(resumed.status()).isEqualTo(ExitStatus.WRONG_USAGE);
        assertThat(resumed.err()).contains("backend box", "--api-base");
        assertThat(vendor.count()).isZero();
    }

    @Test
    void flagsForANewSessionDoNotMoveOneThatIsResumedOnTheScreen() throws Exception {
        vendor.then(Script.say("one"), Script.say("two"));
        String id = Json.parse(cli.run("--output-format", "json", "go").out())
                .get("session_id")
                .text();
        try (Running wick = new Running(cli)) {
            wick.open();
            Port resumed = wick.sessions.resume(id, false);
            resumed.send(new Command.Say("more"));
            Running.await(resumed, Event.TurnEnded.class, 2);
        }
        assertThat(List.of(vendor.count(), cli.server.count())).containsExactly(2, 0);
    }

    @Test
    void anOldLogOfALocalModelIsNotSentToTheVendorUnasked() throws IOException {
        cli.on("openai", "go");
        makeLogOld();
        cli.scratch.variables.remove("OPENAI_BASE_URL");
        cli.scratch.variables.put("HTTPS_PROXY", vendor.url()); // so that a mistake here reaches nobody else
        Cli.Result refused = cli.run("-c", "more");
        assertThat(refused.status()).isEqualTo(ExitStatus.WRONG_USAGE);
        assertThat(refused.err()).contains("without its server's address", "--api-base");
        cli.server.then(Script.say("two"));
        assertThat(cli.on("openai", "-c", "more").out()).isEqualTo("two\n");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theSandboxIsKeptUntilAFlagLiftsItAndTheModelIsToldTheTruth(boolean oldLog) throws IOException {
        Tmux.need("bwrap");
        cli.deepseek("--sandbox", "go");
        if (oldLog) {
            makeLogOld();
        }
        Script escape = Script.bash("touch ../outside");
        cli.server.then(
                escape, Script.say("two"), Script.bash("touch ../outside"), Script.say("three"), Script.say("four"));
        assertThat(cli.deepseek("-c", "--yolo", "more").err()).contains("keeps its sandbox");
        assertThat(cli.scratch.has("../outside")).isFalse();
        assertThat(cli.server.last().toString()).contains("sandboxed");
        cli.deepseek("-c", "--yolo", "--no-sandbox", "more");
        assertThat(cli.scratch.has("../outside")).isTrue();
        assertThat(cli.deepseek("-c", "more").err()).doesNotContain("sandbox");
        assertThat(cli.server.last().toString()).doesNotContain("sandboxed");
    }

    @Test
    void flagsForTheResumedSessionDoNotReachTheNextOne() throws Exception {
        vendor.then(Script.say("one"), Script.say("two"));
        String id = Json.parse(cli.run("--output-format", "json", "go").out())
                .get("session_id")
                .text();
        cli.deepseek("another");
        try (Running wick = new Running(cli, "-c")) {
            wick.open();
            Port resumed = wick.sessions.resume(id, false);
            resumed.send(new Command.Say("more"));
            Running.await(resumed, Event.TurnEnded.class, 2);
        }
        assertThat(List.of(vendor.count(), cli.server.count())).containsExactly(2, 1);
    }
}
