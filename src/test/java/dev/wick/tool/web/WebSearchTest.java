package dev.wick.tool.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.testing.Cli;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Locale;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each service is a stand-in on loopback that answers in the shape which the service documents. */
class WebSearchTest {
    private static final String KEY = "search-key-0123456789";

    private final Cli cli = new Cli();
    private final MockWebServer service = new MockWebServer();

    @BeforeEach
    void start() throws IOException {
        service.start(InetAddress.getByName("127.0.0.1"), 0);
    }

    @AfterEach
    void close() {
        service.close();
        cli.close();
    }

    private void choose(String engine) {
        cli.scratch.configure(
                "{'search': {'engine': '" + engine + "', 'apiBase': 'http://127.0.0.1:" + service.getPort() + "/'}}");
    }

    private String search(String flag, int status, String answer) {
        service.enqueue(new MockResponse.Builder()
                .code(status)
                .setHeader("Location", "/elsewhere")
                .body(answer.replace('\'', '"'))
                .build());
        cli.server.then(Script.call("web_search", "query", "梨 & pears"), Script.say("ok"));
        cli.deepseek(flag, "go");
        return cli.server.results().get(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        searxng | GET /search             | Accept               | application/json | {'results': [{'title': 'T', 'url': 'U', 'content': 'ripe'}]}
        tavily  | POST /search            | Authorization        | Bearer KEY       | {'results': [{'title': 'T', 'url': 'U', 'content': 'ripe'}]}
        brave   | GET /res/v1/web/search  | X-Subscription-Token | KEY              | {'web': {'results': [{'title': 'T', 'url': 'U', 'description': '<strong>ripe</strong>'}]}}
        bocha   | POST /v1/web-search     | Authorization        | Bearer KEY       | {'data': {'webPages': {'value': [{'name': 'T', 'url': 'U', 'snippet': 'r', 'summary': 'ripe'}]}}}
        bocha   | POST /v1/web-search     | Authorization        | Bearer KEY       | {'webPages': {'value': [{'name': 'T', 'url': 'U', 'snippet': 'ripe', 'summary': ''}]}}
        """)
    void eachServiceIsAskedInItsOwnWay(String engine, String line, String header, String value, String answer)
            throws InterruptedException {
        choose(engine);
        cli.scratch.variables.put(engine.toUpperCase(Locale.ROOT) + "_API_KEY", KEY);
        assertThat(search("--allow-http", 200, answer)).isEqualTo("T\nU\nripe");
        RecordedRequest request = service.takeRequest();
        assertThat(request.getMethod() + " " + request.getUrl().encodedPath()).isEqualTo(line);
        assertThat(request.getHeaders().get(header)).isEqualTo(value.replace("KEY", KEY));
        assertThat(
                        line.startsWith("GET")
                                ? request.getUrl().queryParameter("q")
                                : Json.parseOrAbsent(request.getBody().utf8())
                                        .get("query")
                                        .text())
                .isEqualTo("梨 & pears");
    }

    @Test
    void deepSeeksKeyGoesOnlyToTheServerThatHasItAlready() {
        cli.server
                .then(Script.call("web_search", "query", "pears"))
                .then(
                        new MockResponse.Builder()
                                .body(
                                        "{\"results\": [{\"title\": \"T\", \"url\": \"U\", \"summary\": \"ripe\", \"date\": \"2026-10-01T08:00:00Z\"}]}"))
                .then(Script.say("ok"));
        cli.deepseek("--allow-http", "go");
        assertThat(cli.server.results()).containsExactly("T (2026-10-01)\nU\nripe");
        assertThat(cli.server.recorded(1).getUrl().encodedPath()).isEqualTo("/v1/tools/search");
        assertThat(cli.server.recorded(1).getHeaders().get("Authorization")).isEqualTo("Bearer " + Cli.KEY);
    }

    @Test
    void nothingIsSentWithoutApprovalOrAgainstARule() {
        choose("searxng");
        assertThat(search("--no-memory", 200, "{}")).contains("did not run");
        cli.scratch.write(".wick/config.json", "{\"permissions\": {\"deny\": [\"WebSearch\"]}}");
        assertThat(search("--yolo", 200, "{}")).contains("forbids");
        assertThat(service.getRequestCount()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        searxng | 403 | Forbidden                                        | search.formats
        searxng | 200 | <html>                                           | no list of results
        searxng | 302 | moved                                            | status 302
        tavily  | 401 | {'error': {'message': 'bad search-key-0123456789'}} | bad [key]. The user should check the key
        brave   | 200 | {'type': 'search'}                               | Nothing was found
        """)
    void aFailureNamesItsCause(String engine, int status, String answer, String expected) {
        choose(engine);
        cli.scratch.variables.put(engine.toUpperCase(Locale.ROOT) + "_API_KEY", KEY);
        assertThat(search("--allow-http", status, answer)).contains(expected);
        assertThat(service.getRequestCount()).isOne();
    }

    @Test
    void tavilyWorksWithoutAKeyAndCommandsDoNotGetOne() throws InterruptedException {
        choose("tavily");
        search("--allow-http", 200, "{'results': []}");
        assertThat(service.takeRequest().getHeaders().get("X-Tavily-Access-Mode"))
                .isEqualTo("keyless");
        cli.scratch.variables.put("TAVILY_API_KEY", KEY);
        cli.scratch.write("f", KEY);
        cli.server.then(Script.bash("echo \"<$TAVILY_API_KEY>\"; cat f"), Script.say("ok"));
        cli.deepseek("--yolo", "go");
        assertThat(cli.server.results().get(0)).startsWith("<>\n[masked TAVILY_API_KEY]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {}                                  | ``
        {'search': {'engine': 'off'}}       | ``
        {'search': {'engine': 'brave'}}     | Set BRAVE_API_KEY
        {'search': {'engine': 'searxng'}}   | has no address
        """)
    void withoutAServiceTheToolIsNotOffered(String settings, String warning) {
        cli.scratch.variables.remove("DEEPSEEK_API_KEY");
        cli.scratch.configure(settings);
        cli.server.then(Script.say("ok"));
        assertThat(cli.on("openai", "go").err()).contains(warning);
        assertThat(ModelServer.toolsIn(cli.server.last()))
                .contains("http_get")
                .doesNotContain("web_search", "apply_patch");
    }
}
