package dev.wick.provider.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.config.Backend.Protocol;
import dev.wick.net.Proxies;
import dev.wick.net.SseReader;
import dev.wick.os.Environment;
import dev.wick.protocol.Message;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Usage;
import dev.wick.provider.Provider;
import dev.wick.provider.ProviderException;
import dev.wick.provider.ProviderException.Kind;
import dev.wick.provider.Reply;
import dev.wick.provider.StreamListener;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailuresTest {
    private final Endpoint endpoint = new Endpoint();

    @AfterEach
    void close() {
        endpoint.close();
    }

    private static String textOf(Reply reply) {
        return new Message.Assistant("", reply.parts()).text();
    }

    @ParameterizedTest
    @ValueSource(ints = {409, 500, 502, 503, 529})
    void passingFailuresAreRetriedVisiblyFiveTimes(int status) {
        IntStream.range(0, 7).forEach(i -> endpoint.server.then(ModelServer.error(status, "busy")));
        assertThat(endpoint.failure(Protocol.OPENAI))
                .hasMessage("box answered " + status + ": busy\nGave up after 5 retries. Try again later.");
        assertThat(endpoint.server.count()).isEqualTo(6);
        assertThat(endpoint.retries).hasSize(5).last().asString().contains("Retry 5 of 5");
    }

    @ParameterizedTest
    @EnumSource(Protocol.class)
    void aStreamCutAnywhereBeforeItsEndIsNeverUsed(Protocol protocol) throws ProviderException {
        String path = Map.of(
                        Protocol.ANTHROPIC, "/messages", Protocol.OPENAI, "/chat", Protocol.RESPONSES, "/responses")
                .get(protocol);
        String stream = Script.say("HALF").andCall("bash", "command", "x").stream(path);
        int end = protocol == Protocol.OPENAI ? stream.indexOf("finish_reason") : stream.length() - 3;
        Provider provider = endpoint.provider(protocol, "m");
        for (int cut = 0; cut < end; cut += 37) {
            endpoint.server.thenRaw(stream.substring(0, cut)).then(Script.say("whole"));
            Reply reply = provider.complete(Endpoint.PROMPT, endpoint, endpoint.cancellation);
            assertThat(reply.parts()).as("cut at %d", cut).hasSize(1);
            assertThat(textOf(reply)).isEqualTo("whole");
        }
    }

    @Test
    void aStallAndAnOverloadInsideAStreamAreRetried() throws ProviderException {
        endpoint.stallTime = Duration.ofSeconds(1);
        endpoint.server
                .then(endpoint.server.streaming("data: {}\n\n").bodyDelay(2, TimeUnit.SECONDS))
                .thenRaw(
                        "event: error\ndata: {\"type\":\"error\",\"error\":{\"type\":\"overloaded_error\",\"message\":\"Overloaded\"}}\n\n")
                .then(Script.say("ok"));
        assertThat(textOf(endpoint.ask(Protocol.ANTHROPIC))).isEqualTo("ok");
        assertThat(endpoint.retries)
                .satisfiesExactly(
                        first -> assertThat(first).contains("silent"),
                        second -> assertThat(second).contains("529: Overloaded"));
    }

    @Test
    void retryAfterIsObeyedInEachOfItsForms() throws ProviderException {
        endpoint.server
                .then(ModelServer.error(429, "slow down").setHeader("retry-after", "0.3"))
                .then(Script.say("ok"));
        endpoint.ask(Protocol.OPENAI);
        assertThat(endpoint.retries).singleElement().asString().endsWith("in 0.3 s.");
        assertThat(Backoff.requested("1500", "9")).isEqualTo(Duration.ofMillis(1500));
        assertThat(Backoff.requested(
                        null,
                        DateTimeFormatter.RFC_1123_DATE_TIME.format(
                                ZonedDateTime.now(ZoneOffset.UTC).plusHours(1))))
                .isBetween(Duration.ofMinutes(50), Duration.ofHours(1));
        assertThat(Backoff.requested(null, "soon")).isZero();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "401|bad key " + Endpoint.KEY + "|BOX_KEY",
                "402|Insufficient Balance|Add credit",
                "429|insufficient_quota|Add credit",
                "400|Your credit balance is too low|Add credit",
                "404|model: m|--model",
                "400|Model Not Exist|--model",
                "403|no|BOX_KEY",
                "307|moved|--api-base"
            })
    void lastingFailuresStopAtOnceWithARemedyAndNoKey(int status, String message, String remedy) {
        endpoint.server.then(ModelServer.error(status, message).setHeader("Location", "/v1/elsewhere"));
        ProviderException failure = endpoint.failure(Protocol.OPENAI);
        assertThat(failure.getMessage()).doesNotContain(Endpoint.KEY).hasLineCount(2);
        assertThat(failure.getMessage().lines()).last().asString().contains(remedy);
        assertThat(endpoint.server.count()).isOne();
    }

    @Test
    void aServerThatHasNeverAnsweredIsNotRetried() {
        endpoint.server.close();
        assertThat(endpoint.failure(Protocol.OPENAI))
                .hasMessageContaining("Cannot reach")
                .hasMessageContaining("--api-base");
        assertThat(endpoint.retries).isEmpty();
    }

    @Test
    void aWebPageIsNoModel() {
        endpoint.server.thenRaw("<html>Sign in</html>");
        assertThat(endpoint.failure(Protocol.OPENAI)).hasMessageContaining("did not answer with a model's stream");
    }

    @Test
    void anEndlessLineIsRefused() {
        endpoint.server.thenRaw("data: " + "x".repeat(SseReader.MAX_EVENT_BYTES + 20_000));
        assertThat(endpoint.failure(Protocol.OPENAI)).hasMessageContaining("8 MB in one event");
    }

    @Test
    void cancellingEndsAStream() {
        endpoint.onText = endpoint.cancellation::cancel;
        endpoint.server.then(Script.say("a long reply"));
        assertThat(endpoint.failure(Protocol.OPENAI).kind()).isEqualTo(Kind.CANCELLED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "prompt is too long: 213462 tokens > 200000 maximum",
                "input length and `max_tokens` exceed context limit",
                "Your input exceeds the context window of this model",
                "This model's maximum context length is 8 tokens",
                "request (9 tokens) exceeds the available context size (8 tokens)",
                "tokens to keep is greater than the context length",
                "prompt too long; exceeded max context length",
                "The input token count (9) exceeds the maximum number of tokens allowed (8)",
                "Range of input length should be [1, 8]",
                "exceeded model token limit",
                "Prompt exceeds max length"
            })
    void overflowIsKnownInEveryWordingAlsoInsideAStream(String wording) {
        endpoint.server
                .then(ModelServer.error(400, wording))
                .thenRaw(Script.events(Json.object("error", Json.object("message", wording))));
        assertThat(endpoint.failure(Protocol.OPENAI).kind()).isEqualTo(Kind.OVERFLOW);
        assertThat(endpoint.failure(Protocol.OPENAI).kind()).isEqualTo(Kind.OVERFLOW);
    }

    @Test
    void theLastExchangeIsShownWithItsKeyMasked() throws ProviderException {
        endpoint.server.then(Script.say("ok"));
        Provider provider = endpoint.provider(Protocol.OPENAI, "m");
        provider.complete(Endpoint.PROMPT, endpoint, endpoint.cancellation);
        assertThat(provider.lastExchange())
                .contains("Bearer [key]", endpoint.server.recorded(0).getBody().utf8(), "data: [DONE]")
                .doesNotContain(Endpoint.KEY);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "api.example.com||true",
                "api.example.com|.example.com|false",
                "api.example.com|x, example.com:443|false",
                "badexample.com|example.com|true",
                "api.example.com|*|false",
                "127.0.0.1||false"
            })
    void proxiesFollowTheEnvironment(String host, String exempt, boolean proxied) throws IOException {
        Environment environment = new Environment(
                Map.of("https_proxy", "http://me:p%40ss@proxy.test:3128", "NO_PROXY", exempt == null ? "" : exempt));
        assertThat(Proxies.choose(environment, true, host, 443))
                .isEqualTo(
                        proxied
                                ? new Proxies.Choice(
                                        new Proxy(
                                                Proxy.Type.HTTP,
                                                InetSocketAddress.createUnresolved("proxy.test", 3128)),
                                        "me:p@ss")
                                : new Proxies.Choice(Proxy.NO_PROXY, ""));
    }

    @Test
    void timeWithoutANetworkUsesUpNoRetriesAndIsReportedOnce() throws ProviderException {
        Diagnosis diagnosis = new Diagnosis(endpoint.backend(Protocol.OPENAI), Phrase.plain("m"));
        Reply reply = new Reply(List.of(), Stop.COMPLETE, "", Usage.NONE);
        AtomicInteger attempts = new AtomicInteger();
        Backoff.Attempt offlineAtFirst = () -> {
            if (attempts.incrementAndGet() < 20) {
                throw diagnosis.of(new UnknownHostException("box"), true, false);
            }
            return reply;
        };
        assertThat(new Backoff(Duration.ofMillis(1)).retry(offlineAtFirst, endpoint, endpoint.cancellation))
                .isSameAs(reply);
        assertThat(endpoint.retries).singleElement().asString().contains("Waiting for the network");
    }

    @ParameterizedTest
    @CsvSource({
        "Network is unreachable,false,false,UNREACHABLE", "Network is unreachable,false,true,OFFLINE",
                "Network is unreachable,true,false,OFFLINE",
        "Connection refused,false,true,UNREACHABLE", "Connection refused,true,false,TRANSIENT",
                "Connection refused,true,true,OFFLINE"
    })
    void whatCountsAsOffline(String cause, boolean hasAnswered, boolean onPhone, ProviderException.Kind kind) {
        IOException failure = new ConnectException("Failed to connect");
        failure.initCause(new IOException(cause));
        assertThat(new Diagnosis(endpoint.backend(Protocol.OPENAI), Phrase.plain("m"))
                        .of(failure, hasAnswered, onPhone)
                        .kind())
                .isEqualTo(kind);
    }

    @Test
    void aLimitForTheMinuteIsWaitedOutForOverAMinuteWhateverItsHintSays() {
        IntStream.range(0, 11).forEach(i -> endpoint.server.then(ModelServer.error(429, "try again after 1 ms")));
        assertThat(endpoint.failure(Protocol.OPENAI)).hasMessageContaining("Gave up after 10 retries");
        List<Double> waits = new ArrayList<>();
        Cancellation afterThree = new Cancellation();
        catchThrowableOfType(
                ProviderException.class,
                () -> new Backoff(Duration.ofMillis(100))
                        .retry(
                                () -> {
                                    throw new ProviderException(
                                            ProviderException.Kind.RATE_LIMITED,
                                            Phrase.plain("busy"),
                                            Duration.ofMillis(100));
                                },
                                new StreamListener() {
                                    @Override
                                    public void retrying(Phrase notice) {
                                        waits.add(Double.parseDouble(
                                                notice.english().replaceAll(".* in | s.$", "")));
                                        if (waits.size() == 3) {
                                            afterThree.cancel();
                                        }
                                    }
                                },
                                afterThree));
        assertThat(waits.get(2)).isGreaterThanOrEqualTo(0.3);
    }
}
