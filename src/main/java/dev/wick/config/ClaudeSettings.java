package dev.wick.config;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.JsonException;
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
        return content.with(
                "permissions", loosening.fields().isEmpty() ? null : loosening, SettingsLoader.DISABLED_SERVERS, null);
    }

    /** All but the restrictions of the user's own file count only if they have said so, because it was written for another program. */
    static Json withUsers(Json settings, Path path, Consumer<Phrase> warnings) throws ConfigException {
        Json wanted = settings.get(USER_SWITCH);
        boolean isWanted = wanted.asBoolean(false);
        JsonFile file = ClaudeFile.read(path, !isWanted, warnings);
        if (!wanted.isPresent() && hasAllowRulesOrHooks(file.text())) {
            warnings.accept(phrase(
                    "The allow rules and hooks in {0} do not apply. To use them, set \"claudeUserSettings\" to true in wick's config.json. To hide this message, set it to false.",
                    path));
        }
        return with(settings, file, isWanted);
    }

    private static boolean hasAllowRulesOrHooks(String text) {
        try {
            Json content = Json.parseRelaxed(text);
            return !content.get("permissions").get("allow").items().isEmpty()
                    || !content.get("hooks").fields().isEmpty();
        } catch (JsonException reportedAlready) {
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
        claude = appended(
                claude,
                SettingsLoader.DISABLED_SERVERS,
                given.get(SettingsLoader.DISABLED_SERVERS).items());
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

    static Json appended(Json object, String key, List<Json> more) {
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
