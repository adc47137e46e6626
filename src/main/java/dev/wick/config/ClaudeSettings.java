package dev.wick.config;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Adds the settings for Claude Code to wick's own. Their rules join "permissions". The rest goes under {@link
 * Settings#CLAUDE}, as "hooks", "env", "folders" and the "files" that were read.
 */
final class ClaudeSettings {
    private static final String USER_SWITCH = "claudeUserSettings";

    private ClaudeSettings() {}

    /** All but the deny and ask rules, which only tighten. */
    static Json needingTrust(Json content) {
        Json loosening = content.get("permissions").with("deny", null, "ask", null);
        return content.with("permissions", loosening.fields().isEmpty() ? null : loosening);
    }

    /** The user's own file counts only if they have said so, because it was written for another program. */
    static Json withUsers(Json settings, Path file, Consumer<Phrase> warnings) {
        Json wanted = settings.get(USER_SWITCH);
        if (wanted.asBoolean(false)) {
            return with(settings, ClaudeFile.read(file, warnings), true);
        }
        if (!wanted.isPresent() && hasRulesOrHooks(file)) {
            warnings.accept(phrase(
                    "The rules and hooks in {0} do not apply. To use them, set \"claudeUserSettings\" to true in wick's config.json. To hide this message, set it to false.",
                    file));
        }
        return settings;
    }

    /** Only a glance, since this happens at every start. */
    private static boolean hasRulesOrHooks(Path file) {
        try {
            Json content = JsonFile.read(file).content();
            return Stream.of("permissions", "hooks")
                    .flatMap(section -> content.get(section).fields().values().stream())
                    .anyMatch(list -> !list.items().isEmpty());
        } catch (ConfigException notForWickToReport) {
            return false;
        }
    }

    static Json with(Json settings, JsonFile file, boolean trusted) {
        Json given = file.content();
        Json permissions = settings.get("permissions");
        for (String kind : trusted ? List.of("deny", "ask", "allow") : List.of("deny", "ask")) {
            permissions = appended(
                    permissions, kind, given.get("permissions").get(kind).items());
        }
        Json claude = appended(
                settings.get(Settings.CLAUDE),
                "files",
                List.of(Json.of(file.path().toString())));
        if (trusted) {
            Json hooks = claude.get("hooks");
            for (Map.Entry<String, Json> event : given.get("hooks").fields().entrySet()) {
                hooks = appended(hooks, event.getKey(), event.getValue().items());
            }
            claude = appended(
                            claude,
                            "folders",
                            given.get("permissions")
                                    .get("additionalDirectories")
                                    .items())
                    .with(
                            "hooks",
                            hooks,
                            "env",
                            Json.object().overlaidBy(claude.get("env")).overlaidBy(given.get("env")));
            if (given.get("disableAllHooks").isPresent()
                    || claude.get("disableAllHooks").isPresent()) {
                claude = claude.with("hooks", null, "disableAllHooks", true);
            }
        }
        return settings.with("permissions", permissions, Settings.CLAUDE, claude);
    }

    private static Json appended(Json object, String key, List<Json> more) {
        if (more.isEmpty()) {
            return object;
        }
        return object.with(
                key,
                Stream.concat(object.get(key).items().stream(), more.stream())
                        .distinct()
                        .toList());
    }
}
