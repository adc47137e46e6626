package dev.wick.config;

import dev.wick.base.ExplainedException;
import dev.wick.base.Phrase;

/** Wrong usage or settings. The message names the cause and the remedy. */
public final class ConfigException extends ExplainedException {
    private static final long serialVersionUID = 1L;

    public ConfigException(Phrase message) {
        super(message);
    }
}
