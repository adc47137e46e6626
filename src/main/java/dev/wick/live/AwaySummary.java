package dev.wick.live;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.Port;
import dev.wick.text.Figures;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A few lines on what a session has done since the user last acted, computed from its log. */
final class AwaySummary {
    private static final int FILES_NAMED = 5;
    private static final long MINUTE_MILLIS = 60_000;

    private final Set<String> files = new LinkedHashSet<>();
    private long since;
    private int calls;
    private int unsuccessful;
    private int replies;
    private Phrase ending = Phrase.NONE;

    private AwaySummary() {}

    /** Tells of the events after {@code seq}; it is empty if there is nothing to tell. */
    static Phrase of(Feed feed, long seq, Port.State state, long now) {
        AwaySummary summary = new AwaySummary();
        feed.forEachAfter(seq, summary::accept);
        return summary.text(state, now);
    }

    private void accept(Entry entry) {
        since = since == 0 ? entry.time() : since;
        if (entry.event() instanceof Event.ToolFinished finished) {
            calls++;
            unsuccessful += finished.status() == Event.ToolFinished.Status.DONE ? 0 : 1;
        } else if (entry.event() instanceof Event.FilesChanged changed) {
            changed.changes().forEach(change -> files.add(change.path()));
        } else if (entry.event() instanceof Event.Replied replied) {
            replies += entry.isMain() && !replied.message().text().isBlank() ? 1 : 0;
        } else if (entry.event() instanceof Event.TurnEnded ended) {
            ending = switch (ended.outcome()) {
                case DONE -> phrase("The turn finished.");
                case FAILED -> phrase("The turn failed.");
                case LIMIT -> phrase("The turn reached a limit.");
                case INTERRUPTED -> phrase("The turn was interrupted.");
            };
        }
    }

    private Phrase text(Port.State state, long now) {
        Phrase present = switch (state) {
            case WAITING -> phrase("It stopped at a question.");
            case WORKING -> phrase("It is still working.");
            case IDLE -> ending;
        };
        Phrase deeds = Phrase.clauses(deeds());
        if (deeds.isEmpty()) {
            return present;
        }
        if (now - since < MINUTE_MILLIS) {
            return Phrase.sentences(phrase("While you were away: {0}.", deeds), present);
        }
        return Phrase.sentences(
                phrase("While you were away (since {0}): {1}.", Figures.age(now - since), deeds), present);
    }

    private List<Phrase> deeds() {
        List<Phrase> deeds = new ArrayList<>();
        if (unsuccessful > 0) {
            deeds.add(Phrase.count(
                    calls, "{0} call ({1} failed or refused)", "{0} calls ({1} failed or refused)", unsuccessful));
        } else if (calls > 0) {
            deeds.add(Phrase.count(calls, "{0} call", "{0} calls"));
        }
        if (replies > 0) {
            deeds.add(Phrase.count(replies, "{0} reply", "{0} replies"));
        }
        Phrase named = Phrase.list(files.stream().limit(FILES_NAMED).toList());
        if (files.size() > FILES_NAMED) {
            deeds.add(phrase("changes to {0} and {1} more", named, files.size() - FILES_NAMED));
        } else if (!files.isEmpty()) {
            deeds.add(phrase("changes to {0}", named));
        }
        return deeds;
    }
}
