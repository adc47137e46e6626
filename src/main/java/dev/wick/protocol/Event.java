package dev.wick.protocol;

import dev.wick.base.Phrase;
import java.util.List;

/** Something that happened. The screen, a resumed session and the next request are all computed from these. */
public sealed interface Event {
    /** Fixes the system prompt and tools from here on. Reasoning from before it is no longer sent. The last two say what they were written for. */
    record PrefixSet(String system, List<ToolSpec> tools, String workspace, boolean sandboxed) implements Event {}

    /**
     * {@code model} is "" until a local server has said which one it runs. {@code apiBase} is "" in older logs.
     *
     * @param effort how hard the model is asked to think, or "" if that is left to it
     * @param thinkingBudget in tokens; 0 if it follows from the effort
     */
    record ModelSelected(
            String backend, String apiBase, String model, long contextWindow, String effort, long thinkingBudget)
            implements Event {
        public ModelSelected(String backend, String apiBase, String model, long contextWindow) {
            this(backend, apiBase, model, contextWindow, "", 0);
        }
    }

    /** A side question and its answer. Neither is part of what the model is told later. */
    record AsideAnswered(String question, Phrase answer, Usage usage) implements Event {}

    /** A request whose reply is in no other event, such as a summary that could not be used. */
    record Spent(Usage usage) implements Event {}

    /** The terms that a resumed session keeps, besides its model and server. {@code folders} were added to its workspace, and {@code network} says whether its sandbox confines only files. */
    record TermsSet(boolean sandboxed, List<String> folders, boolean network) implements Event {}

    /**
     * The chosen model cannot answer. This lasts until the next such event, or the end of the turn.
     *
     * @param standIn the model that answers in its place, or ""
     * @param waitsUntil when wick will stop waiting, in epoch milliseconds, or 0 if it does not wait
     */
    record Outage(String standIn, long waitsUntil) implements Event {
        public static final Outage NONE = new Outage("", 0);
    }

    /** The session works on a task, in {@code folder}, which is at or below the top of the task's {@code tree}. */
    record TaskSet(String name, String tree, String folder) implements Event {}

    record GoalSet(Goal goal) implements Event {}

    /**
     * A test or build command has ended.
     *
     * @param started in epoch milliseconds
     * @param isLast whether nothing that may change a file came after it in its command line
     * @param line runs it again in the same folder and with the same variables, or is "" if wick knows no such line
     */
    record CheckRan(String command, int exit, long started, boolean isLast, String line) implements Event {}

    /** Comes before the end of a turn that has changed files or run a check. */
    record TurnChecked(CheckResult result) implements Event {}

    record ModeChanged(Mode mode, boolean yesToAll, boolean planning) implements Event {}

    record TurnStarted() implements Event {}

    /** A sub-agent's first event. It works on the call {@code callId} of the agent {@code parent}, and ends with that call. */
    record AgentStarted(String parent, String callId) implements Event {}

    record UserSaid(String text, List<Attachment> attachments) implements Event {}

    /** Text for the model that the user did not write, such as the output of their own command. */
    record ContextAdded(Source source, Phrase label, String text) implements Event {
        public static final Phrase PLANNING_ON = Phrase.plain("on");
        public static final Phrase PLANNING_OFF = Phrase.plain("off");

        public enum Source {
            SHELL,
            INSTRUCTIONS,
            /** The label is one of the two constants. */
            PLANNING,
            UNDO,
            HOOK,
            /** What was wrong with the model's last reply. */
            CORRECTION,
            GOAL,
            /** A background command has ended. */
            PROCESS,
            /** Instructions for some files only. The label names the file that they come from. */
            LOCAL_INSTRUCTIONS
        }
    }

    /** Messages typed mid-turn: those that still wait, and those just handed back to the user unsent. */
    record QueueChanged(List<String> waiting, List<String> returned) implements Event {}

    /** {@code follows} counts the messages before it, which shows on resuming whether any of them has been lost. */
    record Replied(Message.Assistant message, Stop stop, Usage usage, long follows) implements Event {}

    /** A call's turn has come; it has not been approved yet. */
    record ToolCalled(String callId, String name, String subject, Preview preview) implements Event {}

    /**
     * A call is about to take effect. After a crash, one that started and never finished has an unknown outcome.
     *
     * @param recorded whether it may change files, which are being watched for undo
     */
    record ToolStarted(String callId, Phrase approvedBy, boolean parallel, boolean recorded) implements Event {}

    /** A point inside a turn that undo stops at. The start of each turn is one without this event. */
    record Checkpointed(String label) implements Event {}

    /**
     * Files were changed by a call, or by undoing or redoing the events numbered in {@code steps}.
     *
     * @param skipped what changed without being recorded, each with the reason
     */
    record FilesChanged(Cause cause, List<Long> steps, List<FileDelta> changes, List<Phrase> skipped, Details details)
            implements Event {
        public enum Cause {
            CALL,
            UNDO,
            REDO
        }

        /**
         * What undo needs to know besides the changes.
         *
         * @param started when the call began; 0 if it is not known
         * @param exact whether a file tool wrote just these files, so that nobody else's change can be among them
         * @param cutShort for a call, that its changes are not known, unless a later event with the same start has them; for
         *     an undo or redo, that it stopped before its end
         * @param warnings what else the call did that undo cannot take back
         * @param command the start of the command line during which the files changed, or ""
         * @param named those of the changed paths that the command named. Anyone may have changed the others
         */
        public record Details(
                long started,
                boolean exact,
                boolean cutShort,
                List<FileSource> sources,
                List<Phrase> warnings,
                String command,
                List<String> named) {
            public static final Details NONE = ofCommand(0, "");

            /** For changes that a scan found after a command had ended. */
            public static Details ofCommand(long started, String command) {
                return new Details(started, false, false, List.of(), List.of(), command, List.of());
            }

            /** For what wick wrote itself. */
            public static Details ofWrites(long started, boolean cutShort) {
                return new Details(started, true, cutShort, List.of(), List.of(), "", List.of());
            }
        }

        /** A call ran, and nobody knows what it changed. */
        public static FilesChanged unrecorded(long started, Phrase why) {
            return new FilesChanged(
                    Cause.CALL,
                    List.of(),
                    List.of(),
                    List.of(),
                    new Details(started, false, true, List.of(), List.of(why), "", List.of()));
        }
    }

    /** An undo or redo is about to make these changes. If no {@link FilesChanged} follows, wick was killed while it did. */
    record ReversalStarted(FilesChanged.Cause cause, List<FileDelta> changes) implements Event {}

    /** The user has reviewed the changes up to the event numbered {@code upTo}, except those to the unfinished files. */
    record Reviewed(long upTo, List<String> unfinished) implements Event {}

    /**
     * What the turn that is about to end has surely changed. The lines are 0 if there were too many to count.
     *
     * @param others how many more files changed while its commands ran
     */
    record ChangesCounted(int files, int added, int removed, int others) implements Event {}

    /** A reminder is new, or has a new time. */
    record ReminderSet(Reminder reminder) implements Event {}

    /** A reminder has come for the last time, or was missed or cancelled. */
    record ReminderEnded(int number) implements Event {}

    /** The conversation goes on from just before the event numbered {@code to}. */
    record Rewound(long to) implements Event {}

    /** Asks the user's terminal to do something, since over SSH only it is on the user's machine. */
    record Relayed(Action action, String text) implements Event {
        public enum Action {
            NOTIFY,
            COPY,
            /** For a chat. The text is the key of a copy of the file in wick's outbox, which ends with the file's name. */
            SEND_FILE
        }
    }

    /**
     * A call's one result.
     *
     * @param brief a few words for the tool log
     * @param footer the part of the result that tells the model how a command ended, or ""
     */
    record ToolFinished(
            Message.ToolResult result, Status status, Phrase brief, long millis, List<FileSeen> seen, String footer)
            implements Event {
        /** The brief of a call whose command goes on in the background. It has not passed, so it gets no tick. */
        public static final Phrase RUNNING = Phrase.phrase("running");

        public ToolFinished(Message.ToolResult result, Status status, Phrase brief, long millis) {
            this(result, status, brief, millis, List.of(), "");
        }

        /** The result up to its footer. */
        public String output() {
            int end = result.text().lastIndexOf(footer);
            return end < 0 ? result.text() : result.text().substring(0, end);
        }

        public enum Status {
            DONE,
            FAILED,
            REFUSED,
            INTERRUPTED
        }
    }

    record Asked(Question question) implements Event {}

    record Answered(String questionId, Answer answer) implements Event {}

    /** For the user only; never sent to the model. One that is {@code screenOnly}, such as a pairing code, goes to no chat. */
    record Noticed(Level level, Phrase text, boolean screenOnly) implements Event {
        public Noticed(Level level, Phrase text) {
            this(level, text, false);
        }

        public enum Level {
            INFO,
            WARNING,
            ERROR
        }
    }

    /** {@code summary} stands in for every message numbered below {@code keepFrom}, which leaves {@code tokensLeft}. */
    record Compacted(String summary, long keepFrom, long tokensLeft, Usage usage) implements Event {}

    /** For the model, a line stands in for each of these results from now on, which leaves {@code tokensLeft}. */
    record Pruned(List<Result> results, long tokensLeft) implements Event {
        /** {@code seq} is the event that has the result, and {@code line} names the {@code file} that holds it. */
        public record Result(long seq, String line, String file) {}
    }

    record TurnEnded(Outcome outcome, Phrase message) implements Event {
        public enum Outcome {
            DONE,
            FAILED,
            LIMIT,
            INTERRUPTED
        }
    }

    static Event info(Phrase text) {
        return new Noticed(Noticed.Level.INFO, text);
    }

    static Event warning(Phrase text) {
        return new Noticed(Noticed.Level.WARNING, text);
    }
}
