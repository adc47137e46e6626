package dev.wick.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.cli.ExitStatus;
import dev.wick.os.Environment;
import dev.wick.testing.Await;
import dev.wick.testing.BotServer;
import dev.wick.testing.Cli;
import dev.wick.testing.ModelServer;
import dev.wick.testing.RunningBot;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A private certificate authority, and real proxies, with servers on loopback. */
class ProxiesAndCertificatesTest {
    /** wick never proxies 127.0.0.1. This address is not exempt, and leads to the same place. */
    private static final String PROXIED = "0.0.0.0";

    private static final HeldCertificate AUTHORITY =
            new HeldCertificate.Builder().certificateAuthority(0).build();
    private static final SSLSocketFactory TLS = new HandshakeCertificates.Builder()
            .heldCertificate(new HeldCertificate.Builder()
                    .addSubjectAlternativeName("127.0.0.1")
                    .addSubjectAlternativeName(PROXIED)
                    .signedBy(AUTHORITY)
                    .build())
            .build()
            .sslSocketFactory();

    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;
    private final ModelServer secure = new ModelServer(TLS);
    private Process proxy;

    @AfterEach
    void close() {
        if (proxy != null) {
            proxy.destroyForcibly();
        }
        secure.close();
        cli.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "caFile"})
    void modelsMcpAndTheWebToolsTrustAPrivateAuthority(String source) throws IOException {
        secure.serving("/page", () -> Json.of("a private page"));
        secure.serving(
                "/search",
                () -> Json.object(
                        "results", List.of(Json.object("title", "A private hit", "url", "https://intranet.test/"))));
        try (MockWebServer mcp = mcpServer()) {
            Json settings = Json.object(
                    "search",
                    Json.object("engine", "searxng", "apiBase", origin(secure)),
                    "mcpServers",
                    Json.object("office", Json.object("url", mcp.url("/mcp").toString())));
            trust(source, settings);
            secure.then(
                    Script.call("http_get", "url", origin(secure) + "/page")
                            .andCall("web_search", "query", "q")
                            .andCall("bash", "command", "env"),
                    Script.say("Trusted."));
            assertThat(ask(secure.url(), "--yolo").out()).isEqualTo("Trusted.\n");
            assertThat(secure.results())
                    .satisfiesExactly(
                            page -> assertThat(page).contains("a private page"),
                            hits -> assertThat(hits).contains("A private hit"),
                            variables -> assertThat(variables).contains("HOME=").doesNotContain("caFile"));
            assertThat(ModelServer.toolsIn(secure.last())).contains("mcp__office__greet");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "caFile"})
    void telegramTrustsAPrivateAuthority(String source) throws Exception {
        try (BotServer telegram = new BotServer(TLS)) {
            trust(
                    source,
                    Json.object("telegram", Json.object("apiBase", telegram.url(), "users", List.of(BotServer.OWNER))));
            cli.server.then(Script.say("Trusted."));
            RunningBot bot = new RunningBot(cli);
            try (bot) {
                telegram.say("go");
                assertThat(telegram.await("Trusted.").chat()).isEqualTo(BotServer.OWNER);
            }
        }
    }

    @Test
    void aProjectsAuthorityNeedsTrustAndTheUsersPathNeverLeadsIntoAProject() {
        scratch.write(".wick/config.json", "{\"caFile\": \"ca.pem\"}");
        scratch.write(".wick/ca.pem", AUTHORITY.certificatePem());
        assertThat(ask(secure.url()).err()).contains("an authority that wick does not know", "caFile");
        secure.then(Script.say("Trusted."));
        assertThat(ask(secure.url(), "--trust").out()).isEqualTo("Trusted.\n");
        scratch.configure("{'caFile': '.wick/ca.pem'}");
        assertThat(ask(secure.url()).err())
                .contains("\"caFile\" names a file that cannot be read", "/.config/wick/.wick/ca.pem");
    }

    @Test
    void aBadFileIsNamedWithItsFault() throws Exception {
        String pem = AUTHORITY.certificatePem();
        Map<Path, String> faults = Map.of(
                scratch.write("empty", ""),
                "holds no certificate",
                scratch.write("key", AUTHORITY.privateKeyPkcs8Pem()),
                "holds no certificate",
                scratch.write("der", AUTHORITY.certificate().getEncoded()),
                "openssl x509",
                scratch.write("cut", pem + pem.substring(0, 200)),
                "certificate 2 in it is damaged",
                scratch.work.resolve("absent"),
                "cannot be read",
                scratch.home,
                "cannot be read");
        faults.forEach((file, fault) -> {
            scratch.variables.put("SSL_CERT_FILE", file.toString());
            Cli.Result result = ask(secure.url());
            assertThat(result.err()).contains("SSL_CERT_FILE", file.toString(), fault);
            assertThat(result.status()).isEqualTo(ExitStatus.FAILED);
        });
    }

    @ParameterizedTest
    @CsvSource({"http,''", "http,me:s3cret@", "socks5,''", "socks5h,me:s3cret@"})
    void aRealProxyCarriesPlainAndEncryptedRequests(String scheme, String login) throws IOException {
        int port = startProxy(scheme, !login.isEmpty());
        trust("caFile", Json.object());
        scratch.variables.put("ALL_PROXY", scheme + "://" + login + "127.0.0.1:" + port);
        for (ModelServer server : List.of(cli.server, secure)) {
            server.then(Script.say("Through."));
            Cli.Result result = ask(server.url().replace("127.0.0.1", PROXIED));
            assertThat(result.out()).as(result.err()).isEqualTo("Through.\n");
            assertThat(server.recorded(0).getHeaders().get("Proxy-Authorization"))
                    .isNull();
            String target = PROXIED + ":" + URI.create(server.url()).getPort();
            Await.until(
                    () -> scratch.read("proxy.log").contains(target),
                    () -> target + " in " + scratch.read("proxy.log"));
        }
    }

    @ParameterizedTest
    @CsvSource({"http,''", "http,me:wrong-one@", "socks5,''", "socks5,me:wrong-one@"})
    void aProxyThatWantsAPasswordIsNamed(String scheme, String login) throws IOException {
        int port = startProxy(scheme, true);
        scratch.variables.put("https_proxy", scheme + "://" + login + "127.0.0.1:" + port);
        assertThat(ask(secure.url().replace("127.0.0.1", PROXIED)).err())
                .contains("The proxy 127.0.0.1:" + port + " wants")
                .doesNotContain("wrong-one");
        assertThat(secure.count()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "10.2.3.4,true",
        "11.0.0.1,false",
        "192.168.1.255,true",
        "192.168.2.0,false",
        "fd12::1,true",
        "2001:db8::1,false",
        "ten.example,false"
    })
    void noProxyTakesAddressRanges(String host, boolean direct) throws IOException {
        Environment environment = new Environment(
                Map.of("HTTPS_PROXY", "proxy.invalid:1", "NO_PROXY", "10.0.0.0/8, 192.168.1.0/24,fd00::/8,1.2.3.4/99"));
        assertThat(Proxies.choose(environment, true, host, 443).proxy().equals(java.net.Proxy.NO_PROXY))
                .isEqualTo(direct);
    }

    private Cli.Result ask(String address, String... flags) {
        return cli.run(Stream.concat(Stream.of(flags), Stream.of("--backend", "deepseek", "--api-base", address, "go"))
                .toArray(String[]::new));
    }

    /** The file is a bundle as Windows would save it. */
    private void trust(String source, Json settings) {
        HeldCertificate other = new HeldCertificate.Builder().build();
        Path bundle = scratch.write(
                "../公司.pem",
                ("\uFEFF" + other.certificatePem() + "# 公司\n" + AUTHORITY.certificatePem() + "# the end\n")
                        .replace("\n", "\r\n"));
        if (source.equals("caFile")) {
            scratch.configure(settings.with(source, "~/公司.pem").toString());
        } else {
            scratch.configure(settings.toString());
            scratch.variables.put(source, bundle.toString());
        }
    }

    private static String origin(ModelServer server) {
        return URI.create(server.url()).resolve("/").toString().replaceFirst("/$", "");
    }

    private static MockWebServer mcpServer() throws IOException {
        Map<String, Json> results = Map.of(
                "initialize",
                        Json.object(
                                "protocolVersion", "2025-06-18", "capabilities", Json.object("tools", Json.object())),
                "tools/list",
                        Json.object(
                                "tools",
                                List.of(Json.object("name", "greet", "inputSchema", Json.object("type", "object")))));
        MockWebServer server = new MockWebServer();
        server.useHttps(TLS);
        server.setDispatcher(new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
                Json message = Json.parseOrAbsent(
                        request.getBody() == null ? "" : request.getBody().utf8());
                Json result = results.get(message.get("method").text());
                if (result == null) {
                    return new MockResponse.Builder()
                            .code(message.get("method").text().startsWith("notifications/") ? 202 : 405)
                            .build();
                }
                return new MockResponse.Builder()
                        .setHeader("Content-Type", "application/json")
                        .body(Json.object("jsonrpc", "2.0", "id", message.get("id"), "result", result)
                                .toString())
                        .build();
            }
        });
        server.start(InetAddress.getByAddress("127.0.0.1", new byte[] {127, 0, 0, 1}), 0);
        return server;
    }

    /** Returns its port. */
    private int startProxy(String scheme, boolean wantsPassword) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        List<String> command = new ArrayList<>();
        if (scheme.equals("http")) {
            String settings = "Listen 127.0.0.1\nPort " + port + "\nLogLevel Connect\n"
                    + (wantsPassword ? "BasicAuth me s3cret\n" : "");
            command.addAll(List.of(
                    "tinyproxy",
                    "-d",
                    "-c",
                    scratch.write("proxy.conf", settings).toString()));
        } else {
            command.addAll(List.of("microsocks", "-i", "127.0.0.1", "-p", String.valueOf(port)));
            command.addAll(wantsPassword ? List.of("-u", "me", "-P", "s3cret") : List.of());
        }
        Tmux.need(command.get(0));
        proxy = scratch.environment()
                .child(command)
                .redirectErrorStream(true)
                .redirectOutput(scratch.work.resolve("proxy.log").toFile())
                .start();
        Await.until(() -> listens(port), () -> "the proxy: " + scratch.read("proxy.log"));
        return port;
    }

    private static boolean listens(int port) {
        try (Socket socket = new Socket("127.0.0.1", port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }
}
