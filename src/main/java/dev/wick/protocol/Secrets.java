package dev.wick.protocol;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import dev.wick.base.Untranslated;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The secrets that wick knows, each with the mask that stands for it in results, in the log and on screen. */
public final class Secrets {
    public static final Secrets NONE = new Secrets(Map.of());

    /** Shorter values are the placeholders that local servers take, such as "lm-studio"; masking those would garble text. */
    public static final int SHORTEST = 11;

    private static final Pattern SECRET_PART = Pattern.compile("[\\w+/=.-]{20,}");

    @Untranslated
    private static final String PASSWORD_MASK = "[masked password]";

    private static final Json TABLE = Resources.json("secrets.json");
    private static final List<Pattern> IN_ADDRESS =
            TABLE.get("inAddress").items(place -> Pattern.compile(place.text()));

    private static final Pattern ORDINARY =
            Pattern.compile(TABLE.get("ordinaryValue").text());
    private static final Pattern VARIABLE =
            Pattern.compile(TABLE.get("variable").text());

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

    /** Adds the variables that look secret by their names, and the passwords in those that hold an address. */
    public void addVariables(Map<String, String> variables) {
        variables.forEach((name, value) -> {
            if (value.length() < SHORTEST) {
                return;
            }
            if (VARIABLE.matcher(name).matches()
                    && isUnusual(value)
                    && !(value.startsWith("/") && new File(value).exists())) {
                add(name, value.strip());
                // A program may print the lines of a private key apart, or a token without its "Bearer".
                Stream.of(value.split("\\s+"))
                        .filter(word -> SECRET_PART.matcher(word).matches() && isUnusual(word))
                        .forEach(word -> add(name, word));
            }
            for (Pattern place : IN_ADDRESS) {
                Matcher address = place.matcher(value);
                if (address.find() && isUnusual(address.group(2))) {
                    add(name + "-password", address.group(2));
                }
            }
        });
    }

    /** For a tool's result: it also masks private keys, and the password in any address. The user's own words may give the model one. */
    public String maskResult(String text) {
        String masked = PrivateKeys.mask(mask(text));
        if (!masked.contains("://")) {
            return masked;
        }
        for (Pattern place : IN_ADDRESS) {
            masked = place.matcher(masked)
                    .replaceAll(address -> isUnusual(address.group(2)) ? "$1" + PASSWORD_MASK : "$0");
        }
        return masked;
    }

    private static boolean isUnusual(String value) {
        return !ORDINARY.matcher(value).matches();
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
        String masked = stored;
        for (Map.Entry<String, String> secret : masks.entrySet()) {
            String quoted = Json.of(secret.getKey()).toString();
            masked = masked.replace(quoted.substring(1, quoted.length() - 1), secret.getValue());
        }
        return masked.equals(stored)
                ? entry
                : Codec.readEntry(Json.parseOrAbsent(masked)).orElse(entry);
    }

    /** A mask that {@code text} holds. */
    public Optional<String> maskIn(String text) {
        return Stream.concat(masks.values().stream(), Stream.of(PASSWORD_MASK, PrivateKeys.MASK))
                .filter(text::contains)
                .findFirst();
    }
}
