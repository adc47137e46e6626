package dev.wick.config;

import dev.wick.protocol.Event;
import java.util.Optional;

/** What --think and --think-budget asked for, in both forms, so that each model can be given the one it takes. */
public record Thinking(Effort effort, long budget) {
    public static Thinking of(Effort effort) {
        return new Thinking(effort, effort.tokens());
    }

    public boolean isOff() {
        return effort == Effort.OFF;
    }

    /** As a log has it. Empty if the effort was left to the model. */
    public static Optional<Thinking> of(Event.ModelSelected selected) {
        long budget = selected.thinkingBudget();
        return Effort.named(selected.effort()).map(effort -> budget > 0 ? new Thinking(effort, budget) : of(effort));
    }

    /** The budget, or 0 if it follows from the effort. */
    public long ownBudget() {
        return budget == effort.tokens() ? 0 : budget;
    }
}
