package dev.wick.protocol;

/** An event in its place in the log: {@code seq} rises from 1, and {@code time} is in epoch milliseconds. */
public record Entry(long seq, long time, String agent, Event event) {
    public static final String MAIN_AGENT = "main";

    /** False for a sub-agent's event, which is no part of the user's conversation. */
    public boolean isMain() {
        return agent.equals(MAIN_AGENT);
    }
}
