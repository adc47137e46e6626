package dev.wick.protocol;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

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

    /** A rule about an argument of another agent's tool, such as Bash(run_in_background:true), in wick's terms. Any other stays as it is. */
    public static String ruleMeantBy(String rule) {
        String meant = rule;
        if (rule.contains(":")) {
            for (Map.Entry<String, Json> form :
                    TABLE.get("argumentRules").fields().entrySet()) {
                meant = meant.replaceFirst(form.getKey(), form.getValue().text());
            }
        }
        return meant;
    }

    /** "run", "read" or "write" for a command or file tool. Any other name is returned as it is. */
    public static String accessOf(String tool) {
        return TABLE.get("tools").get(tool).get("access").text(tool);
    }

    /** Whether a model that calls {@code name}, which no tool has, means {@code tool}. */
    public static boolean isMeantBy(String tool, String name) {
        String wanted = plain(name.strip().replaceFirst("^(functions|tools|default_api)[.:]", ""));
        List<String> names =
                new ArrayList<>(TABLE.get("tools").get(tool).get("called").items(Json::text));
        names.add(tool);
        for (String alias : aliasesOf(tool)) {
            if (toolCalled(alias).equals(tool)) {
                names.add(alias);
            }
        }
        return names.stream().anyMatch(each -> plain(each).equals(wanted));
    }

    /** The tools whose work this one does, as apply_patch does that of edit_file. */
    public static List<String> doneBy(String tool) {
        return TABLE.get("tools").get(tool).get("does").items(Json::text);
    }

    /** A name without case, hyphens and underscores. */
    public static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
    }

    public static boolean isOffered(String tool, String model) {
        return model.matches(TABLE.get("tools").get(tool).get("models").text("(?s).*"));
    }
}
