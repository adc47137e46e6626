package dev.wick.worktree;

import dev.wick.base.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The files that {@code worktree.setup} has changed, such as a lock file. One stays out of the task's work until the task changes it too.
 *
 * @param versions by path, git's mode and id of what the set-up left there
 */
record SetUpChanges(Json versions) {
    SetUpChanges plus(List<Git.Change> changes) {
        Map<String, Json> all = new LinkedHashMap<>(versions.fields());
        changes.forEach(change -> all.put(change.path(), Json.of(versionOf(change))));
        return new SetUpChanges(Json.ofFields(all));
    }

    /** Those in the tree {@code files} that are still as the set-up left them, and whose place no work of the task's needs. */
    List<String> pathsIn(Git git, String base, String files) throws IOException {
        if (versions.fields().isEmpty()) {
            return List.of();
        }
        List<String> paths = new ArrayList<>();
        List<Path> work = new ArrayList<>();
        for (Git.Change change : git.changes(base, files, false)) {
            if (versionOf(change).equals(versions.get(change.path()).text())) {
                paths.add(change.path());
            } else {
                work.add(Path.of(change.path()));
            }
        }
        paths.removeIf(name -> work.stream()
                .anyMatch(path -> path.startsWith(name) || Path.of(name).startsWith(path)));
        return paths;
    }

    /** Those that it has cloned. git sees no change to their files. */
    List<String> repositories() {
        return versions.fields().keySet().stream()
                .filter(path -> versions.get(path).text().startsWith("160000 "))
                .toList();
    }

    private static String versionOf(Git.Change change) {
        return change.newMode() + " " + change.newId();
    }
}
