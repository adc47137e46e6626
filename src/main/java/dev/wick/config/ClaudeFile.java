package dev.wick.config;

import static dev.wick.base.Phrase.phrase;
import static java.util.stream.Collectors.joining;

import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.os.process.Shell;
import dev.wick.policy.rule.Rule;
import dev.wick.protocol.ClaudeCode;
import dev.wick.protocol.ToolNames;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Reads a settings file of Claude Code's, keeps what wick can apply, and names the rest in one warning. */
final class ClaudeFile {
    private static final Json TABLE = ClaudeCode.table("settings");
    private static final int MAX_LIST_BYTES = 500;

    private final Set<String> skipped = new LinkedHashSet<>();

    /** For the rules that restrict, and that wick cannot match: the tools that they name, which then always ask. */
    private final Set<String> askedInstead = new LinkedHashSet<>();

    private final Set<String> unreadable = new LinkedHashSet<>();

    private ClaudeFile() {}

    /** With {@code onlyRestrictions}, the rest is left out in silence, because it is not meant for this session. */
    static JsonFile read(Path path, boolean onlyRestrictions, Consumer<Phrase> warnings) throws ConfigException {
        JsonFile file = JsonFile.readRestrictions(path, /* needed= */ false, warnings);
        ClaudeFile reader = new ClaudeFile();
        Json kept = reader.each(
                onlyRestrictions ? SettingsLoader.restrictionsIn(file.content()) : file.content(), "", reader::setting);
        if (!reader.unreadable.isEmpty()) {
            throw new ConfigException(phrase(
                    "{0}: wick cannot read the rule {1}. Write it like \"Bash(git push *)\", or remove it.",
                    file.locate(List.of("permissions")), listed(reader.unreadable)));
        }
        if (!reader.skipped.isEmpty()) {
            warnings.accept(phrase("wick does not apply these parts of {0}: {1}.", path, listed(reader.skipped)));
        }
        if (!reader.askedInstead.isEmpty()) {
            warnings.accept(phrase(
                    "wick cannot match some rules in {0}, so it asks before every use of: {1}.",
                    path, listed(reader.askedInstead)));
            List<Json> ask = new ArrayList<>(kept.get("permissions").get("ask").items());
            reader.askedInstead.forEach(tool -> ask.add(Json.of(tool)));
            kept = kept.with("permissions", kept.get("permissions").with("ask", ask));
        }
        return new JsonFile(path, file.text(), kept);
    }

    private static String listed(Set<String> names) {
        return HeadAndTail.cut(String.join(", ", names), MAX_LIST_BYTES);
    }

    /** What {@code keep} returns for each field. It gets the field's whole name, such as "permissions.deny". */
    private Json each(Json object, String prefix, BiFunction<String, Json, Json> keep) {
        Map<String, Json> kept = new LinkedHashMap<>();
        object.fields().forEach((key, value) -> {
            Json part = isEmpty(value) ? Json.ABSENT : keep.apply(prefix + key, value);
            if (!isEmpty(part)) {
                kept.put(key, part);
            }
        });
        return Json.ofFields(kept);
    }

    private Json setting(String name, Json value) {
        return switch (name) {
            case "permissions" -> value.isObject() ? each(value, "permissions.", this::setting) : refuse(value);
            case "hooks" -> value.isObject() ? each(value, "hooks.", this::groups) : skip(name);
            case "env" -> value.isObject() ? each(value, "env.", this::variable) : skip(name);
            case "permissions.deny", "permissions.ask" -> eachItem(value, this::restriction);
            case "permissions.allow" ->
                eachItem(value, rule -> Rule.canMatch(rule.text()) ? rule(rule) : skip(rule.text(rule.toString())));
            case SettingsLoader.DISABLED_SERVERS -> eachItem(value, item -> item);
            case "permissions.additionalDirectories" -> eachItem(value, item -> item.isText() ? item : skip(name));
            case "disableAllHooks" -> value.asBoolean(false) ? value : Json.ABSENT;
            default -> isListed("silent", name) ? Json.ABSENT : skip(name);
        };
    }

    private Json restriction(Json rule) {
        if (Rule.canMatch(rule.text())) {
            return rule(rule);
        }
        String tool = rule.text().strip().replaceFirst("(?s)[^\\w*-].*", "");
        if (!tool.startsWith("mcp__") && ToolNames.subjectOfRule(tool).equals(tool)) {
            return refuse(rule);
        }
        askedInstead.add(tool);
        return Json.ABSENT;
    }

    private Json refuse(Json rule) {
        unreadable.add(rule.toString());
        return Json.ABSENT;
    }

    private Json rule(Json rule) {
        if (rule.text().strip().matches(TABLE.get("rulesNotApplied").text())) {
            return skip(rule.text());
        }
        String tool = rule.text().strip().replaceFirst("(?s)\\W.*", "");
        if (tool.matches("[A-Z]\\w*") && ToolNames.toolCalled(tool).equals(tool)) {
            skipped.add(rule.text()); // wick has no such tool, but the rule stays in case a script has that name
        }
        return rule;
    }

    private Json variable(String name, Json value) {
        String variable = name.substring("env.".length());
        String text = value.text(value.toString());
        boolean applies = variable.matches("\\w+")
                && !variable.matches(TABLE.get("variablesNotApplied").text())
                && text.indexOf('\0') < 0;
        return applies ? Json.of(text) : skip(name);
    }

    private Json groups(String name, Json groups) {
        if (!isListed("events", name.substring("hooks.".length()))) {
            return skip(name);
        }
        return eachItem(groups, group -> {
            String matcher = group.get("matcher").text();
            if (!group.get("hooks").isArray()) {
                return skip(name);
            }
            if (!group.get("matcher").or(Json.of("")).isText()) {
                return skip(name + " (matcher: " + group.get("matcher") + ")");
            }
            if (!canMatch(name, matcher)) {
                return skip(name + " (matcher: " + matcher + ")");
            }
            if (name.contains("ToolUse") && missesItsTool(matcher)) {
                skipped.add(name + " (matcher: " + matcher + ")"); // the hook stays, for any other tool that it names
            }
            Json hooks = eachItem(group.get("hooks"), hook -> hook(name, hook));
            return isEmpty(hooks) ? Json.ABSENT : Json.object("matcher", matcher, "hooks", hooks);
        });
    }

    private static boolean canMatch(String event, String matcher) {
        try {
            boolean matchesAStart = TABLE.get("sessionSources").items().stream()
                    .anyMatch(source -> ClaudeCode.matches(matcher, source.text()));
            return matchesAStart || !event.equals("hooks.SessionStart");
        } catch (PatternSyntaxException e) {
            return false;
        }
    }

    /** Whether a matcher names a tool and yet never takes it, as "bash", "Bash(git push:*)" and {@code tool == "Bash"} do. */
    private static boolean missesItsTool(String matcher) {
        List<String> names = List.of(matcher.replaceFirst("(?s)\\(.*", "").split("[|, ]+", -1));
        return matcher.contains("==")
                || names.stream()
                        .map(name -> ToolNames.aliasesOf(ToolNames.toolCalled(name)))
                        .anyMatch(aliases -> !aliases.isEmpty()
                                && aliases.stream().noneMatch(alias -> ClaudeCode.matches(matcher, alias)));
    }

    private Json hook(String event, Json hook) {
        String type = hook.get("type").text("command");
        if (!type.equals("command") || hook.get("command").text().isBlank()) {
            skip(event + " (type: " + type + ")");
            return hook.get("onFailure").text().equals("block")
                    ? hook.with("command", type, "unusable", "type")
                    : Json.ABSENT;
        }
        boolean hasCondition = Rule.canMatch(hook.get("if").text());
        for (String field : hook.fields().keySet()) {
            boolean isApplied = field.equals("if") ? hasCondition : isListed("hookFields", field);
            if (!isApplied && hook.get(field).asBoolean(true)) {
                skipped.add(event + "." + field);
            }
        }
        long seconds = (long) Math.ceil(hook.get("timeout").asDouble(0));
        return Json.object(
                "command",
                lineOf(hook),
                "onFailure",
                hook.get("onFailure"),
                "if",
                hasCondition ? hook.get("if") : null,
                "timeout",
                seconds > 0 ? Json.of(seconds) : TABLE.get("hookSeconds"));
    }

    /** With "args", no shell may read the words, so each is quoted. Only the project's folder is filled in. */
    private static String lineOf(Json hook) {
        String command = hook.get("command").text();
        if (hook.get("args").isPresent()) {
            return Stream.concat(
                            Stream.of(command), hook.get("args").items(word -> word.text(word.toString())).stream())
                    .map(word -> "'"
                            + word.replace("'", "'\\''").replace("${CLAUDE_PROJECT_DIR}", "'\"$CLAUDE_PROJECT_DIR\"'")
                            + "'")
                    .collect(joining(" "));
        }
        return hook.get("shell").text().equals("powershell")
                ? "pwsh -NoProfile -Command " + Shell.quote(command)
                : command;
    }

    /** A single value counts as a list of one. */
    private static Json eachItem(Json list, UnaryOperator<Json> keep) {
        List<Json> items = list.isArray() ? list.items() : List.of(list);
        return Json.of(items.stream().map(keep).filter(Json::isPresent).toList());
    }

    private Json skip(String name) {
        skipped.add(name);
        return Json.ABSENT;
    }

    private static boolean isListed(String list, String name) {
        return TABLE.get(list).items().contains(Json.of(name));
    }

    private static boolean isEmpty(Json value) {
        return !value.isPresent()
                || value.equals(Json.object())
                || (value.isArray() && value.items().isEmpty());
    }
}
