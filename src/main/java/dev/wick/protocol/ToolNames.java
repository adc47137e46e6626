package dev.wick.protocol;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import java.util.List;

/** The names that other agents give to wick's tools, from {@code tool-names.json}. */
public final class ToolNames {
    private static final Json TABLE = Resources.json("tool-names.json");

    private ToolNames() {}

    /** The other names of one of wick's tools, the most usual first. */
    public static List<String> aliasesOf(String tool) {
        return TABLE.get("tools").get(tool).get("names").items(Json::text);
    }

    /** The tool that an alias means. Any other name is returned as it is. */
    public static String toolCalled(String name) {
        for (String tool : TABLE.get("tools").fields().keySet()) {
            if (aliasesOf(tool).stream().anyMatch(name::equalsIgnoreCase)) {
                return tool;
            }
        }
        return name;
    }

    /** What a permission rule with this name, in lower case, is about: a kind of access, or a tool. */
    public static String subjectOfRule(String name) {
        return TABLE.get("rules").get(name).text(toolCalled(name));
    }

    /** "run", "read" or "write" for a command or file tool. Any other name is returned as it is. */
    public static String accessOf(String tool) {
        return TABLE.get("tools").get(tool).get("access").text(tool);
    }
}
