package dev.wick.config;

import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.policy.Rule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What carries over from a project's settings for Claude Code: the deny and ask rules, which only tighten and so need no trust. */
final class ClaudeSettings {
    private static final List<String> FILES = List.of(".claude/settings.json", ".claude/settings.local.json");

    private ClaudeSettings() {}

    /** Returns {@code permissions} with those rules added. Whatever else the files hold is named in a warning. */
    static Json addRules(Json permissions, Path workspace, Consumer<String> warnings) {
        Json all = permissions;
        for (String name : FILES) {
            try {
                Json content = JsonFile.read(workspace.resolve(name)).content();
                List<String> skipped = new ArrayList<>(content.with("permissions", null, "$schema", null)
                        .fields()
                        .keySet());
                content.get("permissions")
                        .with("deny", null, "ask", null)
                        .fields()
                        .forEach((key, value) -> {
                            if (!value.isArray() || !value.items().isEmpty()) {
                                skipped.add("permissions." + key);
                            }
                        });
                for (String kind : List.of("deny", "ask")) {
                    all = withRules(all, kind, content.get("permissions").get(kind), skipped);
                }
                if (!skipped.isEmpty()) {
                    warnings.accept("wick applies the deny and ask rules in " + name + ", but not: "
                            + HeadAndTail.cut(String.join(", ", skipped), 500)
                            + ". Allow rules and hooks work in .wick/config.json.");
                }
            } catch (ConfigException e) {
                warnings.accept("Its rules do not apply: " + e.getMessage());
            }
        }
        return all;
    }

    private static Json withRules(Json permissions, String kind, Json given, List<String> skipped) {
        List<Json> rules = new ArrayList<>(permissions.get(kind).items());
        for (Json rule : given.isArray() || !given.isPresent() ? given.items() : List.of(given)) {
            if (Rule.parse(rule.text()).isPresent()) {
                rules.add(rule);
            } else {
                skipped.add("the " + kind + " rule " + rule);
            }
        }
        return rules.isEmpty() ? permissions : permissions.with(kind, rules);
    }
}
