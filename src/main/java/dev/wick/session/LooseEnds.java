package dev.wick.session;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.ToolFinished.Status;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Preview;
import dev.wick.protocol.SessionState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Follows a stored log to find what a killed process left open, and closes it. No call is ever run again. */
public final class LooseEnds {
    /** One agent's latest calls. */
    private record Calls(
            Map<String, Part.Call> unfinished, Set<String> announced, Set<String> started, Set<String> recorded) {
        Calls() {
            this(new LinkedHashMap<>(), new HashSet<>(), new HashSet<>(), new HashSet<>());
        }
    }

    private final Map<String, Calls> callsByAgent = new LinkedHashMap<>();
    private final SessionState state = new SessionState();
    private final Set<String> warnings = new HashSet<>();

    public void accept(Entry entry) {
        state.accept(entry);
        Event event = entry.event();
        Calls calls = callsByAgent.computeIfAbsent(entry.agent(), agent -> new Calls());
        if (event instanceof Event.TurnStarted || event instanceof Event.TurnEnded) {
            // Whatever is open at a turn's edge lost its closing line to damage; History covers for that.
            callsByAgent.clear();
        } else if (event instanceof Event.Replied replied) {
            calls.unfinished().clear();
            replied.message().calls().forEach(call -> calls.unfinished().put(call.id(), call));
        } else if (event instanceof Event.ToolCalled called) {
            calls.announced().add(called.callId());
        } else if (event instanceof Event.ToolStarted start) {
            calls.started().add(start.callId());
            if (start.recorded()) {
                calls.recorded().add(start.callId());
            }
        } else if (event instanceof Event.FilesChanged) {
            calls.recorded().clear();
        } else if (event instanceof Event.ToolFinished finished) {
            calls.unfinished().remove(finished.result().callId());

        } else if (event instanceof Event.Noticed notice) {
            warnings.add(notice.text().english());
        }
    }

    /** Whether the log already holds this notice. */
    public boolean hasNoticed(Phrase text) {
        return warnings.contains(text.english());
    }

    /** Publishes the events that close the log. If it is {@code damaged}, the record that a call started may be what was lost. */
    void close(EventBus bus, boolean damaged) {
        state.questions()
                .forEach(question -> bus.publish(new Event.Answered(
                        question.id(), Answer.of(Answer.Choice.ABORT).from(Answer.Source.WICK))));
        callsByAgent.forEach((agent, calls) -> closing(calls, damaged).forEach(event -> bus.publish(agent, event)));
        if (!state.queued().isEmpty()) {
            bus.publish(new Event.QueueChanged(List.of(), state.queued()));
        }
        if (state.inTurn()) {
            bus.publish(new Event.TurnEnded(
                    Event.TurnEnded.Outcome.INTERRUPTED, phrase("wick was stopped during this turn.")));
        }
    }

    private static List<Event> closing(Calls calls, boolean damaged) {
        List<Event> events = new ArrayList<>();
        for (Part.Call call : calls.unfinished().values()) {
            if (!calls.announced().contains(call.id())) {
                events.add(new Event.ToolCalled(call.id(), call.name(), "", Preview.text("")));
            }
            if (calls.recorded().contains(call.id())) {
                events.add(Event.FilesChanged.unrecorded(
                        0,
                        phrase(
                                "wick was stopped during a call of {0}. What that call changed was not recorded, so it stays.",
                                call.name())));
            }
            boolean mayHaveRun = calls.started().contains(call.id())
                    || (damaged && calls.announced().contains(call.id()));
            String text = mayHaveRun
                    ? "wick was stopped during this call: outcome unknown. Check its effects before you repeat it."
                    : "wick was stopped before this call, so it did not run.";
            events.add(new Event.ToolFinished(
                    new Message.ToolResult(call.id(), text, List.of(), true),
                    Status.INTERRUPTED,
                    mayHaveRun ? phrase("outcome unknown") : phrase("not run"),
                    0));
        }
        return events;
    }
}
