package dev.wick.protocol;

import dev.wick.base.Json;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;

/** The keys that wick knows, each with the mask that stands for it in results, in the log and on screen. */
public final class Secrets {
    public static final Secrets NONE = new Secrets(Map.of());

    /** Shorter values are the placeholders that local servers take, such as "lm-studio"; masking those would garble text. */
    public static final int SHORTEST = 11;

    /** Longest first, in case one holds another. */
    private final Map<String, String> masks =
            new ConcurrentSkipListMap<>((a, b) -> a.length() != b.length() ? b.length() - a.length() : a.compareTo(b));

    public Secrets(Map<String, String> valuesByName) {
        valuesByName.forEach(this::add);
    }

    /** For a secret that appears while wick runs. */
    public void add(String name, String value) {
        if (value.length() >= SHORTEST) {
            masks.putIfAbsent(value, "[masked " + name.replaceAll("[^\\w.-]", "_") + "]");
        }
    }

    public String mask(String text) {
        String masked = text;
        for (Map.Entry<String, String> secret : masks.entrySet()) {
            masked = masked.replace(secret.getKey(), secret.getValue());
        }
        return masked;
    }

    /** Masks every field of an event, whatever its type. */
    public Entry mask(Entry entry) {
        String stored = masks.isEmpty() ? "" : Codec.write(entry).toString();
        String masked = mask(stored);
        return masked.equals(stored)
                ? entry
                : Codec.readEntry(Json.parseOwn(masked)).orElse(entry);
    }

    /** A mask that {@code text} holds. */
    public Optional<String> maskIn(String text) {
        return masks.values().stream().filter(text::contains).findFirst();
    }
}
