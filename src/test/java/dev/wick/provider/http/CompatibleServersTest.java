package dev.wick.provider.http;

import static dev.wick.testing.Jsons.json;
import static dev.wick.testing.Script.delta;
import static dev.wick.testing.Script.events;
import static dev.wick.testing.Script.finish;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.config.Backend;
import dev.wick.config.Backend.Protocol;
import dev.wick.config.ModelInfo;
import dev.wick.config.ModelTable;
import dev.wick.config.Settings;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Usage;
import dev.wick.provider.Prompt;
import dev.wick.provider.ProviderException;
import dev.wick.provider.Reply;
import dev.wick.provider.format.ChatFormat;
import dev.wick.provider.format.WrittenMessages;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which servers that copy Chat Completions deviate from it. */
class CompatibleServersTest {
    private static final String DONE = "data: [DONE]\n\n";

    private final Endpoint endpoint = new Endpoint();

    @AfterEach
    void close() {
        endpoint.close();
    }

    private Reply reply(String stream) throws ProviderException {
        endpoint.server.splittingEveryByte().thenRaw(stream);
        return endpoint.ask(Protocol.OPENAI);
    }

    private Message.Assistant message(Json... events) throws ProviderException {
        return new Message.Assistant("", reply(events(events) + DONE).parts());
    }

    private Json echo(String model, Message.Assistant message) {
        ModelInfo info = new ModelTable(new Settings(Json.ABSENT, List.of()))
                .find(endpoint.backend(Backend.Protocol.OPENAI), model);
        return new ChatFormat(Backend.Dialect.STANDARD, info, Optional.empty(), new WrittenMessages())
                .request(new Prompt("", List.of(), List.of(message)), 0)
                .get("messages")
                .items()
                .get(1);
    }

    private static Json fragment(String text) {
        return delta("tool_calls", List.of(json(text)));
    }

    private static List<String> calls(Message.Assistant message) {
        return message.calls().stream()
                .map(call -> call.id() + " " + call.name() + " " + call.arguments())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"reasoning", "reasoning_content", "reasoning_text"})
    void reasoningGoesBackUnderTheNameThatItCameIn(String field) throws ProviderException {
        assertThat(echo("m", message(delta(field, "a"), delta(field, "b"), delta("content", "c"))))
                .isEqualTo(Json.object("role", "assistant", "content", "c", field, "ab"));
    }

    @Test
    void reasoningUnderTwoNamesCountsOnce() throws ProviderException {
        assertThat(message(delta("reasoning", "a", "reasoning_content", "a")).thinking())
                .isEqualTo("a");
    }

    @Test
    void reasoningDetailsAreMergedAndEncryptedOnesKeptWhole() throws ProviderException {
        Message.Assistant message = message(
                delta("reasoning_details", json("[{'type':'reasoning.text','index':0,'text':'a'}]")),
                delta(
                        "reasoning_details",
                        json(
                                "[{'type':'reasoning.text','index':0,'text':'b'},{'type':'reasoning.text','index':0,'signature':'s'}]")),
                delta(
                        "reasoning_details",
                        json("[{'type':'reasoning.encrypted','data':'x'},{'type':'reasoning.encrypted','data':'y'}]")));
        assertThat(echo("m", message).get("reasoning_details"))
                .isEqualTo(
                        json(
                                "[{'type':'reasoning.text','index':0,'text':'ab','signature':'s'},{'type':'reasoning.encrypted','data':'x'},{'type':'reasoning.encrypted','data':'y'}]"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "<think>a<b</think> c|a<b|c|false",
                "<think>never closed</th|never closed</th|''|false",
                "say <think>x</think>|''|say <think>x</think>|false",
                "<thing>|''|<thing>|false",
                "a</think>b|a|b|false",
                "It ends at </think> here|''|It ends at </think> here|false",
                "Use `</think>`|''|Use `</think>`|false",
                "标签是</think>吗|''|标签是</think>吗|false",
                "The tag (</think>) ends it|''|The tag (</think>) ends it|false",
                "想好了。</think>答案|想好了。|答案|false"
            })
    void thinkTagsCountOnlyAtTheStartHoweverTheyAreSplit(
            String content, String thinking, String text, boolean startsThinking) throws ProviderException {
        endpoint.models = Json.object("m", Json.object("startsThinking", startsThinking));
        Message.Assistant message = message(content.chars()
                .mapToObj(c -> delta("content", Character.toString(c)))
                .toArray(Json[]::new));
        assertThat(List.of(message.thinking(), message.text())).containsExactly(thinking, text);
    }

    @Test
    void kimiIsAlwaysSentReasoningContent() throws ProviderException {
        assertThat(echo("kimi-k2.7-code", message(delta("content", "a"))).get("reasoning_content"))
                .isEqualTo(Json.of(""));
    }

    @Test
    void geminiSignaturesGoBackOnTheirCallAndOtherCallsGetTheStandIn() throws ProviderException {
        Json call = fragment("{'id':'a','function':{'name':'f'}}");
        Json signature = json("{'google':{'thought_signature':'s'}}");
        for (Json[] stream : List.of(
                new Json[] {call, delta("extra_content", signature)},
                new Json[] {delta("extra_content", signature), call},
                new Json[] {call, fragment("{'extra_content':" + signature + "}")})) {
            assertThat(echo("gemini-3.8-flash", message(stream))
                            .get("tool_calls")
                            .items(item -> item.get("extra_content")))
                    .containsExactly(signature);
        }
        assertThat(echo("gemini-3.8-flash", message(call)).toString()).contains("skip_thought_signature_validator");
    }

    @Test
    void withoutAnIndexFragmentsMatchByIdOrContinueTheLatestCall() throws ProviderException {
        assertThat(calls(message(
                        fragment("{'id':'a','function':{'name':'f','arguments':'['}}"),
                        fragment("{'id':'b','function':{'name':'g','arguments':'['}}"),
                        fragment("{'id':'a','function':{'arguments':'1]'}}"),
                        fragment("{'function':{'arguments':'2]'}}"))))
                .containsExactly("a f [1]", "b g [2]");
    }

    @Test
    void parallelCallsMayAllHaveIndexZeroAndEvenOneId() throws ProviderException {
        assertThat(calls(message(
                        fragment("{'index':0,'id':'a','function':{'name':'f','arguments':{'n':1}}}"),
                        fragment("{'index':0,'id':'b','function':{'name':'f','arguments':{'n':2}}}"),
                        fragment("{'index':0,'id':'b','function':{'name':'f','arguments':{'n':3}}}"),
                        fragment("{'index':0,'id':'c','function':{'name':'f','arguments':{'n':1}}}"))))
                .containsExactly("a f {\"n\":1}", "b f {\"n\":2}", "b f {\"n\":3}", "c f {\"n\":1}");
    }

    /** A fragment is "INDEX,ID,NAME,PIECE", with any of them empty. */
    private static Json[] fragments(String rows) {
        return Stream.of(rows.replace('\'', '"').split(" ; "))
                .map(row -> row.split(",", 4))
                .map(row -> delta(
                        "tool_calls",
                        List.of(Json.object(
                                "index",
                                row[0].isEmpty() ? null : Integer.valueOf(row[0]),
                                "id",
                                row[1],
                                "function",
                                Json.object("name", row[2], "arguments", row[3])))))
                .toArray(Json[]::new);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0,a,f, ; 0,b,,{'p ; 0,c,,':'x ; 0,d,,x'}",
                "0,a,f, ; 0,b,f,{'p ; 0,c,f,':'x ; 0,d,f,x'}",
                ",a,f,{'p ; ,b,,':'xx'}",
                "0,a,f,{'p ; 1,,,':'x ; 2,,,x'}",
                "0,a,f,{'p ; 1,a,,':'xx'}",
                "0,a,f,{'p':'xx'} ; 0,a,f,{'p':'xx'}",
                "0,a,f,{'p':'xx'} ; 0,b,f,{'p': 'xx'}",
                "0,a,f,{'p':'xx'} ; 1,a,f,{'p':'xx'}",
                "0,a,f, ; 0,,,{'p': ; 0,,,'xx'} ; 0,a,f,{'p':'xx'}",
                "0,a,f, ; 0,,,{'p': ; 0,,,'xx'} ; 0,,,{'p':'xx'}",
                "0,a,f, ; 0,,,{'p':'xx'} ; 0,a,f, ; 0,,,{'p':'xx'}",
                "0,a,f, ; 0,,,{'p':'xx'} ; 0,a,f,",
                "0,a,f,{} ; 0,,,{'p': ; 0,,,'xx'}",
                "0,a,f,{'p ; 0,a,f,{'p':'x ; 0,a,f,{'p':'xx'}",
                "0,a,f,{'p':' ; 0,,,x ; 0,,,x ; 0,,,'} ; 0,,,'}",
                "0,a,f,{'p':' ; 0,a,f,{'p':' ; 0,,,x ; 0,,,x ; 0,,,x ; 0,,,x ; 0,,,'} ; 0,,,'}",
                "0,a,f,{'p':' ; 0,,,x ; 0,,,x ; 0,,,'} ; 1,,,"
            })
    void oneCallComesOutOnceWhateverChangesOrRepeats(String rows) throws ProviderException {
        assertThat(calls(message(fragments(rows)))).containsExactly("a f {\"p\":\"xx\"}");
    }

    @Test
    void equalCallsWithTheirOwnIdsAndIndexesAreTheModelsWish() throws ProviderException {
        assertThat(calls(message(fragments("0,a,f,{} ; 1,b,f,{}")))).containsExactly("a f {}", "b f {}");
    }

    @Test
    void twoDifferentObjectsInOneCallAreNotChosenBetween() throws ProviderException {
        assertThat(calls(message(fragments("0,a,f,{'p':1} ; 0,,,{'p':2}")))).containsExactly("a f {\"p\":1}{\"p\":2}");
    }

    @Test
    void contentMayBeAListOfTextAndThinking() throws ProviderException {
        Message.Assistant message = message(
                delta(
                        "content",
                        json(
                                "[{'type':'thinking','thinking':[{'type':'text','text':'a'}]},{'type':'thinking','thinking':'b'}]")),
                delta("content", json("[{'type':'text','text':'c'},'d']")),
                delta("content", "e"));
        assertThat(List.of(message.thinking(), message.text())).containsExactly("ab", "cde");
    }

    @Test
    void usageMayBeInAVendorsFieldAndIsNotErasedByZeros() throws ProviderException {
        String stream = events(
                json("{'x_groq':{'usage':{'prompt_tokens':9,'completion_tokens':2}}}"),
                json("{'usage':{'prompt_tokens':0}}"));
        assertThat(reply(stream + DONE).usage()).isEqualTo(new Usage(9, 0, 0, 2, null));
    }

    @Test
    void emptyOrRepeatedIdsAndNamesAddNothing() throws ProviderException {
        assertThat(calls(message(
                        fragment("{'index':0,'id':'a','function':{'name':'f','arguments':'{'}}"),
                        fragment("{'index':0,'id':'','function':{'name':'','arguments':' '}}"),
                        fragment("{'index':0,'function':{'name':'f','arguments':'}'}}"))))
                .containsExactly("a f { }");
    }

    @Test
    void argumentsMayBeAnObjectOrMissing() throws ProviderException {
        assertThat(calls(message(
                        fragment("{'index':0,'id':'a','function':{'name':'f','arguments':{'n':1}}}"),
                        fragment("{'index':1,'id':'b','function':{'name':'g','arguments':''}}"),
                        finish("stop"))))
                .containsExactly("a f {\"n\":1}", "b g {}");
    }

    @Test
    void eitherAFinishReasonOrDoneEndsAReply() throws ProviderException {
        String text = events(json("{'choices':[{'delta':{'content':'a','tool_calls':null},'finish_reason':''}]}"));
        for (String stream : List.of(
                text + events(finish("stop")),
                text + DONE + "data: junk\n\n",
                "\uFEFF: PROCESSING\r\n\r\n" + text.replace("\n", "\r\n") + "data:[DONE]",
                text.replace("\n", "\r") + DONE)) {
            assertThat(reply(stream).parts()).containsExactly(new Part.Text("a"));
        }
        assertThat(endpoint.retries).isEmpty();
    }

    @Test
    void usageIsReadFromAnyChunkAndTheLastWins() throws ProviderException {
        Json early = json("{'usage':{'prompt_tokens':1},'choices':[{'delta':{'content':'a'}}]}");
        assertThat(reply(
                                events(
                                        early,
                                        finish("stop"),
                                        json(
                                                "{'choices':[],'usage':{'prompt_tokens':9,'completion_tokens':2,'prompt_tokens_details':{'cached_tokens':4},'cost':0.5}}")))
                        .usage())
                .isEqualTo(new Usage(9, 4, 0, 2, 0.5));
        assertThat(reply(events(json("{'choices':[{'finish_reason':'stop','usage':{'prompt_tokens':7}}]}")))
                        .usage()
                        .input())
                .isEqualTo(7);
    }

    @Test
    void errorsUnderStatus200AreJudgedByTheirCode() throws ProviderException {
        endpoint.server
                .thenRaw(events(json("{'choices':[{'error':{'code':502,'message':'upstream'}}]}")))
                .thenRaw(events(finish("error")))
                .thenRaw(events(finish("insufficient_system_resource")))
                .thenRaw(events(json("{'error':{'code':401,'message':'who?'}}")))
                .thenRaw("{\n\"base_resp\": {\"status_code\": 1008, \"status_msg\": \"insufficient balance\"}}");
        assertThat(endpoint.failure(Protocol.OPENAI)).hasMessageContaining("401: who?");
        assertThat(endpoint.retries).hasSize(3);
        assertThat(endpoint.failure(Protocol.OPENAI)).hasMessageContaining("Add credit");
    }

    @Test
    void errorBodiesMayBeAnArrayOrAString() {
        endpoint.server
                .then(new MockResponse.Builder().code(400).body("[{\"error\":{\"message\":\"from Gemini\"}}]"))
                .then(new MockResponse.Builder().code(404).body("{\"error\":\"from mlx\"}"));
        assertThat(endpoint.failure(Protocol.OPENAI)).hasMessageContaining("400: from Gemini\n");
        assertThat(endpoint.failure(Protocol.OPENAI)).hasMessageContaining("404: from mlx\n");
    }

    @Test
    void aServerThatIgnoresStreamingStillWorks() throws ProviderException {
        assertThat(reply("{\"choices\":[{\"message\":{\"content\":\"a\"},\"finish_reason\":\"stop\"}]}")
                        .parts())
                .containsExactly(new Part.Text("a"));
    }
}
