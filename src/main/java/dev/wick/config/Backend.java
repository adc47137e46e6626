package dev.wick.config;

import dev.wick.protocol.Secrets;
import java.util.Map;
import java.util.Optional;

/**
 * A model server and how to talk to it.
 *
 * @param apiBase has no final slash; an endpoint such as "/messages" is appended as it is
 * @param otherApiBase where else the server may be if nothing answers at {@code apiBase}, or ""
 * @param headers sent with every request, in addition to wick's own
 * @param keyVariable where to tell the user to put a key, or ""
 * @param defaultModel "" if the server must be asked
 * @param sells the start of the model ids that it sells at their list prices, or "" for none
 * @param billsInYuan whether only their prices in yuan are its own
 */
public record Backend(
        String name,
        Protocol protocol,
        Dialect dialect,
        String apiBase,
        String otherApiBase,
        Map<String, String> headers,
        Optional<ApiKey> key,
        String keyVariable,
        String defaultModel,
        String sells,
        boolean billsInYuan) {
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

    public Backend atOtherAddress() {
        return new Backend(
                name, protocol, dialect, otherApiBase, "", headers, key, keyVariable, defaultModel, sells, billsInYuan);
    }

    /** Hides the key, and the values of headers, which may be keys too. */
    public String mask(String text) {
        String masked = key.map(secret -> secret.maskIn(text)).orElse(text);
        for (String value : headers.values()) {
            if (value.length() >= Secrets.SHORTEST) {
                masked = masked.replace(value, "[header]");
            }
        }
        return masked;
    }
}
