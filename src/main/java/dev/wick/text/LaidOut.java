package dev.wick.text;

import java.util.List;

/** Text at one width. {@code stops} are the lines that are worth jumping to, such as the starts of hunks. */
public record LaidOut(List<Line> lines, List<Integer> stops) {}
