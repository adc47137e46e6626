package dev.wick.front.telegram;

import dev.wick.protocol.Event;
import dev.wick.protocol.SessionState;
import dev.wick.text.Figures;

/** A session's state in the words of the chat. */
final class StatusText {
    private StatusText() {}

    static String model(Event.ModelSelected selected) {
        return selected.model().isEmpty() ? "the server's first" : selected.backend() + ":" + selected.model();
    }

    static String mode(Event.ModeChanged mode) {
        return "Mode: " + mode.mode().label() + " (" + mode.mode().meaning().todo() + ")"
                + (mode.planning() ? ", planning" : "")
                + (mode.yesToAll() ? ". Yes-to-all is on; /ask ends it." : "");
    }

    static String all(SessionState state) {
        Double dollars = state.usage().dollars();
        return "Model: " + model(state.model())
                + (state.model().effort().isEmpty()
                        ? ""
                        : ", effort " + state.model().effort()) + "\n" + mode(state.mode()) + "\nUsed: "
                + Figures.tokens(state.usage().tokens()) + " tokens"
                + (dollars == null ? "" : ", " + Figures.dollars(dollars));
    }
}
