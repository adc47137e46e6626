package dev.wick.protocol;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import java.util.List;
import java.util.regex.Pattern;

/** What wick knows of the files that are written for Claude Code, from {@code claude-code.json}. */
public final class ClaudeCode {
    private static final Json TABLE = Resources.json("claude-code.json");

    private ClaudeCode() {}

    public static Json table(String name) {
        return TABLE.get(name);
    }

    /** A list of plain names is matched whole. Any other matcher is a regular expression for a part of the name. */
    public static boolean matches(String matcher, String name) {
        if (matcher.isEmpty() || matcher.equals("*")) {
            return true;
        }
        if (matcher.matches("[\\w|, -]+")) {
            return List.of(matcher.split("[|, ]+", -1)).contains(name);
        }
        return Pattern.compile(matcher).matcher(name).find();
    }
}
