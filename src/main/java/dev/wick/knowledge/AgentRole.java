package dev.wick.knowledge;

import dev.wick.base.Glob;
import dev.wick.base.HeadAndTail;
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
        List<String> tools,
        List<String> forbidden,
        String brief) {
    private static final List<String> READING_TOOLS =
            List.of("read_file", "list_dir", "glob_files", "grep_files", "git", "http_get", "web_search");

    static AgentRole of(String fileName, FrontMatter file, boolean mayChooseBackend) {
        Map<String, String> fields = file.fields();
        boolean readOnly = fields.getOrDefault("readonly", "").equalsIgnoreCase("true");
        List<String> tools = toolsIn(fields.getOrDefault("tools", ""));
        return new AgentRole(
                fields.getOrDefault("name", fileName).strip().replaceAll("\\s+", "-"),
                HeadAndTail.cut(file.description(), Library.MAX_DESCRIPTION_BYTES),
                fields.getOrDefault("model", ""),
                mayChooseBackend,
                fields.getOrDefault("think", "").equalsIgnoreCase("true"),
                readOnly,
                tools.isEmpty() && readOnly ? READING_TOOLS : tools,
                toolsIn(fields.getOrDefault("disallowedtools", "")),
                file.body());
    }

    private static List<String> toolsIn(String list) {
        return Stream.of(list.toLowerCase(Locale.ROOT).split("[\\s,\\[\\]\"']+", -1))
                .filter(tool -> !tool.isEmpty() && !tool.equals("-"))
                .flatMap(tool -> Stream.of(tool, ToolNames.toolCalled(tool))) // a script may be named like an alias
                .distinct()
                .toList();
    }

    public boolean mayUse(String tool) {
        if (Stream.concat(Stream.of(tool), ToolNames.doneBy(tool).stream())
                .anyMatch(name -> forbidden.stream()
                        .anyMatch(pattern -> Glob.nameMatches(pattern, name.toLowerCase(Locale.ROOT))))) {
            return false;
        }
        if (!ToolNames.doneBy(tool).isEmpty() && ToolNames.doneBy(tool).stream().allMatch(this::mayUse)) {
            return true;
        }
        return tools.isEmpty()
                || tools.stream().anyMatch(pattern -> Glob.nameMatches(pattern, tool.toLowerCase(Locale.ROOT)));
    }
}
