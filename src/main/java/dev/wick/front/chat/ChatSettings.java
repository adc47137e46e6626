package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.config.ConfigException;
import dev.wick.config.Languages;
import dev.wick.config.Settings;
import dev.wick.os.Environment;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The settings that every chat app has.
 *
 * @param section their name in config.json, such as "telegram"
 * @param users empty if the bot is to be paired instead
 * @param approvalTime zero if a question waits without end
 * @param folders where the chat may start and resume sessions, besides the bot's own workspace
 * @param transcribe the command that turns a voice message into text, or ""
 * @param language that of the terminal
 * @param isLanguageSet whether {@code --lang} or the setting chose it, so that it is also that of every chat
 */
public record ChatSettings(
        String section,
        List<Long> users,
        Duration approvalTime,
        boolean watch,
        List<Path> folders,
        String transcribe,
        Catalogue language,
        boolean isLanguageSet) {
    private static final long DEFAULT_APPROVAL_SECONDS = 60;
    private static final long MAX_APPROVAL_SECONDS = 365 * 86_400L;

    public static ChatSettings of(ChatTransport transport, Settings settings, Environment environment)
            throws ConfigException {
        String name = transport.name().toLowerCase(Locale.ROOT);
        Json section = settings.chat(name);
        long seconds = transport.allowance().isPresent()
                ? 0
                : section.get("approvalSeconds").asLong(DEFAULT_APPROVAL_SECONDS);
        List<Path> folders = new ArrayList<>();
        for (String folder : section.get("folders").items(Json::text)) {
            if (!folder.matches("(~|~?/[^\\x00]*)")) {
                throw new ConfigException(
                        phrase("\"{1}.folders\" holds \"{0}\". Write a path that starts with / or ~/.", folder, name));
            }
            folders.add(folder.startsWith("~") ? Path.of(environment.home() + folder.substring(1)) : Path.of(folder));
        }
        return new ChatSettings(
                name,
                transport.owner().isPresent()
                        ? List.of(transport.owner().getAsLong())
                        : section.get("users").items(user -> user.asLong(0)),
                Duration.ofSeconds(Math.min(seconds, MAX_APPROVAL_SECONDS)),
                section.get("watch").asBoolean(false),
                folders,
                section.get("transcribe").text(),
                Languages.of(settings, environment),
                Languages.chosen(settings).isPresent());
    }

    /** Whether {@code folder} lies in one of the {@link #folders}, by where it really is, so that no link leads out. */
    public boolean opens(Path folder) {
        return folders.stream().anyMatch(root -> real(folder).startsWith(real(root)));
    }

    static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException missing) {
            return path.normalize();
        }
    }
}
