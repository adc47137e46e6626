package dev.wick.front.telegram;

import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Usage;
import dev.wick.text.Figures;
import java.util.Optional;

/** What /status tells, computed from the log. */
final class SessionFacts {
    private String model = "";
    private Event.ModeChanged mode = new Event.ModeChanged(Mode.ASK, false, false);
    private Usage usage = Usage.NONE;
    private long turnStart;
    private boolean inTurn;
    private boolean hasStarted;

    /** Returns a change that is worth telling. How a session starts out is none. */
    Optional<String> accept(Entry entry) {
        Event event = entry.event();
        if (event instanceof Event.Replied replied) {
            usage = usage.plus(replied.usage());
        } else if (event instanceof Event.Compacted compacted) {
            usage = usage.plus(compacted.usage());
        } else if (!entry.isMain()) {
            return Optional.empty();
        } else if (event instanceof Event.TurnStarted || event instanceof Event.TurnEnded) {
            inTurn = event instanceof Event.TurnStarted;
            turnStart = inTurn ? entry.time() : turnStart;
        } else if (event instanceof Event.ModelSelected selected) {
            String before = model;
            model = selected.model().isEmpty() ? "" : selected.backend() + ":" + selected.model();
            return Optional.of("Model: " + model()).filter(news -> !before.isEmpty() && !before.equals(model));
        } else if (event instanceof Event.ModeChanged changed) {
            boolean isNews = hasStarted && !changed.equals(mode);
            hasStarted = true;
            mode = changed;
            return Optional.of(describeMode()).filter(news -> isNews);
        }
        return Optional.empty();
    }

    String model() {
        return model.isEmpty() ? "the server's first" : model;
    }

    Event.ModeChanged mode() {
        return mode;
    }

    boolean inTurn() {
        return inTurn;
    }

    /** When the latest turn began, in epoch milliseconds. */
    long turnStart() {
        return turnStart;
    }

    String describeMode() {
        return "Mode: " + mode.mode().label() + " (" + mode.mode().meaning() + ")"
                + (mode.planning() ? ", planning" : "")
                + (mode.yesToAll() ? ". Yes-to-all is on; /ask ends it." : "");
    }

    String describe() {
        Double dollars = usage.dollars();
        return "Model: " + model() + "\n" + describeMode() + "\nUsed: " + Figures.tokens(usage.tokens()) + " tokens"
                + (dollars == null ? "" : ", " + Figures.dollars(dollars));
    }
}
