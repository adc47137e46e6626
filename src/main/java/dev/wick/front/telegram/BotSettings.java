package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.config.ConfigException;
import dev.wick.config.Languages;
import dev.wick.config.Settings;
import dev.wick.os.Environment;
import dev.wick.protocol.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import okhttp3.HttpUrl;

/** The bot's token and the "telegram" settings.
 *
 * @param users empty if the bot is to be paired instead
 * @param approvalTime zero if a question waits without end
 * @param folders where the chat may start and resume sessions, besides the bot's own workspace
 * @param transcribe the command that turns a voice message into text, or ""
 * @param language that of the terminal
 * @param isLanguageSet whether {@code --lang} or the setting chose it, so that it is also that of every chat
 */
public record BotSettings(
        String token,
        HttpUrl apiBase,
        List<Long> users,
        Duration approvalTime,
        boolean watch,
        List<Path> folders,
        String transcribe,
        Catalogue language,
        boolean isLanguageSet) {
    public static final String TOKEN_VARIABLE = "TELEGRAM_BOT_TOKEN";

    private static final long DEFAULT_APPROVAL_SECONDS = 60;
    private static final long MAX_APPROVAL_SECONDS = 365 * 86_400L;

    public static BotSettings of(Settings settings, Environment environment) throws ConfigException {
        String token = environment
                .get(TOKEN_VARIABLE)
                .orElseThrow(() -> new ConfigException(phrase(
                        "There is no Telegram bot token. Get one from @BotFather, and set {0} or pass --bot-token.",
                        TOKEN_VARIABLE)));
        if (!token.matches("\\d{1,19}:[\\w-]+") || token.length() < Secrets.SHORTEST) {
            throw new ConfigException(
                    phrase(
                            "The Telegram bot token has the wrong form. Copy it again from @BotFather. It has digits, a colon and a long key."));
        }
        Json section = settings.chat("telegram");
        HttpUrl apiBase = HttpUrl.parse(section.get("apiBase").text("https://api.telegram.org"));
        if (apiBase == null) {
            throw new ConfigException(
                    phrase(
                            "\"telegram.apiBase\" is not a web address. Write it like https://api.telegram.org, or leave it out."));
        }
        long seconds = section.get("approvalSeconds").asLong(DEFAULT_APPROVAL_SECONDS);
        List<Path> folders = new ArrayList<>();
        for (String folder : section.get("folders").items(Json::text)) {
            if (!folder.matches("(~|~?/[^\\x00]*)")) {
                throw new ConfigException(
                        phrase("\"telegram.folders\" holds \"{0}\". Write a path that starts with / or ~/.", folder));
            }
            folders.add(folder.startsWith("~") ? Path.of(environment.home() + folder.substring(1)) : Path.of(folder));
        }
        return new BotSettings(
                token,
                apiBase,
                section.get("users").items(user -> user.asLong(0)),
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

    /** The token's public part. */
    String botId() {
        return token.substring(0, token.indexOf(':'));
    }

    /** Hides the token's secret part, however the colon before it is written. */
    String mask(String text) {
        return text.replace(token.substring(token.indexOf(':') + 1), "[masked]");
    }

    @Override
    public String toString() {
        return "bot " + botId();
    }
}
