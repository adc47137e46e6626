package dev.wick.protocol;

import dev.wick.base.Hunk;
import java.util.List;

/** What the user wants taken back of one file: these hunks of its review, or all of its change if there are none. */
public record RejectedChange(String path, List<Hunk> hunks) {}
