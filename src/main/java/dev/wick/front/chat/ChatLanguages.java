package dev.wick.front.chat;

import dev.wick.base.Catalogue;
import dev.wick.config.ConfigException;

/**
 * The language of each chat: the one that is set for wick, or else the one that the app last named for the chat's user, or else
 * the terminal's.
 */
record ChatLanguages(ChatSettings settings, BotRecord saved) {
    Catalogue of(long user) {
        return forCode(saved.languageOf(user));
    }

    /** An app may leave the code out of some updates, and those change nothing. */
    void learnFrom(Incoming update) {
        String code = update.languageCode();
        if (code.isEmpty() || code.equals(saved.languageOf(update.sender()))) {
            return;
        }
        try {
            saved.keepLanguage(update.sender(), code);
        } catch (ConfigException e) {
            // Recording the user's message fails in the same way, and that is reported.
        }
    }

    /** {@code code} is "" if the app has named none. */
    Catalogue forCode(String code) {
        if (settings.isLanguageSet() || code.isEmpty()) {
            return settings.language();
        }
        return Catalogue.find(code).orElse(Catalogue.ENGLISH);
    }
}
