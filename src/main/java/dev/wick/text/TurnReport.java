package dev.wick.text;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Phrase;
import dev.wick.protocol.Event;
import dev.wick.protocol.SessionState;
import java.util.List;

/** The report that ends a turn, as plain text, for the front ends that have no colours. */
public final class TurnReport {
    private TurnReport() {}

    /** Of the latest turn, once it has ended. It is empty if that turn neither changed a file nor ran a check. */
    public static Phrase of(SessionState state, Catalogue language) {
        Phrase totals =
                state.changes().map(changes -> totals(changes, state, language)).orElse(Phrase.NONE);
        return Phrase.join("\n", List.of(totals, state.checkText()));
    }

    private static Phrase totals(Event.ChangesCounted changes, SessionState state, Catalogue language) {
        String lines = DiffLines.counts(changes.added(), changes.removed()).text();
        return Phrase.join(
                " · ",
                List.of(
                        Phrase.join(" ", List.of(Phrase.count(changes.files(), "{0} file", "{0} files"), lines)),
                        changes.others() == 0 ? Phrase.NONE : phrase("{0} more changed meanwhile", changes.others()),
                        Figures.seconds(state.turnMillis()),
                        Figures.cost(state.turnUsage(), language).orElse("")));
    }
}
