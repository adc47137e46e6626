package dev.wick.knowledge;

import dev.wick.base.Glob;
import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.protocol.ClaudeCode;
import dev.wick.protocol.ToolNames;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A kind of sub-agent.
 *
 * @param model as its file names it, or ""
 * @param mayChooseBackend false for a file of an untrusted project, which must not send the code elsewhere
 * @param permissionMode its row in the table of that name, or absent
 * @param tools patterns for the names of its tools; none stands for all
 * @param forbidden patterns for the tools that it never gets
 * @param brief added to its system prompt
 */
public record AgentRole(
        String name,
        String description,
        String model,
        boolean mayChooseBackend,
        boolean thinksHard,
        boolean readOnly,
        Json permissionMode,
        List<String> tools,
        List<String> forbidden,
        String brief) {
    private static final List<String> READING_TOOLS =
            List.of("read_file", "list_dir", "glob_files", "grep_files", "git", "http_get", "web_search");

    static AgentRole of(String fileName, FrontMatter file, boolean mayChooseBackend) {
        Map<String, String> fields = file.fields();
        Json permissionMode = ClaudeCode.table("permissionModes")
                .get(file.text("permissionMode").toLowerCase(Locale.ROOT));
        boolean readOnly =
                file.isOn("readonly") || permissionMode.get("readOnly").asBoolean(false);
        List<String> tools = toolsIn(file.list("tools"));
        boolean wantsNone = file.text("tools").matches("\\[\\s*]");
        List<String> forbidden = wantsNone ? List.of("*") : file.list("disallowedTools");
        return new AgentRole(
                file.name(fileName),
                HeadAndTail.cut(file.description(), Library.MAX_DESCRIPTION_BYTES),
                fields.getOrDefault("model", ""),
                mayChooseBackend,
                file.isOn("think"),
                readOnly,
                permissionMode,
                tools.isEmpty() && readOnly ? READING_TOOLS : tools,
                toolsIn(forbidden.stream()
                        .map(tool -> tool.replaceFirst("(?s)\\(.*", ""))
                        .toList()),
                file.body());
    }

    private static List<String> toolsIn(List<String> names) {
        return names.stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .flatMap(tool -> Stream.of(tool, ToolNames.toolCalled(tool))) // a script may be named like an alias
                .distinct()
                .toList();
    }

    public boolean forbids(String tool) {
        return Stream.of(List.of(tool), ToolNames.doneBy(tool), ToolNames.aliasesOf(tool))
                .flatMap(List::stream)
                .anyMatch(name -> isAmong(forbidden, name));
    }

    public boolean mayUse(String tool) {
        if (forbids(tool)) {
            return false;
        }
        if (!ToolNames.doneBy(tool).isEmpty() && ToolNames.doneBy(tool).stream().allMatch(this::mayUse)) {
            return true;
        }
        return tools.isEmpty() || isAmong(tools, tool);
    }

    /** "mcp__SERVER" stands for all of that server's tools. */
    private static boolean isAmong(List<String> patterns, String tool) {
        String name = tool.toLowerCase(Locale.ROOT);
        return patterns.stream()
                .anyMatch(pattern -> Glob.nameMatches(pattern, name)
                        || (pattern.startsWith("mcp__") && name.startsWith(pattern + "__")));
    }
}
