package dev.wick.worktree;

import dev.wick.base.Json;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The files that {@code worktree.setup} has changed, such as a lock file. One stays out of the task's work until the task changes it too.
 *
 * @param ids by path, git's id of what the set-up left there
 */
record SetUpChanges(Json ids) {
    /** Adds what a set-up has changed from the tree {@code before} to {@code after}, apart from files that already held work. */
    SetUpChanges plus(Git git, Task.Work before, String after) throws IOException {
        Set<String> worked = git.changes(before.base(), before.work(), false).stream()
                .map(Git.Change::path)
                .collect(Collectors.toSet());
        Map<String, Json> all = new LinkedHashMap<>(ids.fields());
        for (Git.Change change : git.changes(before.files(), after, false)) {
            if (!worked.contains(change.path())) {
                all.put(change.path(), Json.of(change.newId()));
            }
        }
        return new SetUpChanges(Json.ofFields(all));
    }

    /** Those in the tree {@code files} that are still as the set-up left them. */
    List<String> pathsIn(Git git, String base, String files) throws IOException {
        if (ids.fields().isEmpty()) {
            return List.of();
        }
        return git.changes(base, files, false).stream()
                .filter(change -> change.newId().equals(ids.get(change.path()).text()))
                .map(Git.Change::path)
                .toList();
    }
}
