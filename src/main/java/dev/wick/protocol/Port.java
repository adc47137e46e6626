package dev.wick.protocol;

/** All that a front end knows of a session. */
public interface Port extends AutoCloseable {
    String sessionId();

    Feed feed();

    /** Returns at once. */
    void send(Command command);

    /** Interrupts what is running and closes the log. */
    @Override void close();
}
