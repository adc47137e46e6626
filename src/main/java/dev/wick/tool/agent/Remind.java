package dev.wick.tool.agent;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.util.ArrayList;
import java.util.List;

/** Lets the model start a turn later. */
public record Remind(Schedule schedule) implements Tool {
    private static final long MIN_REPEAT_SECONDS = 60;
    private static final long MAX_SECONDS = 30 * 86_400;
    private static final int MAX_CHARS = 2000;

    /** The session's reminders. */
    public interface Schedule {
        void add(long seconds, boolean repeats, String text) throws ToolException;

        /** Returns whether there was one with this text. */
        boolean cancel(String text);

        /** Whether a reminder started the present turn. */
        boolean isReminding();
    }

    @Override
    public ToolSpec spec() {
        return new Schema()
                .required("seconds", "integer", "0 cancels the reminder with this text")
                .required("text", "string", "What you are to do then")
                .optional("repeat", "boolean", "")
                .describing("remind", "Start a turn later, once or repeatedly. Use it instead of sleeping.");
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException {
        String text = arguments.text("text").strip();
        long seconds = arguments.count("seconds", -1);
        boolean repeats = arguments.flag("repeat");
        if (text.isEmpty() || text.length() > MAX_CHARS) {
            throw arguments.wrong("text", "1 to " + MAX_CHARS + " characters");
        }
        if (seconds == 0) {
            return new Prepared(
                    "cancel: " + text, List.of(), Preview.text(phrase("Cancel the reminder: {0}", text)), context -> {
                        if (!schedule.cancel(text)) {
                            throw new ToolException(
                                    "No reminder has exactly this text. To set one, give seconds above 0.");
                        }
                        return Output.done("The reminder is cancelled.", phrase("cancelled"));
                    });
        }
        if (seconds < (repeats ? MIN_REPEAT_SECONDS : 1) || seconds > MAX_SECONDS) {
            throw arguments.wrong(
                    "seconds", "from 1 to " + MAX_SECONDS + ", and at least " + MIN_REPEAT_SECONDS + " with repeat");
        }
        String when = (repeats ? "every " : "in ") + seconds + " s";
        Phrase plan = repeats
                ? phrase("Start a turn every {0} s:\n{1}", seconds, text)
                : phrase("Start a turn in {0} s:\n{1}", seconds, text);
        List<Effect> effects = new ArrayList<>();
        if (repeats) {
            effects.add(new Effect(
                    Effect.Kind.REPEAT, phrase("it starts a turn every {0} s, and each one costs tokens", seconds)));
        } else if (schedule.isReminding()) {
            effects.add(new Effect(
                    Effect.Kind.REPEAT, phrase("a reminder sets another one, so turns could go on by themselves")));
        }
        return new Prepared(when + ": " + text, effects, Preview.text(plan), context -> {
            schedule.add(seconds, repeats, text);
            return Output.done("The reminder is set, and comes " + when + ". Do not wait for it.", phrase("scheduled"));
        });
    }
}
