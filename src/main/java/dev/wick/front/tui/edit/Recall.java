package dev.wick.front.tui.edit;

import static dev.wick.base.UserLanguage.tr;

import com.googlecode.lanterna.input.KeyStroke;
import dev.wick.front.tui.term.Keys;
import dev.wick.text.Line;
import dev.wick.text.Role;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Brings earlier messages into the draft, step by step or by search, without losing what was being written. */
public final class Recall {
    private final Draft draft;
    private final InputHistory history;
    /** How many entries back the draft is; 0 is the user's own text, which {@code unsent} keeps meanwhile. */
    private int stepsBack;

    private String unsent = "";
    private @Nullable String query;

    public Recall(Draft draft, InputHistory history) {
        this.draft = draft;
        this.history = history;
    }

    public void remember(String text) {
        history.add(text);
        stepsBack = 0;
    }

    /** Goes to an older entry, or to a newer one if {@code steps} is negative. */
    public void step(int steps) {
        int target = stepsBack + steps;
        if (target >= 0 && target <= history.entries().size()) {
            show(target);
        }
    }

    public boolean isSearching() {
        return query != null;
    }

    /** What to show above the draft during a search. */
    public Line searchLine() {
        String text = Objects.requireNonNullElse(query, "");
        return Line.of(tr("history:") + " ", Role.MUTED)
                .plus(text, Role.ACCENT)
                .plus(text.isEmpty() || matches(stepsBack, text) ? "" : "  " + tr("no match"), Role.WARNING);
    }

    /** Starts a search, or goes on to the next older match. */
    public void search() {
        if (query == null) {
            query = "";
        } else {
            find(stepsBack + 1);
        }
    }

    /** Takes a key during a search. Any that it does not use ends the search, and is left for the caller. */
    public boolean handle(KeyStroke key) {
        if (query == null || Keys.is(key, "ctrl+r")) {
            return false;
        }
        if (Keys.isText(key) || Keys.is(key, "backspace")) {
            if (Keys.isText(key)) {
                query += Keys.text(key);
            } else if (!query.isEmpty()) {
                query = query.substring(0, query.offsetByCodePoints(query.length(), -1));
            }
            find(1);
            return true;
        }
        query = null;
        boolean cancels = Keys.is(key, "esc", "ctrl+g", "ctrl+c");
        if (cancels) {
            show(0);
        }
        return cancels || Keys.is(key, "enter");
    }

    private void find(int from) {
        String wanted = Objects.requireNonNullElse(query, "");
        IntStream.rangeClosed(from, history.entries().size())
                .filter(back -> matches(back, wanted))
                .findFirst()
                .ifPresent(this::show);
    }

    private boolean matches(int back, String wanted) {
        return back > 0 && entry(back).toLowerCase(Locale.ROOT).contains(wanted.toLowerCase(Locale.ROOT));
    }

    private void show(int back) {
        unsent = stepsBack == 0 ? draft.text() : unsent;
        stepsBack = back;
        draft.set(back == 0 ? unsent : entry(back));
    }

    private String entry(int back) {
        return history.entries().get(history.entries().size() - back);
    }
}
