package dev.wick.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.agent.command.Agent;
import dev.wick.base.Json;
import dev.wick.protocol.Command;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Event;
import dev.wick.protocol.FileDelta;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.testing.Script;
import dev.wick.tool.Arguments;
import dev.wick.tool.Prepared;
import dev.wick.tool.Tool;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailureTest {
    /** Its calls only read, so two of them run together, and the second one on a thread of its own. */
    private record Buggy(ToolSpec spec) implements Tool {
        @Override
        public Prepared prepare(Arguments arguments) {
            return new Prepared("", List.of(), Preview.text(""), context -> {
                throw new StackOverflowError("a bug that this test has planted");
            });
        }
    }

    @Test
    void everyCallGetsItsResultAfterABugInItsTool() throws Exception {
        try (Rig rig = new Rig()) {
            rig.moreTools.add(new Buggy(new ToolSpec("buggy", "Fails.", Json.object("type", "object"))));
            rig.server.then(Script.call("buggy").andCall("buggy"), Script.say("fine"));
            Agent agent = rig.start("box", Mode.YOLO);
            agent.send(new Command.Say("go"));

            assertThat(rig.next(Event.TurnEnded.class).outcome()).isEqualTo(Event.TurnEnded.Outcome.DONE);
            assertThat(rig.server.results())
                    .hasSize(2)
                    .allMatch(result -> result.contains("a bug that this test has planted"));
        }
    }

    @Test
    void aCallThatThrowsIsStillRecordedForUndo() throws Exception {
        try (Rig rig = new Rig()) {
            rig.moreTools.add(new Tool() {
                @Override
                public ToolSpec spec() {
                    return new ToolSpec("buggy", "Fails.", Json.object("type", "object"));
                }

                @Override
                public Prepared prepare(Arguments arguments) {
                    return new Prepared("", List.of(new Effect(Effect.Kind.WRITE, "f")), Preview.text(""), context -> {
                        rig.scratch.write("f", "half");
                        throw new AssertionError("a bug that this test has planted");
                    });
                }
            });
            rig.server.then(Script.call("buggy"), Script.say("fine"));
            rig.start("box", Mode.YOLO).send(new Command.Say("go"));
            assertThat(rig.next(Event.FilesChanged.class).changes())
                    .extracting(FileDelta::path)
                    .containsExactly("f");
            assertThat(rig.next(Event.ToolFinished.class).result().text()).contains("planted");
        }
    }
}
