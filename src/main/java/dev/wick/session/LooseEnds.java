package dev.wick.session;

import dev.wick.protocol.Answer;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.ToolFinished.Status;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Preview;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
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
    private final Set<String> questions = new LinkedHashSet<>();
    private final Set<String> warnings = new HashSet<>();
    private List<String> queued = List.of();
    private boolean inTurn;

    public void accept(Entry entry) {
        Event event = entry.event();
        Calls calls = callsByAgent.computeIfAbsent(entry.agent(), agent -> new Calls());
        if (event instanceof Event.TurnStarted || event instanceof Event.TurnEnded) {
            // Whatever is open at a turn's edge lost its closing line to damage; History covers for that.
            inTurn = event instanceof Event.TurnStarted;
            callsByAgent.clear();
            questions.clear();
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
        } else if (event instanceof Event.Asked asked) {
            questions.add(asked.question().id());
        } else if (event instanceof Event.Answered answered) {
            questions.remove(answered.questionId());
        } else if (event instanceof Event.QueueChanged queue) {
            queued = queue.waiting();
        } else if (event instanceof Event.Noticed notice) {
            warnings.add(notice.text());
        }
    }

    /** Whether the log already holds this notice. */
    public boolean hasNoticed(String text) {
        return warnings.contains(text);
    }

    /** Publishes the events that close the log. If it is {@code damaged}, the record that a call started may be what was lost. */
    void close(EventBus bus, boolean damaged) {
        questions.forEach(id -> bus.publish(
                new Event.Answered(id, Answer.of(Answer.Choice.ABORT).from(Answer.Source.WICK))));
        callsByAgent.forEach((agent, calls) -> closing(calls, damaged).forEach(event -> bus.publish(agent, event)));
        if (!queued.isEmpty()) {
            bus.publish(new Event.QueueChanged(List.of(), queued));
        }
        if (inTurn) {
            bus.publish(new Event.TurnEnded(Event.TurnEnded.Outcome.INTERRUPTED, "wick was stopped during this turn."));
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
                        "wick was stopped during a call of " + call.name()
                                + ". What that call changed was not recorded, so it stays."));
            }
            boolean mayHaveRun = calls.started().contains(call.id())
                    || (damaged && calls.announced().contains(call.id()));
            String text = mayHaveRun
                    ? "wick was stopped during this call: outcome unknown. Check its effects before you repeat it."
                    : "wick was stopped before this call, so it did not run.";
            events.add(new Event.ToolFinished(
                    new Message.ToolResult(call.id(), text, List.of(), true),
                    Status.INTERRUPTED,
                    mayHaveRun ? "outcome unknown" : "not run",
                    0));
        }
        return events;
    }
}
