package dev.wick.knowledge;

import dev.wick.base.EditDistance;
import dev.wick.base.Glob;
import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.protocol.ClaudeCode;
import dev.wick.protocol.ToolNames;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A kind of sub-agent.
 *
 * @param model as its file names it, or ""
 *
 * @param permissionMode its row in the table of that name, or absent
 * @param tools patterns for the names of its tools; none stands for all
 * @param forbidden patterns for the tools that it never gets
 * @param brief added to its system prompt
 */
public record AgentRole(
        String name,
        String description,
        String model,
        boolean thinksHard,
        boolean readOnly,
        Json permissionMode,
        List<String> tools,
        List<String> forbidden,
        String brief) {
    private static final List<String> READING_TOOLS =
            List.of("read_file", "list_dir", "glob_files", "grep_files", "git", "http_get", "web_search");

    private static final Pattern LIKE_A_FIELD = Pattern.compile("(?U)\\W*+([\\w -]{1,30}?)\\W*?[:：=].*");
    private static final Pattern TOOL = Pattern.compile("(?s)[\\w*.:-]+(\\(.*\\))?");

    /** Unless the file is {@code trusted}, it can name only a size of model, which stands for one that the user's roles have. */
    static AgentRole of(String fileName, FrontMatter file, boolean trusted) {
        String model = file.text("model");
        if (!trusted) {
            String size = model.toLowerCase(Locale.ROOT).replaceFirst("^(?:claude-[\\d.-]*)?([a-z]+).*", "$1");
            model = ClaudeCode.table("models").get(size).isPresent() ? size : "";
        }
        Json permissionMode = ClaudeCode.table("permissionModes")
                .get(file.text("permissionMode").toLowerCase(Locale.ROOT));
        boolean readOnly =
                file.isOn("readonly") || permissionMode.get("readOnly").asBoolean(false);
        String allowing = file.text("tools").isEmpty() ? "allowedTools" : "tools";
        List<String> tools = toolsIn(file.list(allowing));
        boolean wantsNone = file.text(allowing).matches("\\[\\s*]");
        List<String> forbidden = wantsNone ? List.of("*") : file.list("disallowedTools");
        return new AgentRole(
                file.name(fileName),
                HeadAndTail.cut(file.description(), Library.MAX_DESCRIPTION_BYTES),
                model,
                file.isOn("think"),
                readOnly,
                permissionMode,
                tools.isEmpty() && readOnly ? READING_TOOLS : tools,
                toolsIn(forbidden.stream()
                        .map(tool -> tool.replaceFirst("(?s)\\(.*", ""))
                        .toList()),
                file.body());
    }

    /** A field that seems meant to restrict the role, and would not. */
    static Optional<String> unreadableRestriction(FrontMatter file) {
        List<String> known = ClaudeCode.table("roleRestrictions").items(Json::text);
        for (String line : file.otherLines()) {
            Matcher field = LIKE_A_FIELD.matcher(line);
            if (field.matches()
                    && known.contains(ToolNames.plain(field.group(1)).replace(" ", ""))) {
                return Optional.of(line);
            }
        }
        return file.fields().keySet().stream()
                .sorted()
                .filter(name -> !isReadable(name, file, known))
                .findFirst();
    }

    private static boolean isReadable(String field, FrontMatter file, List<String> known) {
        String value = file.text(field).toLowerCase(Locale.ROOT);
        return switch (field) {
            case "readonly" -> file.isOn(field) || value.matches("false|no|off");
            case "disallowedtools" -> file.list(field).stream().allMatch(TOOL.asMatchPredicate());
            case "permissionmode" ->
                value.isEmpty()
                        || ClaudeCode.table("permissionModes").get(value).isPresent()
                        || ClaudeCode.table("looseningModes").items(Json::text).contains(value);
            default ->
                known.contains(field)
                        || (!ClaudeCode.table("roleRestrictionsNotApplied")
                                        .items(Json::text)
                                        .contains(field)
                                && known.stream()
                                        .noneMatch(name -> EditDistance.between(name, field) <= name.length() / 4));
        };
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
