package dev.wick.undo.scan;

import java.nio.file.Path;
import java.util.Collection;

/** A command line, or "" for a tool that may change anything, and the real paths that it names. They need not exist. */
public record WatchedCommand(String line, Collection<Path> read, Collection<Path> mayChange) {}
