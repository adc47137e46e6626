package dev.wick.protocol;

/** The reply to a {@link Question}; {@code reason} is passed to the model with a refusal and may be "". */
public record Answer(Choice choice, String reason) {
    public enum Choice {
        YES,
        NO,
        ABORT,
        ALL
    }

    public static Answer of(Choice choice) {
        return new Answer(choice, "");
    }
}
