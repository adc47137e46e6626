package dev.wick.front.headless;

import dev.wick.base.Json;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.FileDelta;
import dev.wick.protocol.Question;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a run was refused and which files it changed, with those of its sub-agents, for the JSON result. */
final class WorkSummary {
    /** The name and subject of each call that has not ended. */
    private final Map<Question.Call, Json> running = new HashMap<>();

    private final List<Json> refused = new ArrayList<>();
    private final Map<String, String> firstVersions = new HashMap<>();
    private final Map<String, String> lastVersions = new TreeMap<>();

    void accept(Entry entry) {
        if (entry.event() instanceof Event.ToolCalled called) {
            running.put(
                    new Question.Call(entry.agent(), called.callId()),
                    Json.object("tool", called.name(), "subject", called.subject()));
        } else if (entry.event() instanceof Event.ToolFinished finished) {
            Json call = running.remove(
                    new Question.Call(entry.agent(), finished.result().callId()));
            if (call != null && finished.status() == Event.ToolFinished.Status.REFUSED) {
                refused.add(call.with("reason", finished.result().text()));
            }
        } else if (entry.event() instanceof Event.FilesChanged changed) {
            for (FileDelta change : changed.changes()) {
                firstVersions.putIfAbsent(change.path(), asFile(change.before()));
                lastVersions.put(change.path(), asFile(change.after()));
            }
        }
    }

    List<Json> refused() {
        return refused;
    }

    /** A file that is now as it was at the start is left out. */
    List<String> filesChanged() {
        return lastVersions.entrySet().stream()
                .filter(last -> !last.getValue().equals(firstVersions.get(last.getKey())))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** A folder counts as no file. */
    private static String asFile(String version) {
        return version.equals("folder") ? "" : version;
    }
}
