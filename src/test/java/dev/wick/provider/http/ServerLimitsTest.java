package dev.wick.provider.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.Json;
import dev.wick.config.Backend;
import dev.wick.config.Backend.Protocol;
import dev.wick.config.ModelTable;
import dev.wick.config.Settings;
import dev.wick.os.Environment;
import dev.wick.protocol.Codec;
import dev.wick.protocol.Part;
import dev.wick.protocol.Usage;
import dev.wick.provider.ProviderException;
import dev.wick.provider.Reply;
import dev.wick.provider.ReplySize;
import dev.wick.testing.Dice;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import java.io.IOException;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class ServerLimitsTest {
    private final Endpoint endpoint = new Endpoint();

    @AfterEach
    void close() {
        endpoint.close();
    }

    private static Script calls(int count) {
        return new Script(
                "",
                "",
                IntStream.range(0, count)
                        .mapToObj(i -> new Script.Call("c" + i, "todo", "{}"))
                        .toList());
    }

    /** Text that is not taken for an endless repetition. */
    private static String varied(int length) {
        return HexFormat.of().formatHex(new Dice(1).bytes(length / 2));
    }

    private static String withExtra(String fields) {
        return "data: {" + fields + ",\"choices\":[{\"delta\":{\"content\":\"hi\"},\"finish_reason\":\"stop\"}]}\n\n";
    }

    @ParameterizedTest
    @EnumSource(Protocol.class)
    void aReplyMayMakeAThousandCalls(Protocol protocol) throws ProviderException {
        endpoint.server.then(calls(Reply.MAX_CALLS), calls(Reply.MAX_CALLS + 5));
        assertThat(endpoint.ask(protocol).parts()).hasSize(Reply.MAX_CALLS);
        assertThat(endpoint.failure(protocol)).hasMessageContainingAll("over 1000 tool calls", "--model");
        assertThat(endpoint.retries).isEmpty();
    }

    @Test
    void jsonThatIsTooDeepOrHasAGiantNumberOrKeyIsRefusedWithoutARetry() throws ProviderException {
        endpoint.server
                .thenRaw(withExtra("\"x\":" + "[".repeat(199) + "]".repeat(199)))
                .thenRaw(withExtra("\"x\":" + "[".repeat(200) + "]".repeat(200)))
                .thenRaw(withExtra("\"x\":" + "9".repeat(1001)))
                .thenRaw(withExtra("\"" + "k".repeat(50_001) + "\":1"));
        assertThat(endpoint.ask(Protocol.OPENAI).parts()).hasSize(1);
        assertThat(endpoint.failure(Protocol.OPENAI)).hasMessageContainingAll("nesting depth", "(200)", "--model");
        assertThat(endpoint.failure(Protocol.OPENAI)).hasMessageContainingAll("Number", "(1000)");
        assertThat(endpoint.failure(Protocol.OPENAI)).hasMessageContainingAll("Name", "(50000)");
        assertThat(endpoint.retries).isEmpty();
    }

    @Test
    void jsonOfTooManyValuesIsRefusedButTheLogMayHoldIt() {
        String many = "[" + "{},".repeat(500_000) + "{}]";
        endpoint.server.thenRaw(withExtra("\"x\":" + many));
        assertThat(endpoint.failure(Protocol.OPENAI)).hasMessageContaining("More than 1000000 keys, values");
        assertThat(Json.parseOwn(many).items()).hasSize(500_001);
    }

    static Stream<Arguments> endlessEvents() {
        return Stream.of(
                        Stream.of(
                                        "'content':'#'",
                                        "'reasoning':'#'",
                                        "'refusal':'#'",
                                        "'reasoning_details':[{'text':'#'}]",
                                        "'reasoning_details':[{'data':'#'}]",
                                        "'tool_calls':[{'function':{'arguments':'#'}}]")
                                .map(delta -> Arguments.of(Protocol.OPENAI, "{'choices':[{'delta':{" + delta + "}}]}")),
                        Stream.of(
                                        "'text_delta','text'",
                                        "'thinking_delta','thinking'",
                                        "'input_json_delta','partial_json'")
                                .map(delta -> Arguments.of(
                                        Protocol.ANTHROPIC,
                                        "{'type':'content_block_delta','delta':{'type':" + delta + ":'#'}}")),
                        Stream.of(
                                Arguments.of(
                                        Protocol.ANTHROPIC,
                                        "{'type':'content_block_start','content_block':{'data':'#'}}"),
                                Arguments.of(Protocol.RESPONSES, "{'type':'response.output_text.delta','delta':'#'}"),
                                Arguments.of(
                                        Protocol.RESPONSES,
                                        "{'type':'response.output_item.done','item':{'data':'#'}}")))
                .flatMap(cases -> cases);
    }

    @ParameterizedTest
    @MethodSource("endlessEvents")
    void anEndlessReplyEndsTheTurnWithoutARetry(Protocol protocol, String event) {
        String opening = "data: {'type':'content_block_start','content_block':{'type':'text'}}\n\n";
        String events = ("data: " + event.replace("#", varied(100_000)) + "\n\n").repeat(41);
        endpoint.server.thenRaw((opening + events).replace('\'', '"'));
        assertThat(endpoint.failure(protocol)).hasMessageContainingAll("over 4,000,000 characters", "--model");
        assertThat(endpoint.retries).isEmpty();
    }

    @Test
    void aReplyAtTheLimitArrivesWhole() throws ProviderException {
        String text = varied(ReplySize.MAX_CHARS);
        endpoint.server.thenRaw(Script.events(Script.delta("content", text), Script.finish("stop")));
        assertThat(endpoint.ask(Protocol.OPENAI).parts()).containsExactly(new Part.Text(text));
    }

    @Test
    void anAbsurdCostCanStillBeAddedUpAndLogged() throws ProviderException {
        endpoint.server.thenRaw(withExtra("\"usage\":{\"prompt_tokens\":1,\"cost\":1e999999999}"));
        Usage usage = endpoint.ask(Protocol.OPENAI).usage();
        assertThat(Codec.write(usage.plus(usage), Usage.class).get("cost_usd").asDouble(0))
                .isPositive();
    }

    @Test
    void onlyTheStartOfAGiantErrorIsShown() {
        endpoint.server.then(ModelServer.error(400, "x".repeat(1 << 20)));
        assertThat(endpoint.failure(Protocol.OPENAI).getMessage())
                .contains("xxx")
                .hasSizeLessThan(700);
    }

    @Test
    void aGiantListOfModelsIsRefused() throws IOException {
        try (MockWebServer server = new MockWebServer()) {
            server.start(InetAddress.getByName("127.0.0.1"), 0);
            server.enqueue(
                    new MockResponse.Builder().body(" ".repeat(8 << 20) + "[]").build());
            Backend backend = backendAt(server, "");
            assertThatThrownBy(() -> providers().list(backend, endpoint.cancellation))
                    .hasMessageContainingAll("over 8 MB", "--model");
        }
    }

    @ParameterizedTest
    @CsvSource({"200,401,true", "404,401,true", "200,400,false", "404,503,false"})
    void aKeyIsTriedOnAnEmptyRequestSinceTheListOfModelsMayNeedNone(int list, int reply, boolean isRefused)
            throws IOException {
        try (MockWebServer server = new MockWebServer()) {
            server.start(InetAddress.getLoopbackAddress(), 0);
            server.enqueue(new MockResponse.Builder().code(list).body("{}").build());
            server.enqueue(new MockResponse.Builder().code(reply).body("{}").build());
            Backend backend = backendAt(server, "m");
            assertThat(providers().refusalOfKey(backend, endpoint.cancellation).isPresent())
                    .isEqualTo(isRefused);
            assertThat(server.getRequestCount()).isEqualTo(2);
        }
    }

    private static Backend backendAt(MockWebServer server, String model) {
        return new Backend(
                "box",
                Protocol.OPENAI,
                Backend.Dialect.STANDARD,
                "http://127.0.0.1:" + server.getPort(),
                "",
                Map.of(),
                Optional.empty(),
                "",
                model,
                "",
                false);
    }

    private Providers providers() {
        return new Providers(
                new ModelTable(new Settings(Json.object(), List.of())),
                Optional.empty(),
                new Environment(Map.of()),
                endpoint.stallTime);
    }
}
