package dev.wick.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.policy.Policy;
import dev.wick.policy.Verdict;
import dev.wick.policy.rule.Places;
import dev.wick.policy.rule.Rule;
import dev.wick.policy.rule.Rules;
import dev.wick.testing.Jsons;
import dev.wick.testing.Scratch;
import dev.wick.tool.WorkspacePlaces;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ToolNamesTest {
    @ParameterizedTest
    @CsvSource({"Bash,bash", "read,read_file", "LS,list_dir", "WEBFETCH,http_get", "my_script,my_script"})
    void anAliasMeansTheFirstToolThatHasIt(String alias, String tool) {
        assertThat(ToolNames.toolCalled(alias)).isEqualTo(tool);
    }

    @ParameterizedTest
    @CsvSource({
        "Bash,run",
        "Write,write",
        "Grep,grep_files",
        "Grep(.env),read",
        "LS(secret),read",
        "git(push),run",
        "http_get(domain:a.example),http_get"
    })
    void aRuleWithAPatternCoversEveryToolWithTheSameAccess(String rule, String subject) {
        assertThat(Rule.parse(rule).orElseThrow().subject()).isEqualTo(subject);
    }

    @Test
    void aRuleStillCoversAScriptThatIsNamedLikeAnAlias() {
        Rules rules = Rules.from(Jsons.json("{'deny': ['websearch']}"));
        try (Scratch scratch = new Scratch()) {
            Places places = new WorkspacePlaces(scratch.workspace(), scratch.environment());
            assertThat(new Policy(Mode.YOLO, false, false, false, rules).judge("websearch", List.of(), places))
                    .isInstanceOf(Verdict.Deny.class);
        }
    }
}
