package dev.wick.protocol;

import dev.wick.base.Phrase;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** What a session is like after the entries that this has been given. Each reader of the log keeps one, on its own thread. */
public final class SessionState {
    private static final Preview.Checklist NO_TODO = new Preview.Checklist(List.of());

    private final String agent;
    private final Map<Question.Call, ToolCall> calls = new LinkedHashMap<>();
    private final Map<String, Question> questions = new LinkedHashMap<>();
    private final Map<Integer, Reminder> reminders = new TreeMap<>();

    /** These two are kept by the number of the event that set them, so that a rewind finds the earlier value. */
    private final NavigableMap<Long, Long> contextSizes = new TreeMap<>();

    private final NavigableMap<Long, Preview.Checklist> todos = new TreeMap<>();

    private Event.ModelSelected model = new Event.ModelSelected("", "", "", 0);
    private Event.ModeChanged mode = new Event.ModeChanged(Mode.ASK, false, false);
    private Event.TermsSet terms = new Event.TermsSet(false, List.of(), false);
    private Event.Outage outage = Event.Outage.NONE;
    private Goal goal = Goal.NONE;
    private Optional<Event.TaskSet> task = Optional.empty();
    private Optional<CheckResult> lastCheck = Optional.empty();
    private Optional<CheckResult> check = Optional.empty();
    private Optional<Event.ChangesCounted> changes = Optional.empty();
    private Usage usage = Usage.NONE;
    private Usage turnUsage = Usage.NONE;
    private List<String> queued = List.of();
    private String lastReply = "";
    private double knownDollars;
    private boolean inTurn;
    private long turnStart;
    private long turnMillis;
    private int subAgents;

    public SessionState() {
        this(Entry.MAIN_AGENT);
    }

    /** The model, the context, the todo list and the last reply are those of {@code agent}. */
    public SessionState(String agent) {
        this.agent = agent;
    }

    public LinkedEntry accept(Entry entry) {
        Event event = entry.event();
        if (event instanceof Event.Replied replied) {
            spend(replied.usage());
        } else if (event instanceof Event.Compacted compacted) {
            spend(compacted.usage());
        } else if (event instanceof Event.AsideAnswered aside) {
            spend(aside.usage());
        } else if (event instanceof Event.Spent spent) {
            spend(spent.usage());
        } else if (event instanceof Event.ReminderSet set) {
            reminders.put(set.reminder().number(), set.reminder());
        } else if (event instanceof Event.ReminderEnded ended) {
            reminders.remove(ended.number());
        } else if (event instanceof Event.Outage changed) {
            outage = changed;
        }
        if (entry.agent().equals(agent)) {
            acceptOwn(entry);
        }
        return link(entry);
    }

    private LinkedEntry link(Entry entry) {
        Event event = entry.event();
        ToolCall call = null;
        Question question = null;
        if (event instanceof Event.ToolCalled called) {
            call = new ToolCall(entry, called);
            calls.put(call.key(), call);
        } else if (event instanceof Event.ToolStarted started) {
            call = calls.get(new Question.Call(entry.agent(), started.callId()));
        } else if (event instanceof Event.ToolFinished finished) {
            call = calls.remove(
                    new Question.Call(entry.agent(), finished.result().callId()));
        } else if (event instanceof Event.AgentStarted started) {
            subAgents++;
            call = calls.get(new Question.Call(started.parent(), started.callId()));
        } else if (event instanceof Event.Asked asked) {
            question = asked.question();
            questions.put(question.id(), question);
        } else if (event instanceof Event.Answered answered) {
            question = questions.remove(answered.questionId());
        }
        if (question != null) {
            call = calls.get(question.call());
        }
        if (call != null) {
            call.accept(entry, question);
        }
        return new LinkedEntry(entry, Optional.ofNullable(call), Optional.ofNullable(question));
    }

    private void spend(Usage more) {
        usage = usage.plus(more);
        turnUsage = turnUsage.plus(more);
        knownDollars += Objects.requireNonNullElse(more.dollars(), 0.0);
    }

    private void acceptOwn(Entry entry) {
        Event event = entry.event();
        if (event instanceof Event.ModelSelected selected) {
            model = selected;
        } else if (event instanceof Event.ModeChanged changed) {
            mode = changed;
        } else if (event instanceof Event.TermsSet set) {
            terms = set;
        } else if (event instanceof Event.GoalSet set) {
            goal = set.goal();
        } else if (event instanceof Event.TurnChecked checked) {
            check = Optional.of(checked.result());
            lastCheck = check;
        } else if (event instanceof Event.ChangesCounted counted) {
            changes = Optional.of(counted);
        } else if (event instanceof Event.TaskSet set) {
            task = Optional.of(set);
        } else if (event instanceof Event.QueueChanged queue) {
            queued = queue.waiting();
        } else if (event instanceof Event.TurnStarted) {
            setInTurn(true);
            turnStart = entry.time();
            turnUsage = Usage.NONE;
            lastReply = "";
            check = Optional.empty();
            changes = Optional.empty();
        } else if (event instanceof Event.TurnEnded) {
            setInTurn(false);
            turnMillis = entry.time() - turnStart;
        } else if (event instanceof Event.Replied replied) {
            if (replied.usage().tokens() > 0) {
                contextSizes.put(entry.seq(), replied.usage().tokens());
            }
            if (replied.stop() != Stop.INTERRUPTED && !replied.message().text().isBlank()) {
                lastReply = replied.message().text();
            }
        } else if (event instanceof Event.Compacted compacted) {
            contextSizes.put(entry.seq(), compacted.tokensLeft());
        } else if (event instanceof Event.Pruned pruned) {
            contextSizes.put(entry.seq(), pruned.tokensLeft());
        } else if (event instanceof Event.Rewound rewound) {
            contextSizes.tailMap(rewound.to(), true).clear();
            todos.tailMap(rewound.to(), true).clear();
        } else if (event instanceof Event.ToolCalled called && called.preview() instanceof Preview.Checklist list) {
            todos.put(entry.seq(), list);
        } else if (event instanceof Event.UserSaid
                && !todo().items().isEmpty()
                && todo().done() == todo().items().size()) {
            todos.put(entry.seq(), NO_TODO);
        }
    }

    /** A call or a question that is still open at the start or the end of a turn has lost its last event to damage. */
    private void setInTurn(boolean isIn) {
        inTurn = isIn;
        outage = Event.Outage.NONE;
        questions.clear();
        calls.clear();
    }

    /** Its fields are empty until one has been selected. */
    public Event.ModelSelected model() {
        return model;
    }

    public Event.ModeChanged mode() {
        return mode;
    }

    public Event.TermsSet terms() {
        return terms;
    }

    public Event.Outage outage() {
        return outage;
    }

    public Goal goal() {
        return goal;
    }

    /** Of the latest turn. It is empty until that ends, and if it neither changed a file nor ran a check. */
    public Optional<CheckResult> check() {
        return check;
    }

    /** Of the latest turn. It is empty until that ends, and if it changed no file. */
    public Optional<Event.ChangesCounted> changes() {
        return changes;
    }

    /** How long the latest turn that has ended took. */
    public long turnMillis() {
        return turnMillis;
    }

    /** Of the latest turn that had one. */
    public Optional<CheckResult> lastCheck() {
        return lastCheck;
    }

    public Optional<Event.TaskSet> task() {
        return task;
    }

    /** The latest turn's check as plain text, or empty. */
    public Phrase checkText() {
        return check.map(CheckResult::text).orElse(Phrase.NONE);
    }

    /** The total of every request, with those of sub-agents and those that were rewound. */
    public Usage usage() {
        return usage;
    }

    public Usage turnUsage() {
        return turnUsage;
    }

    /** What the requests whose price is known have cost. */
    public double knownDollars() {
        return knownDollars;
    }

    /** How much of the window the conversation filled when that was last counted. */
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

    /** The last whole reply of the latest turn that had any text, or "". */
    public String lastReply() {
        return lastReply;
    }

    /** The messages that wait for the model's next step. */
    public List<String> queued() {
        return queued;
    }

    /** The open questions, oldest first. */
    public List<Question> questions() {
        return List.copyOf(questions.values());
    }

    /** Empty if it has not been announced, or has finished. */
    public Optional<ToolCall> openCall(Question.Call key) {
        return Optional.ofNullable(calls.get(key));
    }

    /** The model's latest list. One that is all done is dropped at the next message. */
    public Preview.Checklist todo() {
        return todos.isEmpty() ? NO_TODO : todos.lastEntry().getValue();
    }

    /** How many sub-agents have been started. */
    public int subAgents() {
        return subAgents;
    }

    public List<Reminder> reminders() {
        return List.copyOf(reminders.values());
    }
}
