package dev.wick.agent;

import static java.util.stream.Collectors.joining;

import dev.wick.os.HeadAndTail;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Every call in a log, with who or what let it run. */
final class Audit {
    private static final int SUBJECT_BYTES = 300;

    private Audit() {}

    static String of(Feed feed) {
        Map<List<String>, String> calls = new LinkedHashMap<>();
        Map<List<String>, String> decisions = new HashMap<>();
        DateTimeFormatter clock =
                DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT).withZone(ZoneId.systemDefault());
        feed.forEachAfter(0, entry -> {
            if (entry.event() instanceof Event.ToolCalled called) {
                calls.put(
                        List.of(entry.agent(), called.callId()),
                        clock.format(Instant.ofEpochMilli(entry.time())) + " "
                                + (entry.isMain() ? "" : entry.agent() + ": ") + called.name() + " "
                                + HeadAndTail.cut(called.subject(), SUBJECT_BYTES)
                                        .replace("\n", " ↵ "));
            } else if (entry.event() instanceof Event.ToolStarted started) {
                decisions.put(List.of(entry.agent(), started.callId()), "approved by: " + started.approvedBy());
            } else if (entry.event() instanceof Event.ToolFinished finished) {
                decisions.putIfAbsent(
                        List.of(entry.agent(), finished.result().callId()), "did not run: " + finished.brief());
            }
        });
        return calls.isEmpty()
                ? "No tool has been called yet."
                : calls.entrySet().stream()
                        .map(call -> call.getValue() + "\n  " + decisions.getOrDefault(call.getKey(), "waiting"))
                        .collect(joining("\n"));
    }
}
