package dev.wick.protocol;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import java.util.List;

/** All that a front end knows of a session. */
public interface Port extends AutoCloseable {

    /** What the session is doing. {@code WAITING} is for an answer. */
    enum State {
        IDLE,
        WORKING,
        WAITING
    }

    /** What a screen starts with: the draft that the last one left, and what has happened since. Either may be empty. */
    record Arrival(String draft, Phrase account) {}

    String sessionId();

    /** The number of the last event from before the session was opened; 0 for a new one. */
    long resumedAt();

    /** It may take a while, so no screen's thread should call it. If it is cancelled, it is {@link Report#NONE}. */
    Report report(Report.Topic topic, Cancellation cancellation);

    List<PromptCommand> promptCommands();

    State state();

    /** Whether the session has been closed, perhaps from elsewhere. Its feed's revision changes when it is. */
    boolean hasEnded();

    default Arrival arrival() {
        return new Arrival("", Phrase.NONE);
    }

    /** Whether the session's process does not answer at the moment. Commands wait for it, and the rest is as it last was. */
    default boolean isStalled() {
        return false;
    }

    /** Whether another screen or a mirror depends on this process to run the session. */
    default boolean isShared() {
        return false;
    }

    /** Whether a reminder will start a turn later. */
    default boolean hasReminders() {
        return false;
    }

    Feed feed();

    /** Returns at once. */
    void send(Command command);

    /** Leaves the session to go on with what is running or waiting, if it can. */
    default void detach() {
        close();
    }

    /** Interrupts what is running and closes the log, unless another screen is watching. */
    @Override
    void close();
}
