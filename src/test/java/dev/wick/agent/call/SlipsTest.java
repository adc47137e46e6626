package dev.wick.agent.call;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Jsons;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SlipsTest {
    @ParameterizedTest
    @MethodSource("dev.wick.agent.call.SlipBenchmark#names")
    void aSlipCostsNoExtraRequest(String name) {
        assertThat(SlipBenchmark.costOf(name)).as(name).isEmpty();
    }

    @Test
    void theBenchmarkNoticesOneThatDoes() {
        assertThat(SlipBenchmark.costOf(Jsons.json("{'call': ['read_file', {'path': 'b.txt'}], 'result': 'one'}")))
                .isPresent();
    }
}
