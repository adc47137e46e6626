package dev.wick.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.testing.Jsons;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemasTest {
    private static Json withProperty(String schema) {
        return Jsons.json("{'type':'object','properties':{'p':" + schema + "}}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            {'type':'array'}                                      | {'type':'array','items':{}}
            {'type':['list','null']}                              | {'type':['array','null'],'items':{}}
            {'type':'array','items':[{'type':'int'}]}             | {'type':'array','items':{'anyOf':[{'type':'integer'}]}}
            {'type':'any','required':true,'exclusiveMinimum':true} | {}
            {'properties':{'a':{}},'required':['a','ghost','a']}  | {'properties':{'a':{}},'required':['a']}
            {'$ref':'#/$defs/lost','description':'d'}             | {'description':'d'}
            'str'                                                 | {'type':'string'}
            """)
    void mistakesAreRepaired(String given, String expected) {
        assertThat(Schemas.repaired(withProperty(given))).isEqualTo(withProperty(expected));
    }

    @Test
    void aSoundSchemaStaysAsItIsWhateverItsPropertiesAreCalled() {
        Json sound = withProperty(
                "{'properties':{'type':{'$ref':'#'},'required':true,'items':{'default':null}},'anyOf':[{'required':['type']}],'additionalProperties':false}");
        assertThat(Schemas.repaired(sound)).hasToString(sound.toString());
    }

    @Test
    void thePlainFormHasNoReferencesChoicesOrRareKeywords() {
        Json given = withProperty("{'anyOf':[{'type':'null'},{'$ref':'#/$defs/size'}],'description':'d','format':'x'}")
                .with("$defs", Jsons.json("{'size':{'enum':['s','m']}}"), "additionalProperties", false);
        assertThat(Schemas.plain(given))
                .isEqualTo(withProperty("{'type':'string','description':'d','enum':['s','m']}"));
    }

    @Test
    void referencesThatMultiplyAreWrittenOutOnlySoFar() {
        Json properties = Json.object();
        for (int i = 0; i < 20; i++) {
            properties = properties.with("p" + i, Json.object("$ref", "#"));
        }
        assertThat(Schemas.plain(Json.object("type", "object", "properties", properties))
                        .toString())
                .doesNotContain("$ref")
                .hasSizeLessThan(200_000);
    }
}
