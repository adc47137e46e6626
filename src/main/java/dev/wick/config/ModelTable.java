package dev.wick.config;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import java.util.Locale;

/** Looks models up in {@code models.json} and the settings. Any id is accepted. */
public final class ModelTable {
    private static final long DEFAULT_WINDOW = 128_000;
    private static final int MAX_LIKE_DEPTH = 10;

    private final Json builtIn = Resources.json("models.json");
    private final Json configured;
    private final long ceiling;

    public ModelTable(Settings settings) {
        this.configured = settings.values().get("models");
        this.ceiling = settings.values().get("contextCeiling").asLong(0);
    }

    /** The vendor's price counts only on the backend that sells the model. A price from the settings counts on any. */
    public ModelInfo find(Backend backend, String id) {
        Json entry = entry(id, 0);
        Json own = configured.get(id);
        Json price = entry.get("price");
        if (!own.get("price").isPresent() && !own.get("like").isPresent()) {
            if (backend.sells().isEmpty() || !id.startsWith(backend.sells())) {
                price = Json.ABSENT;
            } else if (backend.billsInYuan()) {
                price = Json.object("yuan", price.get("yuan"));
            } else if (backend.dialect() != Backend.Dialect.DEEPSEEK) {
                price = price.with("yuan", null); // DeepSeek alone serves both kinds of account at one address
            }
        }
        return new ModelInfo(
                id,
                entry.get("contextWindow").asLong(DEFAULT_WINDOW),
                sourceOf("contextWindow", id, entry),
                entry.get("maxOutput").asLong(0),
                sourceOf("maxOutput", id, entry),
                entry.get("thinking").asEnum(ModelInfo.Control.UNKNOWN),
                entry.get("thinkingOff").text(),
                entry.get("efforts").items(word -> word.asEnum(Effort.HIGH)),
                entry.get("images").asBoolean(true),
                entry.get("startsThinking").asBoolean(false),
                price,
                ceiling);
    }

    /** Whether {@code id} is one of the vendors' models that wick knows, or of such a family. */
    public boolean isListed(String id) {
        return !id.contains("/") && builtInEntry(id).isPresent();
    }

    private ModelInfo.Source sourceOf(String field, String id, Json entry) {
        Json own = configured.get(id);
        for (int depth = 0; own.isPresent() && depth <= MAX_LIKE_DEPTH; depth++) {
            if (own.get(field).isPresent()) {
                return ModelInfo.Source.SETTINGS;
            }
            own = configured.get(own.get("like").text());
        }
        return entry.get(field).isPresent() ? ModelInfo.Source.TABLE : ModelInfo.Source.GUESS;
    }

    private Json entry(String id, int depth) {
        Json own = configured.get(id);
        Json base = own.get("like").isText() && depth < MAX_LIKE_DEPTH
                ? entry(own.get("like").text(), depth + 1)
                : builtInEntry(id);
        // A configured price stands alone: the vendor's cache rates would not fit it.
        return (own.get("price").isPresent() ? base.with("price", null) : base).overlaidBy(own);
    }

    private Json builtInEntry(String id) {
        if (id.contains("/")) {
            return relayed(id);
        }
        String name = id.toLowerCase(Locale.ROOT);
        // A colon marks a local server's copy, whose window is not the vendor's.
        Json family = name.contains(":") ? Json.ABSENT : builtIn.get(familyOf(name));
        Json entry = builtIn.get(name).or(builtIn.get(undated(name))).or(family);
        return entry.get("like").isText()
                ? builtInEntry(entry.get("like").text()).overlaidBy(entry)
                : entry;
    }

    /** Relays write "vendor/model", with dots in Claude's versions and perhaps a variant after a colon. */
    private Json relayed(String id) {
        String name = id.substring(id.lastIndexOf('/') + 1).split(":", 2)[0];
        return builtInEntry(name.startsWith("claude-") ? name.replace('.', '-') : name);
    }

    private static String undated(String id) {
        return id.contains("-20") ? id.replaceFirst("-20\\d\\d-?\\d\\d-?\\d\\d$", "") : id;
    }

    private String familyOf(String id) {
        String longest = "";
        for (String pattern : builtIn.fields().keySet()) {
            if (pattern.endsWith("*")
                    && pattern.length() > longest.length()
                    && id.startsWith(pattern.substring(0, pattern.length() - 1))) {
                longest = pattern;
            }
        }
        return longest;
    }
}
