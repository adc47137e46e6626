package dev.wick.front.tui;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.front.tui.term.Terminal;
import dev.wick.os.Environment;
import dev.wick.protocol.Event;

/** Calls the user back when a turn ends or a question waits. */
final class Alerts {
    private Alerts() {}

    static void on(Event event, Terminal terminal, Surroundings surroundings) {
        boolean finished =
                event instanceof Event.TurnEnded ended && ended.outcome() != Event.TurnEnded.Outcome.INTERRUPTED;
        if (!(finished || event instanceof Event.Asked)
                || !surroundings.settings().bell()) {
            return;
        }
        Environment environment = surroundings.environment();
        if (environment.has("SSH_CONNECTION") || environment.has("SSH_TTY")) {
            // Over SSH the window is often hidden, so the bell comes with a desktop notification.
            String folder = String.valueOf(surroundings.workspace().getFileName());
            terminal.notifyUser(finished ? tr("{0} has finished", folder) : tr("{0} is waiting for you", folder));
        } else {
            terminal.ring();
        }
    }
}
