package dev.wick.front.tui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Live;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Usage;
import dev.wick.session.Channel;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SubAgentScreenTest {
    private final Desk desk = new Desk(70, 24);

    @AfterEach
    void close() {
        desk.close();
    }

    private Channel spawn(String id, String task) {
        desk.publish(
                new Event.ToolCalled(id, "spawn_sub_agent", "explorer: " + task, Preview.text(task)),
                new Event.ToolStarted(id, Phrase.plain("read-only"), true, false));
        Channel agent = new Channel(desk.bus, id);
        agent.publish(new Event.AgentStarted(Entry.MAIN_AGENT, id));
        agent.publish(new Event.ModelSelected("box", "", "small", 1000));
        agent.publish(new Event.UserSaid(task, List.of()));
        return agent;
    }

    @Test
    void theToolLogIsATreeAndOneCanBeOpened() {
        desk.publish(new Event.TurnStarted());
        Channel first = spawn("explorer-1", "find the parser");
        Channel second = spawn("explorer-2", "find the tests");
        first.publish(new Event.Replied(
                new Message.Assistant("", List.of(new Part.Text("INNER WORDS"))),
                Stop.COMPLETE,
                new Usage(1200, 0, 0, 300, null),
                0));
        first.publish(new Event.ToolCalled("c", "read_file", "Parser.java", Preview.text("")));
        second.appendLive(Live.Kind.THINKING, "PONDERING");
        assertThat(desk.screen())
                .contains("small", "1.5k", "Parser.java", "thinking", "deepseek-flash")
                .doesNotContain("INNER WORDS", "PONDERING");

        desk.enter("/tools").press("\r");
        assertThat(desk.screen()).contains("find the tests", "PONDERING");
        second.appendLive(Live.Kind.THINKING, " MORE");
        second.appendLive(Live.Kind.REPLY, "REPORTING");
        assertThat(desk.screen()).contains("PONDERING MORE", "REPORTING");
        second.publish(new Event.Replied(
                new Message.Assistant(
                        "", List.of(new Part.Reasoning("PONDERING MORE", Json.ABSENT), new Part.Text("REPORTING"))),
                Stop.COMPLETE,
                Usage.NONE,
                0));
        assertThat(desk.screen()).containsOnlyOnce("PONDERING").containsOnlyOnce("REPORTING");
    }

    @Test
    void thoseThatWaitAreMarkedAndTheDialogCountsTheQueue() {
        desk.publish(new Event.TurnStarted());
        for (String id : List.of("worker-1", "worker-2")) {
            spawn(id, "task").publish(new Event.ToolCalled("c" + id, "bash", "make", Preview.text("make")));
            desk.publish(new Event.Asked(
                    Question.of(Question.Kind.APPROVAL, Phrase.plain(id + ": bash"), Phrase.NONE, Preview.text("make"))
                            .withId(id)));
        }
        assertThat(desk.screen()).contains("? worker-1", "? worker-2", "1/2 worker-1: bash");
        new Channel(desk.bus, "worker-1")
                .publish(new Event.ToolStarted("cworker-1", Phrase.plain("you"), false, false));
        assertThat(desk.publish(new Event.Answered("worker-1", Answer.of(Answer.Choice.YES)))
                        .screen())
                .contains("● worker-1", "─ worker-2: bash");
    }
}
