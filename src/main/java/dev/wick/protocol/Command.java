package dev.wick.protocol;

import java.util.List;

/** What a front end can ask of the agent. The effects come back as events. */
public sealed interface Command {
    /**
     * Starts a turn, or steers the running one at its next step. It never answers a question.
     *
     * @param ownWords the part of {@code text} that the user wrote. Only that can attach a file, and only its first word can call a prompt command
     * @param pictures as an editor has given them, unchecked
     */
    record Say(String text, String ownWords, List<Image> pictures) implements Command {
        public Say(String text, String ownWords) {
            this(text, ownWords, List.of());
        }

        public Say(String text) {
            this(text, text);
        }

        /** The user's words, followed by text from somewhere else. Either may be "". */
        public static Say with(String ownWords, String quoted) {
            return new Say(
                    ownWords.isEmpty() || quoted.isEmpty() ? ownWords + quoted : ownWords + "\n\n" + quoted, ownWords);
        }
    }

    /** Runs the user's own command and shows its output to the model too. */
    record RunShell(String command) implements Command {}

    /** Ignored unless the question is still open: the first answer wins. */
    record Respond(String questionId, Answer answer) implements Command {}

    record Interrupt() implements Command {}

    /**
     * Giving a {@code check} approves it. Without one, the model proposes a check for {@code text}.
     *
     * @param awaitsTask whether a message is about to follow, so that the goal need not start a turn
     */
    record SetGoal(String text, String check, boolean awaitsTask) implements Command {}

    /** Restarts, pauses or clears the goal. */
    record ChangeGoal(Goal.Status status) implements Command {}

    /** Merges the session's task into its checkout. Like {@link Drop}, it shows what would change and asks first. */
    record Land(boolean commits) implements Command {}

    record Drop() implements Command {}

    record Rename(String title) implements Command {}

    /** Hands the queued messages back. */
    record TakeBack() implements Command {}

    /** Also switches yes-to-all off. */
    record SetMode(Mode mode) implements Command {}

    /**
     * Takes effect between turns.
     *
     * @param name "ID", "BACKEND:ID" or "BACKEND"; "" for the present model
     * @param save whether later runs of wick start with it too
     */
    record SelectModel(String name, boolean save) implements Command {
        public SelectModel(String name) {
            this(name, false);
        }
    }

    /** Takes effect between turns. {@code effort} is one of {@link #WORDS}. */
    record SetEffort(String effort) implements Command {
        /** Leaves the effort to the model. */
        public static final String DEFAULT = "default";

        public static final List<String> WORDS =
                List.of(DEFAULT, "off", "minimal", "low", "medium", "high", "xhigh", "max");
    }

    /** Asks a side question at once, even during a turn. {@link Interrupt} gives it up. */
    record AskAside(String question) implements Command {}

    /** {@code focus} tells the summarizer what matters most, and may be "". */
    record Compact(String focus) implements Command {}

    record SetPlanning(boolean on) implements Command {}

    /** Adds a folder to the workspace for the rest of the session. With "", it lists the folders. */
    record AddFolder(String path) implements Command {}

    /** Like {@link Redo} and {@link Rewind}, it shows what would change and asks first. */
    record Undo() implements Command {}

    record Redo() implements Command {}

    /** Like {@link Undo}, for one file or folder. */
    record UndoPath(String path) implements Command {}

    /**
     * Ends a review of {@link Report.Unreviewed}. It asks before it takes anything back.
     *
     * @param unfinished the files with hunks that were neither kept nor rejected
     * @param comments handed back as the draft once that question has been answered
     */
    record Review(long upTo, List<RejectedChange> rejected, List<String> unfinished, String comments)
            implements Command {}

    /** Goes back to just before the user's message numbered {@code seq}. */
    record Rewind(long seq, boolean conversation, boolean files) implements Command {}

    /** Takes a remembered rule, or its number in the report. */
    record RemoveRule(String rule) implements Command {}

    /** With 0, all of them. */
    record CancelReminder(int number) implements Command {}

    record Forget(String memoryKey) implements Command {}

    /** Starts an MCP server again. */
    record RestartServer(String name) implements Command {}

    /** Signs the user in to an MCP server, or with {@code out} signs them out. It runs between turns. */
    record SignIn(String server, boolean out) implements Command {}

    /** Tells every screen something. It is logged, and never sent to the model. */
    record Notify(Event.Noticed notice) implements Command {}

    /** What the user is writing, kept for whichever screen joins next. It is not logged. */
    record KeepDraft(String text) implements Command {}

    /** Switches the session's mirror on or off. {@code app} is a chat app's name as people write it. */
    record Mirror(String app, boolean on) implements Command {}

    /** A message is likely soon: load what a request needs. */
    record WarmUp() implements Command {}
}
