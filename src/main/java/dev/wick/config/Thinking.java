package dev.wick.config;

/** What --think and --think-budget asked for, in both forms, so that each model can be given the one it takes. */
public record Thinking(Effort effort, long budget) {
    public static Thinking of(Effort effort) {
        return new Thinking(effort, effort.tokens());
    }

    public boolean isOff() {
        return effort == Effort.OFF;
    }
}
