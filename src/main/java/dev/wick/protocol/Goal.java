package dev.wick.protocol;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;

/**
 * A task that is done only when a command passes.
 *
 * @param text what the user asked for, or "" if they gave only the command
 * @param check the command, or "" until the user has approved one
 */
public record Goal(String text, String check, Status status) {
    public static final Goal NONE = new Goal("", "", Status.CLEARED);

    public enum Status {
        ACTIVE,
        PAUSED,
        MET,
        CLEARED
    }

    public boolean isActive() {
        return status == Status.ACTIVE;
    }

    public Goal with(Status changed) {
        return new Goal(text, check, changed);
    }

    public Phrase describe() {
        String what = check.isEmpty() ? text : check;
        return switch (status) {
            case ACTIVE ->
                check.isEmpty()
                        ? phrase("The goal is set, and the model will propose a check: {0}", what)
                        : phrase("wick goes on until this passes: {0}", what);
            case PAUSED ->
                phrase("The goal is paused: {0}\n/goal resume goes on with it, and /goal clear ends it.", what);
            case MET -> phrase("The goal is met.");
            case CLEARED -> phrase("There is no goal. Set one with /goal TEXT or /until COMMAND.");
        };
    }
}
