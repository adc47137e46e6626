package dev.wick.protocol;

/**
 * One path's change. Each side is "" where there was or is nothing, "folder", "link:TARGET", or "MODE:HASH" for a stored
 * file. A folder's mode stands apart, and is "" if it is not known. Modes are in octal.
 */
public record FileDelta(String path, String before, String after, String beforeMode, String afterMode) {
    /** Like {@link #before}, with a folder counted as nothing. */
    public String fileBefore() {
        return before.equals("folder") ? "" : before;
    }

    public String fileAfter() {
        return after.equals("folder") ? "" : after;
    }
}
