package dev.wick.config;

import dev.wick.base.ExplainedException;
import dev.wick.base.Phrase;

/** Wrong usage or settings. The message names the cause and the remedy. */
public class ConfigException extends ExplainedException {
    /** One that the set-up screen can mend. */
    public static final class NoKey extends ConfigException {
        private static final long serialVersionUID = 1L;

        public NoKey(Phrase message) {
            super(message);
        }
    }

    private static final long serialVersionUID = 1L;

    public ConfigException(Phrase message) {
        super(message);
    }
}
