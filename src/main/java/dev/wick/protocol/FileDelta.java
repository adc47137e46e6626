package dev.wick.protocol;

/** One path's change. Each side names a stored version, or is "" where there was or is nothing. */
public record FileDelta(String path, String before, String after) {}
