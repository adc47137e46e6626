package dev.wick.provider.format;

import static dev.wick.testing.Jsons.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.testing.Cli;
import dev.wick.testing.Script;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each adapter through the whole loop, with its stream split at every byte. The second request shows what was understood. */
class WireFormatsTest {
    private final Cli cli = new Cli();
    private final Script first = new Script(
            "先读 🚀",
            "Reading.",
            List.of(
                    new Script.Call("a", "read_file", "{\"path\":\"说明\"}"),
                    new Script.Call("b", "list_dir", "{\"path\":\"no\"}")));

    @AfterEach
    void close() {
        cli.close();
    }

    private Json secondRequest(String backend) {
        cli.scratch.write("说明", "é");
        cli.server.splittingEveryByte().then(first, Script.say("完成 ✅"));
        Cli.Result result = cli.on(backend, "--quiet", "go");
        assertThat(result).isEqualTo(new Cli.Result(0, "Reading.\n完成 ✅\n", ""));
        return json(cli.server
                .request(1)
                .toString()
                .replace("'", "")
                .replaceAll("Error: no does not exist[^\"]*", "Error"));
    }

    @Test
    void anthropicGetsItsBlocksBackUnchangedWithCacheMarkers() {
        Json request = secondRequest("anthropic");
        assertThat(request.get("messages")).isEqualTo(json("""
            [{'role':'user','content':[{'type':'text','text':'go','cache_control':{'type':'ephemeral'}}]},
             {'role':'assistant','content':[
               {'type':'thinking','thinking':'先读 🚀','signature':'signed:先读 🚀'},
               {'type':'redacted_thinking','data':'sealed'},
               {'type':'text','text':'Reading.'},
               {'type':'tool_use','id':'a','name':'read_file','input':{'path':'说明'}},
               {'type':'tool_use','id':'b','name':'list_dir','input':{'path':'no'}}]},
             {'role':'user','content':[
               {'type':'tool_result','tool_use_id':'a','content':'1\\té\\n'},
               {'type':'tool_result','tool_use_id':'b','content':'Error','is_error':true,'cache_control':{'type':'ephemeral'}}]}]"""));
        assertThat(request.get("system").first().get("cache_control").isPresent())
                .isTrue();
        assertThat(cli.server.recorded(1).getHeaders().get("x-api-key")).isEqualTo(Cli.KEY);
        assertThat(cli.server.recorded(1).getHeaders().get("Authorization")).isNull();
        assertThat(cli.server.recorded(0).getBodySize()).isLessThan(14_000);
    }

    @Test
    void deepSeekGetsItsReasoningBack() {
        assertThat(secondRequest("deepseek").get("messages").items().subList(1, 5))
                .isEqualTo(json("""
            [{'role':'user','content':'go'},
             {'role':'assistant','content':'Reading.','reasoning_content':'先读 🚀','tool_calls':[
               {'id':'a','type':'function','function':{'name':'read_file','arguments':'{\\'path\\':\\'说明\\'}'}},
               {'id':'b','type':'function','function':{'name':'list_dir','arguments':'{\\'path\\':\\'no\\'}'}}]},
             {'role':'tool','tool_call_id':'a','content':'1\\té\\n'},
             {'role':'tool','tool_call_id':'b','content':'Error'}]""").items());
        assertThat(cli.server.recorded(1).getHeaders().get("Authorization")).isEqualTo("Bearer " + Cli.KEY);
    }

    @Test
    void responsesGetsItsItemsBack() {
        assertThat(secondRequest("responses").get("input")).isEqualTo(json("""
            [{'role':'user','content':[{'type':'input_text','text':'go'}]},
             {'type':'reasoning','id':'rs_1','summary':[{'type':'summary_text','text':'先读 🚀'}],'encrypted_content':'sealed'},
             {'type':'message','id':'msg_1','phase':'commentary','role':'assistant',
              'content':[{'type':'output_text','text':'Reading.','annotations':[]}]},
             {'type':'function_call','id':'fc_a','call_id':'a','name':'read_file','arguments':'{\\'path\\':\\'说明\\'}'},
             {'type':'function_call','id':'fc_b','call_id':'b','name':'list_dir','arguments':'{\\'path\\':\\'no\\'}'},
             {'type':'function_call_output','call_id':'a','output':'1\\té\\n'},
             {'type':'function_call_output','call_id':'b','output':'Error'}]"""));
    }

    @Test
    void anotherModelGetsNoReasoningAndSafeIdsWhileTheFirstKeepsItsOwn() {
        cli.server.then(
                new Script("secret thought", "", List.of(new Script.Call("functions.list_dir:0", "list_dir", "{}"))),
                Script.say("one"),
                Script.say("two"),
                Script.say("three"));
        cli.on("kimi", "go");
        assertThat(cli.on("anthropic", "-c", "again").status()).isZero();
        assertThat(cli.server.last().toString()).doesNotContain("secret thought", "functions.list_dir:0");
        assertThat(cli.on("kimi", "-c", "again").status()).isZero();
        assertThat(cli.server.last().toString()).contains("secret thought", "functions.list_dir:0");
        assertThat(cli.server.last().get("messages").items())
                .filteredOn(message -> message.get("role").text().equals("assistant"))
                .hasSize(3)
                .allMatch(message -> message.get("reasoning_content").isText());
    }

    @Test
    void missingAndReusedIdsBecomeUniqueAndMalformedArgumentsAreReplayedAsAnObject() {
        Script reused = new Script(
                "",
                "",
                List.of(
                        new Script.Call("same", "list_dir", "{}"),
                        new Script.Call("", "list_dir", "{\"path\": \"cut")));
        cli.server.then(reused, reused, Script.say("done"));
        assertThat(cli.on("openai", "go").status()).isZero();
        assertThat(cli.server.results()).hasSize(4).element(1).asString().contains("not valid JSON", "list_dir(path)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        anthropic  | claude-sonnet-5-6         |                     | {'thinking':{'type':'adaptive','display':'summarized'}}
        anthropic  | claude-new-9              | --think=xhigh       | {'thinking':{'type':'adaptive','display':'summarized'},'output_config':{'effort':'xhigh'}}
        anthropic  | claude-opus-5-6           | --think-budget=4000 | {'thinking':{'type':'adaptive','display':'summarized'},'output_config':{'effort':'medium'}}
        anthropic  | claude-opus-5-6           | --think=off         | {'thinking':{'type':'adaptive','display':'summarized'},'output_config':{'effort':'low'}}
        anthropic  | claude-sonnet-5-5         | --think=off         | {'thinking':{'type':'between_tools'}}
        anthropic  | claude-opus-4-8           |                     | {}
        anthropic  | claude-opus-4-6           | --think=xhigh       | {'thinking':{'type':'adaptive','display':'summarized'},'output_config':{'effort':'max'}}
        anthropic  | claude-haiku-4-5-20251001 | --think             | {'thinking':{'type':'enabled','budget_tokens':16384}}
        anthropic  | claude-haiku-4-5          | --think-budget=5    | {'thinking':{'type':'enabled','budget_tokens':1024}}
        anthropic  | claude-haiku-4-5          | --think-budget=99999| {'thinking':{'type':'enabled','budget_tokens':62976}}
        deepseek   | deepseek-flash            |                     | {}
        deepseek   | deepseek-flash            | --think=medium      | {'thinking':{'type':'enabled'},'reasoning_effort':'high'}
        deepseek   | deepseek-flash            | --think=off         | {'thinking':{'type':'disabled'}}
        openai     | any                       | --think=max         | {'reasoning_effort':'high'}
        openai     | gpt-4.1                   | --think             | {}
        responses  | gpt-6.2-sol               | --think=off         | {'reasoning':{'effort':'low','summary':'auto'}}
        responses  | gpt-6-luna                | --think=off         | {'reasoning':{'effort':'none','summary':'auto'}}
        openrouter | any                       | --think=low         | {'reasoning':{'effort':'low'}}
        qwen       | any                       | --think-budget=500  | {'enable_thinking':true,'thinking_budget':500}
        glm        | any                       | --think             | {'thinking':{'type':'enabled','clear_thinking':false},'tool_stream':true}
            glm        | glm-5.3                   | --think=off         | {'thinking':{'type':'enabled','clear_thinking':false},'reasoning_effort':'low','tool_stream':true}
            kimi       | kimi-k2.7-code            | --think=off         | {'thinking':{'type':'enabled'}}
            kimi       | kimi-k2.5                 | --think=off         | {'thinking':{'type':'disabled'}}
            gemini     | gemini-4-hydrogen         | --think=off         | {'reasoning_effort':'low'}
            gemini     | gemini-3.1-pro            | --think=off         | {'reasoning_effort':'low'}
            responses  | gpt-6.2-sol               | --think=max         | {'reasoning':{'effort':'max','summary':'auto'}}
            openrouter | anthropic/claude-opus-5.6 | --think=max         | {'reasoning':{'effort':'max'}}
        kimi       | kimi-k3.1-pro             | --think=max         | {'reasoning_effort':'max'}
        llama.cpp  | any                       | --think=off         | {'chat_template_kwargs':{'enable_thinking':false}}
        """)
    void thinkingFlagsBecomeWhatTheModelAccepts(String backend, String model, String flag, String expected) {
        cli.server.then(Script.say("ok"));
        assertThat(cli.on(backend, "-m", model, flag == null ? "--quiet" : flag, "the task")
                        .status())
                .isZero();
        Json fields = cli.server.last();
        for (String usual :
                "model stream stream_options max_tokens max_completion_tokens max_output_tokens store prompt_cache_key tools system instructions messages input"
                        .split(" ")) {
            fields = fields.with(usual, null);
        }
        assertThat(fields).isEqualTo(json(expected));
    }

    @Test
    void mlxIsAlwaysSentAnOutputLimitAndOtherLocalServersAreNot() {
        cli.server.then(Script.say("ok"), Script.say("ok"));
        cli.on("mlx", "go");
        cli.on("vllm", "go");
        assertThat(cli.server.request(0).get("max_tokens").asLong(0)).isEqualTo(16_384);
        assertThat(cli.server.request(1).get("max_tokens").isPresent()).isFalse();
    }
}
