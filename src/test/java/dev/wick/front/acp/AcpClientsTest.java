package dev.wick.front.acp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.testing.Await;
import dev.wick.testing.Cli;
import dev.wick.testing.Script;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What particular editors and chat bridges need, since each shows only a part of a request. */
class AcpClientsTest {
    private static final String PIXEL =
            "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

    private final Cli cli = new Cli();
    private AcpClient acp;

    @BeforeEach
    void start() throws IOException {
        acp = new AcpClient(cli);
    }

    @AfterEach
    void stop() throws IOException {
        acp.close();
        cli.close();
    }

    private Json askedAbout(Script call) throws IOException {
        cli.server.then(call, Script.say("ok"));
        acp.prompt(acp.open(), "go");
        return acp.permission(1).get("params");
    }

    private static void assertEachPartHolds(Json request, String... words) {
        Json call = request.get("toolCall");
        assertThat(List.of(
                        call.get("title"),
                        call.get("rawInput"),
                        call.get("content").first()))
                .allSatisfy(part -> assertThat(part.toString()).contains(words));
        assertThat(call.get("title").text())
                .as("avante fails on a line end in a title")
                .doesNotContain("\n");
        assertThat(call.get("rawInput").fields())
                .as("cc-connect would show only the path")
                .doesNotContainKeys("path", "file_path");
    }

    @Test
    void theTitleTheRawInputAndTheFirstDiffEachHoldEveryHunkAndFileAndTheDanger() throws IOException {
        cli.scratch.write("a", "top\n" + "row\n".repeat(20) + "end\n");
        Json request = askedAbout(
                Script.call(
                        "apply_patch",
                        "input",
                        "*** Begin Patch\n*** Update File: a\n-top\n+FIRST\n@@\n-end\n+LAST\n*** Add File: .git/hooks/x\n+HOOK\n*** End Patch"));
        assertEachPartHolds(request, "FIRST", "LAST", "HOOK", ".git/hooks/x", "dangerous");
        assertThat(request.get("toolCall")
                        .get("content")
                        .items(item -> item.get("type").text()))
                .containsExactly("diff", "diff", "diff");
    }

    @Test
    void aCommandIsShownWholeWithItsDangerAndAsCode() throws IOException {
        Json request = askedAbout(Script.bash("touch a\nrm *_b_*"));
        assertEachPartHolds(request, "touch a", "rm *_b_*", "dangerous");
        assertThat(request.get("toolCall").get("content").first().toString()).contains("```");
        assertThat(request.get("options").items(option -> option.get("optionId").text()))
                .as("avante knows only these ids")
                .containsExactly("allow_once", "reject_once");
    }

    @Test
    void aPostIsShownWithItsBody() throws IOException {
        Json request =
                askedAbout(Script.call("http_request", "method", "POST", "url", cli.server.url(), "body", "PAYLOAD"));
        assertEachPartHolds(request, "POST", "PAYLOAD");
        assertThat(request.get("toolCall").get("kind").text()).isEqualTo("fetch");
    }

    @ParameterizedTest
    @CsvSource({"yes,false", "是,false", "tidy the docs,true"})
    void aQuickYesToADangerousCallCountsOnlyOnceAPersonHasSentItInWords(String words, boolean stays)
            throws IOException {
        cli.scratch.write("precious", "");
        cli.server.then(Script.bash("rm precious"), Script.say("ok"));
        String session = acp.open();
        acp.saysYesAtOnce = true;
        assertThat(acp.stopReason(acp.prompt(session, "go"))).isEqualTo("end_turn");
        assertThat(acp.said("agent_message")).contains("rm precious", "dangerous", "has not run");
        assertThat(cli.scratch.has("precious")).isTrue();
        acp.reply(acp.prompt(session, words));
        assertThat(cli.scratch.has("precious")).isEqualTo(stays);
        assertThat(acp.updates("tool_call_update"))
                .allMatch(update -> update.get("title").text().equals("rm precious"));
    }

    @Test
    void aPictureReachesTheModelAndTheLoadedSessionNamesItself() throws IOException {
        cli.server.then(Script.say("A dot."));
        String session = acp.open();
        for (String data : List.of("AAAA", PIXEL)) {
            acp.call(
                    "session/prompt",
                    Json.object(
                            "sessionId",
                            session,
                            "prompt",
                            List.of(Json.object("type", "image", "mimeType", "image/jpeg", "data", data))));
        }
        assertThat(acp.said("agent_message")).contains("must be a PNG", "A dot.");
        assertThat(cli.server.last().toString()).contains("data:image/png;base64," + PIXEL);
        assertThat(acp.load("session/load", session)
                        .get("result")
                        .get("sessionId")
                        .text())
                .isEqualTo(session);
    }

    @Test
    void aSlowCommandHoldsUpNoOtherRequestAndCanBeCancelled() throws IOException {
        CompletableFuture<Json> models = new CompletableFuture<>();
        cli.server.serving("/v1/models", models::join);
        String session = acp.open();
        try {
            Json slow = acp.prompt(session, "/model");
            assertThat(acp.call("session/list", Json.object()).get("result").isPresent())
                    .isTrue();
            Await.until(
                    () -> {
                        acp.tellQuietly("session/cancel", Json.object("sessionId", session));
                        return acp.messages().stream()
                                .anyMatch(message -> message.get("id").equals(slow));
                    },
                    () -> "the prompt to end");
        } finally {
            models.complete(Json.object());
        }
    }

    @Test
    void withoutAKeyTheClientIsOfferedTheSetUp() throws IOException {
        Json terminal = Json.object("clientCapabilities", Json.object("auth", Json.object("terminal", true)));
        assertThat(acp.call("initialize", terminal)
                        .get("result")
                        .get("authMethods")
                        .toString())
                .contains("--setup", "terminal");
        cli.scratch.variables.keySet().removeIf(name -> name.endsWith("_KEY"));
        cli.input = (Json.object(
                                "id",
                                1,
                                "method",
                                "session/new",
                                "params",
                                Json.object("cwd", cli.scratch.work.toString()))
                        + "\n")
                .getBytes(UTF_8);
        assertThat(cli.run("acp").out()).contains("-32000", "--setup");
    }

    @Test
    void avantesRecapOfEarlierMessagesAndItsOpenFileDoNotHideAnAnswerOrACommand() throws IOException {
        cli.server.then(
                Script.call("ask_user", "question", "Which?", "options", List.of("pg", "sqlite")), Script.say("ok"));
        String session = acp.open();
        acp.reply(acp.prompt(session, "go"));
        for (String typed : List.of("2", "/cost")) {
            List<Json> blocks = new ArrayList<>(List.of(Json.object(
                    "type",
                    "resource_link",
                    "uri",
                    cli.scratch.write("open.txt", "").toUri().toString())));
            Stream.of(typed, "go")
                    .forEach(text -> blocks.add(Json.object(
                            "type", "text", "text", "<previous_user_message>" + text + "</previous_user_message>")));
            blocks.add(Json.object(
                    "type",
                    "text",
                    "text",
                    "<system_context>Continuing from previous session with 2 recent user messages</system_context>"));
            acp.call("session/prompt", Json.object("sessionId", session, "prompt", blocks));
        }
        assertThat(cli.server.results()).containsExactly("The user answered: sqlite");
        assertThat(acp.said("agent_message")).contains("Cost");
    }
}
