package dev.wick.config;

/** Wrong usage or settings. The message names the cause and the remedy. */
public final class ConfigException extends Exception {
    private static final long serialVersionUID = 1L;

    public ConfigException(String message) {
        super(message);
    }
}
