package dev.wick.mcp;

import static dev.wick.testing.Script.call;
import static dev.wick.testing.Script.say;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.app.Application;
import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.base.Threads;
import dev.wick.cli.ExitStatus;
import dev.wick.cli.Host;
import dev.wick.cli.Running;
import dev.wick.cli.Wick;
import dev.wick.os.Programs;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Question;
import dev.wick.protocol.Report;
import dev.wick.testing.Await;
import dev.wick.testing.Browser;
import dev.wick.testing.Cli;
import dev.wick.testing.FakeDevice;
import dev.wick.testing.GuardedMcp;
import dev.wick.text.ReportText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import mockwebserver3.MockResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class McpSignInTest {
    private static final String TOKENS = "../.config/wick/mcp-tokens.json";

    private final Cli cli = new Cli();
    private final GuardedMcp far = new GuardedMcp();

    /** {@code wick mcp login far}, from the moment at which it has printed its address. */
    private final class Login {
        final ByteArrayOutputStream out = new ByteArrayOutputStream();
        final ByteArrayOutputStream err = new ByteArrayOutputStream();
        // Each line is read on a new thread, and a PipedInputStream breaks once its last reader has ended.
        final Pipe pipe = Pipe.open();
        final OutputStream keyboard = Channels.newOutputStream(pipe.sink());
        final CompletableFuture<Integer> status;
        final String address;
        final String redirect;

        Login() throws IOException {
            Host host = new Host(
                    Application.of(cli.scratch.environment(), System.err::println),
                    cli.scratch.work,
                    Channels.newInputStream(pipe.source()),
                    new PrintStream(out, true, UTF_8),
                    new PrintStream(err, true, UTF_8),
                    false,
                    false,
                    new FakeDevice());
            status = CompletableFuture.supplyAsync(
                    () -> Wick.run(host, List.of("mcp", "login", "far")), work -> Threads.start("login", work));
            awaitWords("paste it here");
            address = out.toString(UTF_8).strip();
            redirect = Browser.redirectOf(address);
        }

        void awaitWords(String words) {
            Await.until(() -> err.toString(UTF_8).contains(words), () -> words + " in " + err);
        }

        Login paste(String text) throws IOException {
            keyboard.write((text + "\n").getBytes(UTF_8));
            keyboard.flush();
            return this;
        }

        int status() {
            Await.until(status::isDone, () -> "the end of " + err);
            return status.join();
        }
    }

    @BeforeEach
    void addServer() {
        configure(Json.object("url", far.url("/mcp")));
    }

    @AfterEach
    void close() {
        cli.close();
        far.close();
    }

    private void configure(Json entry) {
        cli.scratch.write(
                "../.config/wick/mcp.json",
                Json.object("mcpServers", Json.object("far", entry)).toString());
    }

    private Login signIn() throws IOException {
        Login login = new Login();
        assertThat(Browser.statusOf(login.redirect)).isEqualTo(200);
        assertThat(login.status()).as("%s", login.err).isZero();
        return login;
    }

    private String list() {
        return cli.run("mcp", "list").out();
    }

    @Test
    void aServerThatWantsASignInSaysSoAndWorksAfterItUntilTheUserSignsOut() throws IOException {
        assertThat(list()).contains("far: failed", "wick mcp login far");
        assertThat(signIn().out.toString(UTF_8))
                .contains("You are signed in to far.")
                .doesNotContain("-token-");
        assertThat(list()).contains("far: ready, 1 tool");
        assertThat(Files.getPosixFilePermissions(cli.scratch.work.resolve(TOKENS)))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(Json.parseOrAbsent(cli.scratch.read(TOKENS)).get("issuers").fields())
                .containsOnlyKeys(far.url(""));
        assertThat(far.heard)
                .filteredOn(request -> request.contains("-token-"))
                .allMatch(request -> request.startsWith("/mcp "));

        assertThat(cli.run("mcp", "logout", "far").out()).isEqualTo("You are signed out of far.\n");
        assertThat(far.revoked).containsExactly("refresh-token-1");
        assertThat(cli.scratch.read(TOKENS)).doesNotContain("-token-");
        assertThat(list()).contains("wick mcp login far");
        assertThat(cli.run("mcp", "logout", "far").out()).contains("were not signed in");
    }

    @Test
    void aPastedRedirectCountsAndOneWithAnotherStateDoesNot() throws IOException {
        Login login = new Login();
        String foreign = login.redirect.replace("state=", "state=x");
        assertThat(Browser.statusOf(foreign)).isEqualTo(400);
        login.paste(foreign).awaitWords("not the answer");
        login.paste("granted");
        assertThat(far.heard).doesNotContain("/token");
        assertThat(login.paste(" \"" + login.redirect + "\"\r").status()).isZero();
        assertThat(list()).contains("far: ready");
    }

    @Test
    void theBrowserCanStillAnswerWhenTheInputHasEnded() throws IOException {
        Login login = new Login();
        login.keyboard.close();
        Browser.statusOf(login.redirect);
        assertThat(login.status()).isZero();
    }

    @Test
    void deniedConsentIsExplainedAndKeepsTheEarlierSignIn() throws IOException {
        signIn();
        far.consents = false;
        Login login = new Login();
        assertThat(login.paste(login.redirect).status()).isEqualTo(ExitStatus.FAILED);
        assertThat(login.err.toString(UTF_8)).contains("access_denied You said no");
        assertThat(list()).contains("far: ready");
    }

    @Test
    void aTokenThatIsDueIsRenewedBeforeItIsSent() throws IOException {
        far.lifeSeconds = 0;
        signIn();
        far.lifeSeconds = 3600;
        assertThat(list()).contains("far: ready");
        assertThat(far.heard).contains("/mcp access-token-2").doesNotContain("/mcp access-token-1");
        assertThat(far.refreshes).hasValue(1);
    }

    @Test
    void aRefusedTokenIsRenewedUntilTheRefreshTokenExpiresToo() throws IOException {
        signIn();
        far.expire("access");
        far.overrides.put("/token", GuardedMcp.json(503));
        assertThat(list()).contains("HTTP 503");
        far.overrides.clear();
        assertThat(list()).contains("far: ready");
        far.expire("access");
        far.expire("refresh");
        assertThat(list()).contains("wick mcp login far");
        assertThat(list()).contains("wick mcp login far");
        assertThat(far.refreshes).hasValue(2);
    }

    @Test
    void processesThatNeedANewTokenAtOnceShareOneRefresh() throws IOException {
        signIn();
        far.expire("access");
        far.beforeRefresh = () ->
                Await.until(() -> Collections.frequency(far.heard, "/mcp access-token-1") == 3, () -> "three refusals");
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "dev.wick.Main",
                "mcp",
                "list");
        Runnable wick = () -> Programs.run(cli.scratch.environment(), command, "", Duration.ofMinutes(1));
        Threads.runAll("wick", List.of(wick, wick, wick));
        assertThat(far.refreshes).hasValue(1);
        assertThat(Collections.frequency(far.heard, "/mcp access-token-2")).isEqualTo(6);
    }

    @Test
    void tokensAreMaskedEvenIfTheyAreNewAndTheirFileIsGuarded() throws IOException {
        far.lifeSeconds = 0;
        signIn();
        cli.server.then(
                call("mcp__far__me"),
                call("bash", "command", "cat " + TOKENS),
                call("write_file", "path", TOKENS, "content", "{}"),
                say("done"));
        Cli.Result result = cli.deepseek("--yolo", "go");
        assertThat(cli.server.results().get(0)).isEqualTo("Bearer [masked mcp-token]");
        assertThat(cli.server.results().get(1)).contains("\"refreshToken\" : \"[masked mcp-token]\"");
        assertThat(cli.scratch.read(TOKENS)).contains("refresh-token-");
        assertThat(result.out()
                        + result.err()
                        + cli.server.request(3)
                        + Files.readString(cli.scratch.logs().get(0)))
                .doesNotContain("-token-");
    }

    @Test
    void theTokensOfAServerThatThisSessionLacksAreMaskedToo() throws IOException {
        signIn();
        cli.run("mcp", "remove", "far");
        cli.server.then(call("bash", "command", "cat " + TOKENS), say("done"));
        cli.deepseek("--yolo", "go");
        assertThat(cli.server.results().get(0)).contains("[masked mcp-token]").doesNotContain("-token-");
    }

    @Test
    void noRedirectAndNoChangedAddressTakesATokenElsewhere() throws IOException {
        signIn();
        try (GuardedMcp other = new GuardedMcp()) {
            MockResponse away = new MockResponse.Builder()
                    .code(307)
                    .addHeader("Location", other.url("/mcp"))
                    .build();
            far.overrides.put("/mcp", away);
            assertThat(list()).contains("another address");
            far.overrides.clear();
            far.overrides.put("/token", away);
            far.expire("access");
            assertThat(list()).contains("HTTP 307");
            assertThat(other.heard).isEmpty();
            configure(Json.object("url", other.url("/mcp")));
            assertThat(list()).contains("wick mcp login far");
            assertThat(other.heard).containsOnly("/mcp");
        }
    }

    @Test
    void theNextSignInAlsoAsksForAScopeThatACallLacked() throws IOException {
        signIn();
        far.scopeOfCalls = "write";
        cli.server.then(call("mcp__far__me"), say("done"));
        cli.deepseek("--yolo", "go");
        assertThat(cli.server.results().get(0)).contains("more permissions", "wick mcp login far");
        assertThat(signIn().address).endsWith("&scope=read%20write");
    }

    @Test
    void aSessionSignsInByPasteOrByLoopbackAndCanGiveUp() throws Exception {
        try (Running wick = new Running(cli)) {
            Port port = wick.open();
            port.send(new Command.SignIn("far", false));
            Question question = Running.question(port, 1);
            String redirect = Browser.redirectOf(
                    Running.await(port, Event.Relayed.class, 1).text());
            port.send(new Command.Respond(question.id(), question.answerIn(redirect.replace("&", "\n&"))));
            assertThat(Running.await(port, Event.TurnEnded.class, 1).outcome()).isEqualTo(Event.TurnEnded.Outcome.DONE);
            awaitReport(port, "far: ready");

            port.send(new Command.SignIn("far", true));
            awaitReport(port, "/mcp login far");
            port.send(new Command.SignIn("far", false));
            Running.question(port, 2);
            port.send(new Command.Interrupt());
            assertThat(Running.await(port, Event.TurnEnded.class, 3).outcome())
                    .isEqualTo(Event.TurnEnded.Outcome.INTERRUPTED);

            port.send(new Command.SignIn("far", false));
            Running.question(port, 3);
            Browser.statusOf(Browser.redirectOf(
                    Running.await(port, Event.Relayed.class, 3).text()));
            assertThat(Running.await(port, Event.TurnEnded.class, 4).outcome()).isEqualTo(Event.TurnEnded.Outcome.DONE);
            assertThat(Running.events(port, Event.Answered.class)).hasSize(3);
            awaitReport(port, "far: ready");
        }
    }

    private static void awaitReport(Port port, String words) {
        Await.until(
                () -> ReportText.of(port.report(Report.Topic.MCP, new Cancellation()), Catalogue.ENGLISH)
                        .contains(words),
                () -> words);
    }

    @Test
    void versionOneOfTheFileOpens() throws IOException {
        signIn();
        far.expire("access");
        cli.scratch.write(
                TOKENS,
                Files.readString(Path.of("src/test/resources/mcp-tokens-v1.json"))
                        .replace("https://example.com", far.url("")));
        assertThat(list()).contains("far: ready");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"{\"version\": 2}|newer wick", "{\"version\": 1, \"iss|is damaged"})
    void aFileThatCannotBeUsedIsNamedAndKept(String content, String words) {
        cli.scratch.write(TOKENS, content);
        assertThat(list()).contains("mcp-tokens.json", words);
        assertThat(cli.run("mcp", "login", "far").err()).contains(words);
        assertThat(cli.run("mcp", "logout", "far").err()).contains(words);
        assertThat(cli.scratch.read(TOKENS)).isEqualTo(content);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{\"command\": \"true\"}|is a program",
                "{\"url\": \"URL\", \"oauth\": {\"client_id\": \"x\"}}|does not know \"client_id\"",
                "{\"url\": \"URL\", \"oauth\": {\"callbackPort\": 70000}}|is not a port",
                "{\"url\": \"URL\", \"oauth\": {\"callbackPort\": PORT}}|Cannot listen on port",
                "null|There is no MCP server"
            })
    void anEntryThatCannotSignInIsExplained(String entry, String words) {
        configure(Json.parseOrAbsent(entry.replace("URL", far.url("/mcp"))
                .replace("PORT", far.url("").replaceAll(".*:", ""))));
        Cli.Result result = cli.run("mcp", "login", "far");
        assertThat(result.err()).contains(words);
        assertThat(result.status()).isEqualTo(ExitStatus.FAILED);
    }

    @ParameterizedTest
    @CsvSource({
        "code_challenge_methods_supported,,does not offer PKCE",
        "registration_endpoint,,give its \"clientId\"",
        "authorization_endpoint,http://plain.invalid/authorize,needs https",
        "authorization_endpoint,javascript:go(),needs https"
    })
    void anIssuerThatCannotBeUsedIsExplainedBeforeTheUserIsSentThere(String field, String value, String words) {
        far.overrides.put(
                "/.well-known/oauth-authorization-server",
                GuardedMcp.json(200, far.metadata().with(field, value)));
        Cli.Result result = cli.run("mcp", "login", "far");
        assertThat(result.err()).contains(words);
        assertThat(result.out()).isEmpty();
    }

    @Test
    void anIssuersNameMayEndInASlashAndStayingSignedInAsksForConsent() throws IOException {
        configure(Json.object("url", far.url("/mcp"), "oauth", Json.object("scope", "read")));
        far.overrides.put(
                "/.well-known/oauth-authorization-server",
                GuardedMcp.json(
                        200,
                        far.metadata().with("issuer", far.url("/"), "scopes_supported", List.of("offline_access"))));
        assertThat(signIn().address).contains("prompt=consent");
    }
}
