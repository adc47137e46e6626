package dev.wick.protocol;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** What a session is like after the entries that this has been given. Each reader of the log keeps one, on its own thread. */
public final class SessionState {
    private static final Preview.Checklist NO_TODO = new Preview.Checklist(List.of());

    private final Map<String, Question> questions = new LinkedHashMap<>();
    /** The size of the main agent's context after each event that told it, so that a rewind finds the earlier size. */
    private final NavigableMap<Long, Long> contextSizes = new TreeMap<>();

    private final Map<Integer, Reminder> reminders = new TreeMap<>();

    private Event.ModelSelected model = new Event.ModelSelected("", "", "", 0);
    private Event.ModeChanged mode = new Event.ModeChanged(Mode.ASK, false, false);
    private Usage usage = Usage.NONE;
    private List<String> queued = List.of();
    private Preview.Checklist todo = NO_TODO;
    private double knownDollars;
    private boolean inTurn;
    private long turnStart;
    private int subAgents;

    public void accept(Entry entry) {
        Event event = entry.event();
        if (event instanceof Event.Replied replied) {
            spend(replied.usage());
        } else if (event instanceof Event.Compacted compacted) {
            spend(compacted.usage());
        } else if (event instanceof Event.AsideAnswered aside) {
            spend(aside.usage());
        } else if (event instanceof Event.Spent spent) {
            spend(spent.usage());
        } else if (event instanceof Event.Asked asked) {
            questions.put(asked.question().id(), asked.question());
        } else if (event instanceof Event.Answered answered) {
            questions.remove(answered.questionId());
        } else if (event instanceof Event.ReminderSet set) {
            reminders.put(set.reminder().number(), set.reminder());
        } else if (event instanceof Event.ReminderEnded ended) {
            reminders.remove(ended.number());
        } else if (event instanceof Event.AgentStarted) {
            subAgents++;
        }
        if (entry.isMain()) {
            acceptFromMain(entry);
        }
    }

    private void spend(Usage more) {
        usage = usage.plus(more);
        knownDollars += Objects.requireNonNullElse(more.dollars(), 0.0);
    }

    /** What the requests whose price is known have cost. */
    public double knownDollars() {
        return knownDollars;
    }

    private void acceptFromMain(Entry entry) {
        Event event = entry.event();
        if (event instanceof Event.ModelSelected selected) {
            model = selected;
        } else if (event instanceof Event.ModeChanged changed) {
            mode = changed;
        } else if (event instanceof Event.QueueChanged queue) {
            queued = queue.waiting();
        } else if (event instanceof Event.TurnStarted || event instanceof Event.TurnEnded) {
            inTurn = event instanceof Event.TurnStarted;
            turnStart = inTurn ? entry.time() : turnStart;
            questions.clear(); // one that is still open lost its answer to damage
        } else if (event instanceof Event.Replied replied && replied.usage().tokens() > 0) {
            contextSizes.put(entry.seq(), replied.usage().tokens());
        } else if (event instanceof Event.Compacted compacted) {
            contextSizes.put(entry.seq(), compacted.tokensLeft());
        } else if (event instanceof Event.Rewound rewound) {
            contextSizes.tailMap(rewound.to(), true).clear();
            todo = NO_TODO;
        } else if (event instanceof Event.ToolCalled called && called.preview() instanceof Preview.Checklist list) {
            todo = list;
        } else if (event instanceof Event.UserSaid
                && todo.done() == todo.items().size()) {
            todo = NO_TODO;
        }
    }

    /** The main agent's. Its fields are empty until one has been selected. */
    public Event.ModelSelected model() {
        return model;
    }

    public Event.ModeChanged mode() {
        return mode;
    }

    /** The total of every request, with those of sub-agents and those that were rewound. */
    public Usage usage() {
        return usage;
    }

    /** How much of the main agent's window its conversation filled when that was last counted. */
    public long contextTokens() {
        return contextSizes.isEmpty() ? 0 : contextSizes.lastEntry().getValue();
    }

    public boolean inTurn() {
        return inTurn;
    }

    /** When the latest turn began, in epoch milliseconds. */
    public long turnStart() {
        return turnStart;
    }

    /** The messages that wait for the model's next step. */
    public List<String> queued() {
        return queued;
    }

    /** The open questions, oldest first. */
    public List<Question> questions() {
        return List.copyOf(questions.values());
    }

    /** The model's latest list. One that is all done is dropped at the next message. */
    public Preview.Checklist todo() {
        return todo;
    }

    /** How many sub-agents have been started. */
    public int subAgents() {
        return subAgents;
    }

    public List<Reminder> reminders() {
        return List.copyOf(reminders.values());
    }
}
