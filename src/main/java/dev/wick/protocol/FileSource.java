package dev.wick.protocol;

/**
 * Something that a command's files may have been made from, and what the command did to it.
 *
 * @param path relative inside the workspace and absolute outside it; "" if it is not known
 * @param stamp tells later whether it is still as it was before the command
 * @param size in bytes, or -1 for a folder
 * @param movedTo "" unless it was moved
 */
public record FileSource(String path, Fate fate, String stamp, long size, String movedTo) {
    public enum Fate {
        /** The command named it. Its stamp tells whether it has changed since. */
        KEPT,
        /** It changed, and the command did not name it. */
        CHANGED,
        GONE,
        MOVED,
        /** An entry of git's stash was taken off it. Only logs of version 0.2.0 have this. */
        POPPED,
        /** The path is a .git, and the stamp lists the entries that its stash had. */
        STASH
    }
}
