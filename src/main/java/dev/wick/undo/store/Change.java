package dev.wick.undo.store;

import dev.wick.protocol.FileDelta;
import java.util.List;

/** One path's change, as undo works with it. The log holds it as a {@link FileDelta}. */
public record Change(String path, Version before, Version after) {
    static List<Change> of(List<FileDelta> deltas) {
        return deltas.stream()
                .map(delta -> new Change(
                        delta.path(),
                        Version.parse(delta.before(), delta.beforeMode()),
                        Version.parse(delta.after(), delta.afterMode())))
                .toList();
    }

    public static List<FileDelta> toDeltas(List<Change> changes) {
        return changes.stream()
                .map(change -> new FileDelta(
                        change.path,
                        change.before.text(),
                        change.after.text(),
                        change.before.folderMode(),
                        change.after.folderMode()))
                .toList();
    }

    /** Whether {@code path} is {@code top} or lies in it. Everything lies in "". */
    public static boolean isWithin(String path, String top) {
        return top.isEmpty()
                || (path.startsWith(top) && (path.length() == top.length() || path.charAt(top.length()) == '/'));
    }

    /** "" for a path at the top of the workspace. */
    public static String parentOf(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    public static String nameOf(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    public Change opposite() {
        return new Change(path, /* before= */ after, /* after= */ before);
    }

    public boolean isEmpty() {
        return before.equals(after);
    }

    /** Whether it leaves content that was not at this path before. */
    public boolean writesFile() {
        return after.isFile() && !after.content().equals(before.content());
    }
}
