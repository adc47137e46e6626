package dev.wick.agent.model;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.agent.Rig;
import dev.wick.base.Cancellation;
import dev.wick.protocol.Message;
import dev.wick.protocol.Mode;
import dev.wick.provider.Prompt;
import dev.wick.provider.StreamListener;
import dev.wick.testing.Script;
import java.util.List;
import org.junit.jupiter.api.Test;

class LimitsTest {
    @Test
    void eachSessionCountsItsOwnRequestsAndAllShareTheTokens() throws Exception {
        Limits run = new Limits(1, 300, 0);
        try (Rig rig = new Rig()) {
            rig.server.then(Script.say("1"), Script.say("2"), Script.say("3"));
            rig.start("deepseek", Mode.ASK);
            Limits first = run.forSession();
            request(rig, first);
            request(rig, run.forSession());
            assertThatThrownBy(() -> request(rig, first)).hasMessageContaining("--max-turns");
            request(rig, run.forSession());
            assertThatThrownBy(() -> request(rig, run.forSession())).hasMessageContaining("--budget");
        }
    }

    private static void request(Rig rig, Limits limits) throws Exception {
        Prompt prompt = new Prompt("system", List.of(), List.of(Message.User.of("hi")));
        limits.request(rig.models.main(new Cancellation()), prompt, new StreamListener() {}, new Cancellation());
    }
}
