package dev.wick.front.headless;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Phrase;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.text.Figures;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.io.PrintStream;
import java.util.List;

/** Tells on stderr what is happening. When {@code quiet}, only what went wrong. */
public final class Progress {
    private static final int SUBJECT_CELLS = 100;

    private final PrintStream err;
    private final boolean quiet;

    public Progress(PrintStream err, boolean quiet) {
        this.err = err;
        this.quiet = quiet;
    }

    void show(Entry entry) {
        Event event = entry.event();
        String who = entry.isMain() ? "" : "  " + entry.agent() + ": ";
        if (event instanceof Event.ToolCalled called) {
            note(Line.of(who + "> " + called.name() + " " + Sanitizer.escaped(called.subject()), Role.TEXT)
                    .truncated(SUBJECT_CELLS)
                    .text());
        } else if (event instanceof Event.ToolFinished finished) {
            note((who.isEmpty() ? "  " : who)
                    + tr(Phrase.list(List.of(
                            finished.brief(),
                            finished.millis() > 0 ? Figures.duration(finished.millis()) : Phrase.NONE))));
        } else if (event instanceof Event.Noticed notice) {
            note(who + tr(notice.text()));
        } else if (event instanceof Event.TurnChecked checked) {
            note(tr(checked.result().text()));
        } else if (event instanceof Event.ContextAdded added && added.source() == Event.ContextAdded.Source.PROCESS) {
            note(tr(added.label()));
        } else if (event instanceof Event.ContextAdded added && added.source() == Event.ContextAdded.Source.SHELL) {
            note(added.text());
        } else if (event instanceof Event.TurnEnded ended && !ended.message().isEmpty()) {
            if (ended.outcome() == Event.TurnEnded.Outcome.DONE) {
                note(tr(ended.message()));
            } else {
                always(tr(ended.message()));
            }
        }
    }

    void always(String text) {
        err.println("wick: " + Sanitizer.clean(text));
    }

    public void note(String text) {
        if (!quiet) {
            err.println(Sanitizer.clean(text));
        }
    }
}
