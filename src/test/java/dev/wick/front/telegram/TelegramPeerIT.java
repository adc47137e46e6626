package dev.wick.front.telegram;

import static dev.wick.testing.BotServer.OWNER;
import static dev.wick.testing.BotServer.STRANGER;
import static dev.wick.testing.BotServer.TOKEN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.testing.Await;
import dev.wick.testing.Cli;
import dev.wick.testing.Peers;
import dev.wick.testing.RunningBot;
import dev.wick.testing.Script;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The chat and approval flow on telegram-test-api, a Bot API that other people wrote. */
class TelegramPeerIT {
    private static final String EMULATOR = """
            const Server = require(process.argv[1]);
            new Server({host: '127.0.0.1', port: Number(process.argv[2]), storeTimeout: 3600})
                .start().then(() => console.log('ready'));
            """;

    private final Cli cli = new Cli();
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private Process emulator;
    private String address;

    @BeforeEach
    void startEmulator() throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort(); // the emulator takes 0 to mean 9000
        }
        address = "http://127.0.0.1:" + port;
        emulator = cli.scratch
                .environment()
                .child(List.of(Peers.node(), "-e", EMULATOR, Peers.module("telegram-test-api"), String.valueOf(port)))
                .redirectErrorStream(true)
                .start();
        assertThat(emulator.inputReader(UTF_8).readLine()).isEqualTo("ready");
    }

    @AfterEach
    void close() {
        if (emulator != null) {
            emulator.destroy();
        }
        cli.close();
    }

    @Test
    void theOwnerApprovesByButtonAndRefusesByLetter() {
        configure(600);
        cli.server.then(
                Script.bash("echo run >> first"), Script.bash("touch second"), Script.say("All **done** <now>"));
        try (RunningBot bot = new RunningBot(cli)) {
            say(STRANGER, "let me in");
            say(OWNER, "go");
            Json question = await("echo run &gt;&gt; first</pre>");
            press(STRANGER, question, "Abort");
            press(OWNER, question, "Yes");
            press(OWNER, question, "Yes");
            await("touch second</pre>");
            say(STRANGER, "Y");
            say(OWNER, "N");
            await("All <b>done</b> &lt;now&gt;");
            assertThat(await("✓ Yes").get("message").get("reply_markup").get("inline_keyboard"))
                    .isEqualTo(Json.of(List.of()));
            assertThat(bot.output()).contains("Ignoring user 2002").doesNotContain(TOKEN);
        }
        assertThat(cli.scratch.read("first")).isEqualTo("run\n");
        assertThat(cli.scratch.has("second")).isFalse();
        assertThat(cli.server.last().toString()).doesNotContain("let me in");
    }

    @Test
    void silenceRefusesAndTheTurnGoesOn() {
        configure(1);
        cli.server.then(Script.bash("touch unasked"), Script.say("Went on."));
        RunningBot bot = new RunningBot(cli);
        try (bot) {
            say(OWNER, "go");
            await("Went on.");
        }
        assertThat(cli.scratch.has("unasked")).isFalse();
        assertThat(cli.server.results().get(0)).contains("nobody answered within 1s");
    }

    private void configure(int approvalSeconds) {
        cli.scratch.configure("{'telegram': {'users': [1001], 'approvalSeconds': " + approvalSeconds + ", 'apiBase': '"
                + address + "'}}");
    }

    private void say(long user, String text) {
        post(
                "sendMessage",
                Json.object(
                        "botToken",
                        TOKEN,
                        "from",
                        Json.object("id", user),
                        "chat",
                        Json.object("id", user, "type", "private"),
                        "date",
                        System.currentTimeMillis() / 1000,
                        "text",
                        text));
    }

    private void press(long user, Json question, String label) {
        Json button = question.get("message").get("reply_markup").get("inline_keyboard").first().items().stream()
                .filter(candidate -> candidate.get("text").text().equals(label))
                .findFirst()
                .orElseThrow();
        post(
                "sendCallback",
                Json.object(
                        "botToken",
                        TOKEN,
                        "from",
                        Json.object("id", user),
                        "data",
                        button.get("callback_data"),
                        "message",
                        Json.object("message_id", question.get("messageId"), "chat", Json.object("id", OWNER))));
    }

    private Json await(String html) {
        List<Json> found = new ArrayList<>();
        Await.until(
                () -> found.addAll(history().items().stream()
                        .filter(item -> item.get("message").get("text").text().contains(html))
                        .toList()),
                () -> html + " in " + history());
        return found.get(0);
    }

    private Json history() {
        return post("getUpdatesHistory", Json.object("token", TOKEN)).get("result");
    }

    private Json post(String route, Json body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(address + "/" + route))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body.toString()))
                .build();
        return Json.parseOrAbsent(http.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .join()
                .body());
    }
}
