package dev.wick.front.telegram;

import dev.wick.base.Catalogue;
import dev.wick.config.ConfigException;

/**
 * The language of each chat: the one that is set for wick, or else the one that Telegram last named for the chat's user, or else
 * the terminal's.
 */
record ChatLanguages(BotSettings settings, Ledger ledger) {
    Catalogue of(long user) {
        return forCode(ledger.languageOf(user));
    }

    /** For someone who is not admitted, and about whom nothing is stored. */
    Catalogue ofSender(Incoming update) {
        return forCode(update.languageCode());
    }

    /** Telegram leaves the code out of some updates, and those change nothing. */
    void learnFrom(Incoming update) {
        String code = update.languageCode();
        if (code.isEmpty() || code.equals(ledger.languageOf(update.sender()))) {
            return;
        }
        try {
            ledger.keepLanguage(update.sender(), code);
        } catch (ConfigException e) {
            // Recording the user's message fails in the same way, and that is reported.
        }
    }

    /** {@code code} is "" if Telegram has named none. */
    Catalogue forCode(String code) {
        if (settings.isLanguageSet() || code.isEmpty()) {
            return settings.language();
        }
        return Catalogue.find(code).orElse(Catalogue.ENGLISH);
    }
}
