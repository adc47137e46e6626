package dev.wick.provider.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.config.Backend;
import dev.wick.config.ModelTable;
import dev.wick.config.Settings;
import dev.wick.os.Environment;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.provider.ApiError;
import dev.wick.provider.Prompt;
import dev.wick.provider.Provider;
import dev.wick.provider.ProviderException;
import dev.wick.testing.Jsons;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import mockwebserver3.MockResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each error is taken for, and what is learned from it. */
class RefusalsTest {
    private final Endpoint endpoint = new Endpoint();

    @AfterEach
    void close() {
        endpoint.close();
    }

    private ProviderException diagnose(int status, String message) {
        return new Diagnosis(endpoint.backend(Backend.Protocol.OPENAI), Phrase.plain("m"))
                .of(ApiError.from(status, Json.ABSENT, message), Duration.ZERO, null);
    }

    private Provider ask(Backend.Protocol protocol, String model) throws ProviderException {
        Provider provider = endpoint.provider(protocol, model);
        provider.complete(Endpoint.PROMPT, endpoint, endpoint.cancellation);
        return provider;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            400 | Content Exists Risk                                              | LASTING | /rewind
            400 | The request was rejected because it was considered high risk     | LASTING | /rewind
            400 | Input data may contain inappropriate content.                    | LASTING | /rewind
            500 | bio_policy                                                       | LASTING | /rewind
            500 | misalignment_policy_violation                                    | LASTING | /rewind
            500 | data_residency_mismatch                                          | LASTING | region
            400 | Invalid 'tools': array too long. Expected maximum length 128     | LASTING | MCP servers
            400 | At most 512 function declarations can be specified               | LASTING | MCP servers
            400 | library/x does not support tools                                 | LASTING | --jinja
            400 | the anthropic-workspace-id header is required                    | LASTING | headers
            400 | reasoning_effort must be low or high                             | LASTING | --think
            400 | Invalid schema for function 'f': missing items                   | SCHEMA_REFUSED | disabledTools
            400 | tools.3.custom.input_schema: JSON schema is invalid              | SCHEMA_REFUSED | disabledTools
            400 | messages.0.content.1.image.source: image exceeds 5 MB maximum    | IMAGE_TOO_LARGE | /rewind
            400 | Could not process image                                          | IMAGE_DAMAGED | /rewind
            400 | unknown variant `image_url`, expected `text`                     | IMAGES_REFUSED | /model
            400 | messages.1.content.0.image: something is odd                     | IMAGE_DAMAGED | /rewind
            400 | At most 4 image(s) may be provided in one request                | TOO_MANY_IMAGES | /compact
            400 | At most 0 image(s) may be provided in one request                | IMAGES_REFUSED | /model
            400 | This model has no vision                                         | IMAGES_REFUSED | /model
            400 | no provisioned capacity for this revision                        | UNEXPLAINED | /rewind
            400 | Range of max_tokens should be [1, 8192]                          | OUTPUT_REFUSED | maxOutput
            400 | the prompt is longer than the context length                     | OVERFLOW | 400
            400 | Your conversation is too large for this plan                     | OVERFLOW | 400
            422 | Please reduce the length of the messages                         | OVERFLOW | 422
            400 | 输入内容超过了模型的最大长度                                        | OVERFLOW | 400
            429 | Too many tokens, please wait                                     | RATE_LIMITED | 429
            429 | insufficient_quota: see error-code#token-limit                   | RATE_LIMITED | 429
            429 | insufficient_quota: check your billing details                   | NO_CREDIT | Add credit
            500 | context deadline exceeded                                        | TRANSIENT | 500
            503 | the image service is restarting                                  | TRANSIENT | 503
            """)
    void eachErrorGetsTheAdviceThatFitsIt(int status, String message, ProviderException.Kind kind, String advice) {
        assertThat(diagnose(status, message).kind()).isEqualTo(kind);
        assertThat(diagnose(status, message).getMessage().lines())
                .last()
                .asString()
                .contains(advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            prompt is too long: 213462 tokens > 200000 maximum                              | 200000
            This model's maximum context length is 32,768 tokens. You sent 40000.           | 32768
            request (3042 tokens) exceeds the available context size (2048 tokens)          | 2048
            The input token count (99000) exceeds the maximum number of tokens allowed (65536) | 65536
            Range of input length should be [1, 30720]                                      | 30720
            Input of 41000 is too long; we take 32k (request 2026-12-01-123456)             | 32000
            输入长度 50000 超过了上限 16384                                                    | 16384
            the request is too large: 90000 bytes                                           | 128000
            prompt is too long                                                              | 128000
            """)
    void theWindowIsLearnedFromAnOverflow(String message, long window) throws ProviderException {
        endpoint.server.then(ModelServer.error(400, message));
        Provider provider = endpoint.provider(Backend.Protocol.OPENAI, "m");
        assertThatThrownBy(() -> provider.complete(Endpoint.PROMPT, endpoint, endpoint.cancellation))
                .hasMessageContaining("400");
        assertThat(provider.model().contextWindow()).isEqualTo(window);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            400 | Invalid max_tokens value, the valid range of max_tokens is [1, 8192]           | 8192
            400 | max_tokens: 64000 > 4096, the maximum number of output tokens for m-20241022   | 4096
            400 | max_tokens is too large                                                        | 16000
            402 | You requested up to 64000 tokens, but can only afford 5000                     | 5000
            400 | The maximum context length is 32768 tokens. You requested 64000 output tokens  | 16384
            400 | maximum context length is 32768 tokens (20000 in the messages, 64000 in the completion) | 8192
            400 | context length exceeded                                                        | 8192
            """)
    void aRefusedOutputLimitIsLoweredAndStaysSo(int status, String message, long limit) throws ProviderException {
        endpoint.server.then(ModelServer.error(status, message)).then(Script.say("a"), Script.say("b"));
        ask(Backend.Protocol.OPENAI, "qwen3.8-max").complete(Endpoint.PROMPT, endpoint, endpoint.cancellation);
        assertThat(IntStream.range(0, 3)
                        .mapToObj(i ->
                                endpoint.server.request(i).get("max_tokens").asLong(0)))
                .containsExactly(64_000L, limit, limit);
        assertThat(endpoint.retries).singleElement().asString().contains("at most " + limit);
    }

    @Test
    void aConfiguredOutputLimitIsHonouredAsFarAsTheWindowLeavesRoom() throws ProviderException {
        endpoint.models = Jsons.json("{'m':{'contextWindow':200000,'maxOutput':150000}}");
        endpoint.server.then(Script.say("a"), Script.say("b"));
        Prompt large = new Prompt("x".repeat(300_000), List.of(), Endpoint.PROMPT.messages());
        ask(Backend.Protocol.ANTHROPIC, "m").complete(large, endpoint, endpoint.cancellation);
        assertThat(endpoint.server.request(0).get("max_tokens").asLong(0)).isEqualTo(150_000);
        assertThat(endpoint.server.request(1).get("max_tokens").asLong(0)).isBetween(80_000L, 100_000L);
    }

    @Test
    void aFieldThatTheServerRefusesIsLeftOutWithANotice() throws ProviderException {
        String body =
                "{'error':{'message':'Verify your organization.','param':'reasoning.summary','code':'unsupported_value'}}";
        endpoint.server
                .then(new MockResponse.Builder().code(400).body(Jsons.json(body).toString()))
                .then(Script.say("ok"));
        ask(Backend.Protocol.RESPONSES, "gpt-6.2-sol");
        assertThat(endpoint.server.request(0).toString()).contains("summary");
        assertThat(endpoint.server.request(1).toString()).doesNotContain("summary");
        assertThat(endpoint.retries).singleElement().asString().contains("reasoning.summary");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            [{'error':{'message':'Quota.','details':[{},{'retryDelay':'34s'}]}}] | 34000
            {'error':{'message':'Please retry in 12.5s.'}}                       | 12500
            {'error':{'message':'Please try again in 1m2s.'}}                    | 62000
            {'error':{'message':'Please try again in 20ms.'}}                    | 20
            {'error':{'message':'Please try again in a while.'}}                 | 0
            """)
    void aWaitInTheBodyIsObeyed(String body, long millis) {
        ApiError error = ApiError.from(429, Jsons.json(body), "");
        assertThat(new Diagnosis(endpoint.backend(Backend.Protocol.OPENAI), Phrase.plain("m"))
                        .of(error, Duration.ZERO, null)
                        .retryAfter())
                .hasMillis(millis);
    }

    @ParameterizedTest
    @ValueSource(strings = {"network_error", "abort", "MALFORMED_FUNCTION_CALL", "server_timeout"})
    void aReasonThatMeansFailureIsRetriedInEveryProtocol(String reason) throws ProviderException {
        Script half = Script.say("half");
        endpoint.server
                .thenRaw(half.stream("/chat").replace("\"stop\"", '"' + reason + '"'))
                .then(Script.say("ok"))
                .thenRaw(half.stream("/messages").replace("end_turn", reason))
                .then(Script.say("ok"))
                .thenRaw(half.stream("/responses")
                        .replace(
                                "\"response\":{",
                                "\"response\":{\"incomplete_details\":{\"reason\":\"" + reason + "\"},"))
                .then(Script.say("ok"));
        for (Backend.Protocol protocol :
                List.of(Backend.Protocol.OPENAI, Backend.Protocol.ANTHROPIC, Backend.Protocol.RESPONSES)) {
            assertThat(new Message.Assistant("", endpoint.ask(protocol).parts()).text())
                    .isEqualTo("ok");
        }
        assertThat(endpoint.retries).hasSize(3).allMatch(notice -> notice.contains(reason));
    }

    @ParameterizedTest
    @ValueSource(strings = {": still here\n\n", "data: {\"choices\":[{\"delta\":{\"content\":\"\"}}]}\n\n"})
    void keepAlivesAreBelievedOnlyBeforeTheReplyBegins(String keepAlive) throws ProviderException {
        endpoint.stallTime = Duration.ofSeconds(1);
        String twoSeconds = keepAlive.repeat(2000 / keepAlive.length());
        for (String stream : List.of(
                Script.events(Script.delta("content", "half")) + twoSeconds.repeat(30),
                twoSeconds + Script.say("ok").stream("/chat"))) {
            endpoint.server.then(endpoint.server.streaming(stream).throttleBody(100, 100, TimeUnit.MILLISECONDS));
        }
        assertThat(endpoint.ask(Backend.Protocol.OPENAI).parts()).containsExactly(new Part.Text("ok"));
        assertThat(endpoint.retries).singleElement().asString().contains("silent");
    }

    @Test
    void aServerIsLookedForAtItsOtherAddressOnlyIfTheUsualOneIsSilent() throws ProviderException {
        Providers providers = new Providers(
                new ModelTable(new Settings(Json.object(), List.of())),
                Optional.empty(),
                new Environment(Map.of()),
                endpoint.stallTime);
        try (ModelServer usual = new ModelServer()) {
            Backend backend = new Backend(
                    "box",
                    Backend.Protocol.OPENAI,
                    Backend.Dialect.STANDARD,
                    usual.url(),
                    endpoint.server.url(),
                    Map.of(),
                    Optional.empty(),
                    "",
                    "",
                    "",
                    false);
            assertThat(providers.locate(backend, endpoint.cancellation)).isEqualTo(backend);
            usual.serving("/models", Json::object);
            assertThat(providers.locate(backend, endpoint.cancellation).apiBase())
                    .isEqualTo(endpoint.server.url());
        }
    }
}
