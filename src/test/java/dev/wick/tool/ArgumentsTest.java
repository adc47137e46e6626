package dev.wick.tool;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.Json;
import dev.wick.protocol.ToolSpec;
import dev.wick.testing.Jsons;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentsTest {
    private static final ToolSpec SHOP = new ToolSpec("mcp__shop__find", "", Jsons.json("""
        {'type': 'object', '$defs': {'Box': {'type': 'object', 'properties': {'size': {'type': 'integer'}}}, 'Loop': {'$ref': '#/$defs/Loop'}},
         'properties': {'tags': {'type': 'array', 'items': {'type': 'string'}}, 'filter': {'type': 'string'},
           'file_path': {'type': 'string'}, 'maxCount': {'type': ['integer', 'null']}, 'fresh': {'type': 'boolean'},
           'box': {'anyOf': [{'$ref': '#/$defs/Box'}, {'type': 'null'}]}, 'boxes': {'type': 'array', 'items': {'$ref': '#/$defs/Box'}},
           'either': {'type': ['string', 'array']}, 'free': {}, 'loop': {'$ref': '#/$defs/Loop'}, 'env': {'type': 'object'},
           'colour': {'type': 'string', 'enum': ['dark_red', 'blue']}}}"""));

    private static final ToolSpec BASH =
            new Schema().required("command", "string", "").describing("bash", "");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {"tags": "[\\"a\\"]"}                 | {"tags":["a"]}
        {"tags": "['a', 'b']"}                | {"tags":["a","b"]}
        {"tags": "red"}                       | {"tags":["red"]}
        {"filter": {"a": [1]}}                | {"filter":"{\\"a\\":[1]}"}
        {"filter": ["a"]}                     | {"filter":"[\\"a\\"]"}
        {"filter": 1.10}                      | {"filter":"1.10"}
        {"path": "a", "max_count": "3"}       | {"file_path":"a","maxCount":3}
        {"path": "a", "file_path": "a"}       | {"file_path":"a"}
        {"fresh": "True", "maxCount": null}   | {"fresh":true,"maxCount":null}
        {"box": "{\\"size\\": \\"2\\"}"}      | {"box":{"size":2}}
        {"boxes": {"size": "2"}}              | {"boxes":[{"size":2}]}
        {"colour": "Dark Red"}                | {"colour":"dark_red"}
        {"arguments": {"fresh": true}}        | {"fresh":true}
        "{\\"fresh\\": true}"                 | {"fresh":true}
        {fresh: true,}                        | {"fresh":true}
        """)
    void whatCanMeanOnlyOneThingIsRepaired(String sent, String meant) throws ToolException {
        Arguments arguments = Arguments.parse(SHOP, sent);
        assertThat(arguments.all()).hasToString(meant);
        assertThat(arguments.noteOnUnknown()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'tags':'red, blue'}",
                "{'tags':'[1'}",
                "{'filter':'[1]'}",
                "{'either':'[1]'}",
                "{'free':'{}'}",
                "{'loop':'1'}",
                "{'env':{'path':'1'}}",
                "{'maxCount':'many'}",
                "{'colour':'green'}"
            })
    void whatFitsOrIsInDoubtStaysAsItCame(String sent) throws ToolException {
        Json given = Jsons.json(sent);
        assertThat(Arguments.parse(SHOP, given.toString()).all()).isEqualTo(given);
    }

    @Test
    void anUnknownOrOverruledArgumentIsNamedAndStillPassedOn() throws ToolException {
        Arguments arguments = Arguments.parse(SHOP, "{'file_path': 'a', 'path': 'b', 'flavour': 1}");
        assertThat(arguments.all()).isEqualTo(Jsons.json("{'file_path': 'a', 'path': 'b', 'flavour': 1}"));
        assertThat(arguments.noteOnUnknown().orElseThrow()).contains("\"path\", \"flavour\"");
    }

    @Test
    void twoOtherNamesThatDifferAreRefused() {
        assertThatThrownBy(() -> Arguments.parse(BASH, "{'cmd': 'a', 'script': 'b'}"))
                .hasMessageContaining("Send only \"command\"");
    }

    @Test
    void aCommandAsWordsIsQuotedButAListOfCommandsIsNot() throws ToolException {
        assertThat(Arguments.parse(BASH, "{'command': ['echo', 'a; b']}").text("command"))
                .isEqualTo("echo 'a; b'");
        assertThat(Arguments.parse(BASH, "{'command': ['bash', '-lc', 'a; b']}").text("command"))
                .isEqualTo("a; b");
        assertThatThrownBy(() ->
                        Arguments.parse(BASH, "{'command': ['cd a', 'ls']}").text("command"))
                .hasMessageContaining("a string");
    }

    @Test
    void aCallThatIsCutShortIsNeverCompleted() {
        assertThatThrownBy(() -> Arguments.parse(BASH, "{\"command\": \"rm -r build/tm"))
                .hasMessageContaining("not valid JSON");
    }

    @Test
    void aFloodOfStrangeNamesGetsAShortNote() throws ToolException {
        String sent =
                IntStream.range(0, 100_000).mapToObj(i -> "\"n" + i + "\": 1").collect(joining(",", "{", "}"));
        assertThat(Arguments.parse(SHOP, sent).noteOnUnknown().orElseThrow()).hasSizeLessThan(1000);
    }
}
