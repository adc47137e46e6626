package dev.wick.session;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.protocol.SessionState;
import dev.wick.protocol.ToolCall;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Follows a stored log to find what a killed process left open, and closes it. No call is ever run again. */
final class LooseEnds {
    private final SessionState state;

    /** The calls of each agent's latest reply that have no result. Some were never announced. */
    private final Map<Question.Call, Part.Call> unfinished = new LinkedHashMap<>();

    /** By agent, the number of its latest record of changed files. */
    private final Map<String, Long> recordedAt = new HashMap<>();

    private final Set<Phrase> notices = new HashSet<>();

    /** {@code state} must be given the same entries. */
    LooseEnds(SessionState state) {
        this.state = state;
    }

    void accept(Entry entry) {
        Event event = entry.event();
        if (event instanceof Event.TurnStarted || event instanceof Event.TurnEnded) {
            unfinished.clear(); // History makes up for a result that damage has taken
        } else if (event instanceof Event.Replied replied) {
            unfinished.keySet().removeIf(key -> key.agent().equals(entry.agent()));
            replied.message()
                    .calls()
                    .forEach(call -> unfinished.put(new Question.Call(entry.agent(), call.id()), call));
        } else if (event instanceof Event.FilesChanged) {
            recordedAt.put(entry.agent(), entry.seq());
        } else if (event instanceof Event.ToolFinished finished) {
            unfinished.remove(new Question.Call(entry.agent(), finished.result().callId()));
        } else if (event instanceof Event.Noticed notice) {
            notices.add(notice.text());
        }
    }

    /** Whether the log already holds this notice. */
    boolean hasNoticed(Phrase text) {
        return notices.stream().anyMatch(notice -> notice.english().equals(text.english()));
    }

    /** Publishes the events that close the log. If it is {@code damaged}, the record that a call started may be what was lost. */
    void close(EventBus bus, boolean damaged) {
        for (Question question : state.questions()) {
            bus.publish(new Event.Answered(
                    question.id(), Answer.of(Answer.Choice.ABORT).from(Answer.Source.WICK)));
        }
        unfinished.forEach((key, call) -> close(new Channel(bus, key.agent()), call, state.openCall(key), damaged));
        if (!state.queued().isEmpty()) {
            bus.publish(new Event.QueueChanged(List.of(), state.queued()));
        }
        if (state.inTurn()) {
            bus.publish(new Event.TurnEnded(
                    Event.TurnEnded.Outcome.INTERRUPTED, phrase("wick was stopped during this turn.")));
        }
    }

    private void close(Channel channel, Part.Call call, Optional<ToolCall> announced, boolean damaged) {
        Optional<Event.ToolStarted> start = announced.flatMap(ToolCall::start);
        if (announced.isEmpty()) {
            channel.publish(new Event.ToolCalled(call.id(), call.name(), "", Preview.text("")));
        } else if (start.isPresent()
                && start.get().recorded()
                && recordedAt.getOrDefault(channel.agent(), 0L)
                        < announced.get().seq()) {
            channel.publish(Event.FilesChanged.unrecorded(
                    0,
                    phrase(
                            "wick was stopped during a call of {0}. What that call changed was not recorded, so it stays.",
                            call.name())));
        }
        boolean mayHaveRun = start.isPresent() || (damaged && announced.isPresent());
        String text = mayHaveRun
                ? "wick was stopped during this call: outcome unknown. Check its effects before you repeat it."
                : "wick was stopped before this call, so it did not run.";
        Message.ToolResult result = new Message.ToolResult(call.id(), text, List.of(), true);
        channel.publish(new Event.ToolFinished(
                result,
                Event.ToolFinished.Status.INTERRUPTED,
                mayHaveRun ? phrase("outcome unknown") : phrase("not run"),
                0));
    }
}
