package dev.wick.policy;

import static dev.wick.testing.Jsons.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.policy.rule.Places;
import dev.wick.policy.rule.Rules;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Mode;
import dev.wick.testing.Scratch;
import dev.wick.tool.WorkspacePlaces;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Verdicts only: nothing is sent. */
class WebAddressTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "169.254.169.254",
                "user@169.254.0.1:80",
                "2852039166",
                "0xa9.0xfe.1.1",
                "0251.0376.1.1",
                "169.254.43518",
                "[fe80::1]",
                "[::ffff:a9fe:a9fe]",
                "Metadata.Google.Internal."
            })
    void linkLocalAddressesAlwaysAsk(String host) {
        Policy open = new Policy(Mode.YOLO, true, false, true, Rules.from(json("{'allow': ['WebFetch']}")));
        try (Scratch scratch = new Scratch()) {
            Places places = new WorkspacePlaces(scratch.workspace(), scratch.environment());
            Function<String, Verdict> fetch =
                    url -> open.judge("http_get", List.of(new Effect(Effect.Kind.FETCH, url)), places);
            assertThat(fetch.apply("http://" + host + "/x")).isInstanceOf(Verdict.Ask.class);
            assertThat(fetch.apply("http://169.254.a.test/")).isInstanceOf(Verdict.Allow.class);
        }
    }
}
