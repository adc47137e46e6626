package dev.wick.protocol;

/** One agent's text that is still streaming. It is no event: the event that completes the stream replaces it. */
public record Live(String agent, Kind kind, String text) {
    public enum Kind {
        REPLY,
        THINKING,
        /** The name of the tool whose arguments the model is writing. */
        CALL,
        /** The latest output of the running command. */
        OUTPUT
    }
}
