package dev.wick.config;

import java.util.Optional;

/**
 * A model server and how to talk to it.
 *
 * @param apiBase has no final slash; an endpoint such as "/messages" is appended as it is
 * @param keyVariable where to tell the user to put a key, or ""
 * @param defaultModel "" if the server must be asked
 */
public record Backend(
        String name,
        Protocol protocol,
        Dialect dialect,
        String apiBase,
        Optional<ApiKey> key,
        String keyVariable,
        String defaultModel) {
    public enum Protocol {
        ANTHROPIC,
        OPENAI,
        RESPONSES
    }

    /** The vendors' variations on Chat Completions. {@code TEMPLATE} switches thinking through the chat template. */
    public enum Dialect {
        STANDARD,
        DEEPSEEK,
        OPENROUTER,
        GEMINI,
        QWEN,
        KIMI,
        GLM,
        TEMPLATE,
        MLX
    }

    public String mask(String text) {
        return key.map(secret -> secret.maskIn(text)).orElse(text);
    }
}
