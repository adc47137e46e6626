package dev.wick.session;

import dev.wick.protocol.Event;
import dev.wick.protocol.FileDelta;
import dev.wick.protocol.FileSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The files that a session has surely created, and what it last left in each. */
final class CreatedFiles {
    private static final String DELETED = "deleted";

    private final Map<String, String> created = new HashMap<>();

    /** As a {@link FileDelta} has it, or "". */
    String versionOf(String path) {
        return created.getOrDefault(path, "");
    }

    /** A file that existed before is never counted as created, even if it is deleted and written again. */
    void accept(Event.FilesChanged changed) {
        // What a command has moved into a file is somebody else's work.
        boolean tookUnstored = changed.details().sources().stream()
                .anyMatch(source -> source.fate() == FileSource.Fate.GONE || source.fate() == FileSource.Fate.MOVED);
        Set<String> taken = changed.changes().stream()
                .filter(change ->
                        !change.fileBefore().isEmpty() && !change.before().equals(created.get(change.path())))
                .map(FileDelta::before)
                .collect(Collectors.toSet());
        for (FileDelta change : changed.changes()) {
            String known = created.get(change.path());
            boolean isOwn =
                    changed.details().exact() || changed.details().named().contains(change.path());
            boolean isFresh = change.before().isEmpty()
                    && (known == null || known.equals(DELETED))
                    && changed.cause() == Event.FilesChanged.Cause.CALL;
            boolean goesOn = !change.before().isEmpty() && change.before().equals(known);
            if (isOwn && (isFresh || goesOn) && !tookUnstored && !taken.contains(change.after())) {
                created.put(change.path(), change.after().isEmpty() ? DELETED : change.after());
            } else {
                created.put(change.path(), "");
            }
        }
    }
}
