package dev.wick.live;

import static java.util.stream.Collectors.joining;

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
    private String ending = "";

    private AwaySummary() {}

    /** Tells of the events after {@code seq}; "" if there is nothing to tell. */
    static String of(Feed feed, long seq, Port.State state, long now) {
        AwaySummary account = new AwaySummary();
        feed.forEachAfter(seq, account::accept);
        return account.text(state, now);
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
                case DONE -> "The turn finished.";
                case FAILED -> "The turn failed.";
                case LIMIT -> "The turn reached a limit.";
                case INTERRUPTED -> "The turn was interrupted.";
            };
        }
    }

    private String text(Port.State state, long now) {
        List<String> deeds = new ArrayList<>();
        if (calls > 0) {
            deeds.add(calls
                    + (calls == 1 ? " call" : " calls")
                    + (unsuccessful > 0 ? " (" + unsuccessful + " failed or refused)" : ""));
        }
        if (replies > 0) {
            deeds.add(replies + (replies == 1 ? " reply" : " replies"));
        }
        if (!files.isEmpty()) {
            deeds.add("changes to " + files.stream().limit(FILES_NAMED).collect(joining(", "))
                    + (files.size() > FILES_NAMED ? " and " + (files.size() - FILES_NAMED) + " more" : ""));
        }
        String present = switch (state) {
            case WAITING -> "It stopped at a question.";
            case WORKING -> "It is still working.";
            case IDLE -> ending;
        };
        return deeds.isEmpty()
                ? present
                : ("While you were away"
                                + (now - since < MINUTE_MILLIS
                                        ? ""
                                        : " (since " + Figures.age(now - since).todo() + ")")
                                + ": " + String.join("; ", deeds) + ". " + present)
                        .strip();
    }
}
