package dev.wick.protocol;

import java.util.List;

/** All that a front end knows of a session. */
public interface Port extends AutoCloseable {
    /** What a front end can ask to be told about. */
    enum Topic {
        COST,
        CONTEXT,
        LAST_EXCHANGE,
        MEMORY,
        PERMISSIONS,
        AUDIT,
        PROCESSES,
        /** The text is that of a diff {@link Preview}. */
        DIFF
    }

    String sessionId();

    /** The number of the last event from before the session was opened; 0 for a new one. */
    long resumedAt();

    /** Plain text for the user. */
    String report(Topic topic);

    /** Names that {@link Command.SelectModel} would take. */
    List<String> suggestedModels();

    List<PromptCommand> promptCommands();

    Feed feed();

    /** Returns at once. */
    void send(Command command);

    /** Interrupts what is running and closes the log. */
    @Override
    void close();
}
