package dev.wick.front.telegram;

import dev.wick.base.Json;
import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.os.Environment;
import dev.wick.protocol.Secrets;
import java.time.Duration;
import java.util.List;
import okhttp3.HttpUrl;

/** The bot's token and the "telegram" settings. {@code users} is empty if the bot is to be paired instead. */
public record BotSettings(String token, HttpUrl apiBase, List<Long> users, Duration approvalTime) {
    public static final String TOKEN_VARIABLE = "TELEGRAM_BOT_TOKEN";

    private static final long DEFAULT_APPROVAL_SECONDS = 60;
    private static final long MAX_APPROVAL_SECONDS = 365 * 86_400L;

    public static BotSettings of(Settings settings, Environment environment) throws ConfigException {
        String token = environment
                .get(TOKEN_VARIABLE)
                .orElseThrow(
                        () -> new ConfigException("There is no Telegram bot token. Get one from @BotFather, and set "
                                + TOKEN_VARIABLE + " or pass --bot-token."));
        if (!token.matches("\\d{1,19}:[\\w-]+") || token.length() < Secrets.SHORTEST) {
            throw new ConfigException(
                    "The Telegram bot token is malformed. Copy it again from @BotFather: it is digits, a colon and a long key.");
        }
        Json section = settings.values().get("telegram");
        HttpUrl apiBase = HttpUrl.parse(section.get("apiBase").text("https://api.telegram.org"));
        if (apiBase == null) {
            throw new ConfigException(
                    "\"telegram.apiBase\" is no web address. Write it like https://api.telegram.org, or leave it out.");
        }
        long seconds = section.get("approvalSeconds").asLong(DEFAULT_APPROVAL_SECONDS);
        return new BotSettings(
                token,
                apiBase,
                section.get("users").items(user -> user.asLong(0)),
                Duration.ofSeconds(Math.min(seconds, MAX_APPROVAL_SECONDS)));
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
