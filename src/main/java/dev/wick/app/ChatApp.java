package dev.wick.app;

import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import dev.wick.config.SavedFile;
import dev.wick.config.Settings;
import dev.wick.front.chat.ChatTransport;
import dev.wick.front.telegram.Telegram;
import dev.wick.front.wechat.WeChat;
import dev.wick.os.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Locale;
import java.util.function.Consumer;

/** The chat apps. No class of an app's transport loads until its bot or mirror starts. */
public enum ChatApp {
    TELEGRAM(Telegram.NAME),
    WECHAT(WeChat.NAME);

    /** As people write it. */
    public final String label;

    ChatApp(String label) {
        this.label = label;
    }

    /** It names the app's option, its slash command, its settings and its folder of state. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** {@code report} reaches the person at the terminal. */
    public ChatTransport open(Settings settings, Environment environment, Consumer<Phrase> report)
            throws ConfigException, IOException {
        return switch (this) {
            case TELEGRAM -> Telegram.open(settings, environment, report);
            case WECHAT -> WeChat.open(settings, environment, report);
        };
    }

    /** Whether a bot that is running for {@code account} may take a mirror. */
    boolean mayUse(String account, Environment environment) {
        return this != TELEGRAM
                || environment
                        .get(Telegram.TOKEN_VARIABLE)
                        .map(token -> token.startsWith(account + ":"))
                        .orElse(true);
    }

    /** Whether the user has set up any chat. */
    static boolean isAnyInUse(Environment environment) {
        return environment.has(Telegram.TOKEN_VARIABLE)
                || Files.exists(SavedFile.weChat(environment).path())
                || Files.isDirectory(environment.stateFolder().resolve(TELEGRAM.key()));
    }
}
