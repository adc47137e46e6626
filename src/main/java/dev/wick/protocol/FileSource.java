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
        KEPT,
        CHANGED,
        GONE,
        MOVED,
        /** An entry of git's stash was taken off it. The stamp is when it was made, in seconds. */
        POPPED
    }
}
