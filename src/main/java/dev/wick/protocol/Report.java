package dev.wick.protocol;

import dev.wick.base.Phrase;
import java.util.List;

/** The data behind /cost, /context and the other commands that look at a session. Front ends put it into words. */
public sealed interface Report {
    Report NONE = new Text(Phrase.NONE);

    /** What a front end can ask for. */
    enum Topic {
        COST,
        CONTEXT,
        LAST_EXCHANGE,
        MEMORY,
        PERMISSIONS,
        AUDIT,
        PROCESSES,
        MCP,
        DIFF,
        REVIEW,
        REMINDERS,
        MODELS
    }

    /** Plain words, such as why there is no data. */
    record Text(Phrase text) implements Report {}

    /** {@code knownDollars} is the part of the cost that is known, even if the total is not. */
    record Cost(Usage usage, double knownDollars) implements Report {}

    /** {@code used} is the server's count where there is one. The shares are estimates.
     *
     * @param next what the prompt of the next request will use and cost
     */
    record Context(long window, long ceiling, long used, Usage next, List<Share> shares, String systemPrompt)
            implements Report {}

    /** {@code tool} is "" unless these are the results of one. */
    record Share(Content content, String tool, long tokens) {}

    enum Content {
        SYSTEM_PROMPT,
        TOOL_DEFINITIONS,
        SUMMARY,
        MESSAGES,
        REPLIES,
        THINKING,
        RESULTS
    }

    /** The last request and its reply as they crossed the wire; "" if there has been none. */
    record Exchange(String text) implements Report {}

    /** {@code notes} are as the model gets them. {@code file} is "" if memory is off. */
    record Memory(String notes, String file) implements Report {}

    record Permissions(List<String> remembered, List<String> deny, List<String> ask, List<String> allow)
            implements Report {}

    record Audit(List<Decision> decisions) implements Report {}

    /**
     * A call, or a question that belongs to none, and how it was decided.
     *
     * @param tool "" for a question, whose title is the subject
     * @param approvedBy empty unless it ran
     * @param whyNotRun empty unless it ended without running
     */
    record Decision(
            long time,
            String agent,
            String tool,
            Phrase subject,
            Phrase approvedBy,
            Phrase whyNotRun,
            List<Answer> answers) {}

    record Reminders(List<Reminder> reminders) implements Report {}

    /**
     * The models that a session can switch to.
     *
     * @param names what {@link Command.SelectModel} would take, starting with the present model
     * @param failure why the present model's server gave no list, or empty
     */
    record Models(List<String> names, Phrase failure) implements Report {}

    record Processes(List<Background> processes) implements Report {}

    record Background(String name, Phrase state, String command, String output) {}

    record Servers(List<Server> servers) implements Report {}

    /** {@code failure} is empty unless it has failed, and {@code revision} is "" until it is ready. */
    record Server(String name, Phrase failure, String revision, int tools, int prompts, String log) {}

    record Changes(Preview.Diff diff) implements Report {}

    /** The changes up to the event numbered {@code upTo}. The warnings name those that cannot be taken back. */
    record Unreviewed(long upTo, Preview.Diff diff) implements Report {}
}
