package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Phrase;
import dev.wick.protocol.Event;
import dev.wick.protocol.Goal;
import dev.wick.protocol.SessionState;
import dev.wick.text.Figures;
import java.util.List;

/** A session's state in the words of the chat. */
final class StatusText {
    private StatusText() {}

    static Phrase model(Event.ModelSelected selected) {
        return selected.model().isEmpty()
                ? phrase("the server's first model")
                : Phrase.plain(selected.backend() + ":" + selected.model());
    }

    static Phrase mode(Event.ModeChanged mode) {
        return Phrase.join(
                "\n",
                List.of(
                        phrase(
                                "Mode: {0} ({1})",
                                mode.mode().label(), mode.mode().meaning()),
                        mode.planning() ? phrase("Plan mode is on.") : Phrase.NONE,
                        mode.yesToAll() ? phrase("Yes-to-all is on. /ask ends it.") : Phrase.NONE));
    }

    static Phrase all(SessionState state, Catalogue language) {
        String effort = state.model().effort();
        Phrase model = effort.isEmpty()
                ? phrase("Model: {0}", model(state.model()))
                : phrase("Model: {0}, effort {1}", model(state.model()), effort);
        String tokens = Figures.tokens(state.usage().tokens());
        Phrase used = Figures.cost(state.usage(), language)
                .map(cost -> phrase("Used: {0} tokens, {1}", tokens, cost))
                .orElse(phrase("Used: {0} tokens, at an unknown price", tokens));
        return Phrase.join(
                "\n",
                List.of(
                        model,
                        mode(state.mode()),
                        state.goal().status() == Goal.Status.CLEARED
                                ? Phrase.NONE
                                : state.goal().describe(),
                        used));
    }
}
