package dev.wick.config;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.policy.Rule;
import dev.wick.protocol.ClaudeCode;
import dev.wick.protocol.ToolNames;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.PatternSyntaxException;

/** Reads a settings file of Claude Code's, keeps what wick can apply, and names the rest in one warning. */
final class ClaudeFile {
    private static final Json TABLE = ClaudeCode.table("settings");
    private static final int MAX_LIST_BYTES = 500;

    private final Set<String> skipped = new LinkedHashSet<>();

    private ClaudeFile() {}

    /** Another program owns the file, so a broken one costs only its own settings. */
    static JsonFile read(Path path, Consumer<Phrase> warnings) {
        try {
            JsonFile file = JsonFile.read(path);
            Json.repeatedKey(file.text())
                    .ifPresent(key -> warnings.accept(phrase(
                            "{0} has the key \"{1}\" twice, and only the last one applies. Join them into one.",
                            path, HeadAndTail.cut(key, MAX_LIST_BYTES))));
            ClaudeFile reader = new ClaudeFile();
            Json kept = reader.each(file.content(), "", reader::setting);
            if (!reader.skipped.isEmpty()) {
                warnings.accept(phrase(
                        "wick does not apply these parts of {0}: {1}.",
                        path, HeadAndTail.cut(String.join(", ", reader.skipped), MAX_LIST_BYTES)));
            }
            return new JsonFile(path, file.text(), kept);
        } catch (ConfigException e) {
            warnings.accept(
                    Phrase.sentences(e.explanation(), phrase("Until then, the rules and hooks in it do not apply.")));
            return new JsonFile(path, "", Json.object());
        }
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
            case "permissions" -> value.isObject() ? each(value, "permissions.", this::setting) : skip(name);
            case "hooks" -> value.isObject() ? each(value, "hooks.", this::groups) : skip(name);
            case "env" -> value.isObject() ? each(value, "env.", this::variable) : skip(name);
            case "permissions.deny", "permissions.ask", "permissions.allow" -> eachItem(value, this::rule);
            case "permissions.additionalDirectories" -> eachItem(value, item -> item.isText() ? item : skip(name));
            case "disableAllHooks" -> value.asBoolean(false) ? value : Json.ABSENT;
            default -> isListed("silent", name) ? Json.ABSENT : skip(name);
        };
    }

    private Json rule(Json rule) {
        if (Rule.parse(rule.text()).isEmpty()) {
            return skip(rule.toString());
        }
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
            return skip(event + " (type: " + type + ")");
        }
        if (hook.get("if").isPresent() && Rule.parse(hook.get("if").text()).isEmpty()) {
            return skip(event + " (if: " + hook.get("if") + ")");
        }
        for (String field : hook.fields().keySet()) {
            if (!isListed("hookFields", field)) {
                return skip(event + " (" + field + ")");
            }
            if (isListed("hookFieldsNotApplied", field) && hook.get(field).asBoolean(false)) {
                skipped.add(event + "." + field);
            }
        }
        long seconds = (long) Math.ceil(hook.get("timeout").asDouble(0));
        return Json.object(
                "command", hook.get("command"),
                "if", hook.get("if"),
                "timeout", seconds > 0 ? Json.of(seconds) : TABLE.get("hookSeconds"));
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
