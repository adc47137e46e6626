package dev.wick.base;

import java.text.MessageFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One language. Its file is {@code languages/CODE.jsonc}, whose first line is a comment with the language's own name. The rest
 * maps each English pattern to its translation. English needs no file.
 */
public final class Catalogue {
    public static final Catalogue ENGLISH = new Catalogue("en", Json.ABSENT);

    private static final Map<String, Catalogue> LOADED = new ConcurrentHashMap<>(Map.of(ENGLISH.code, ENGLISH));

    /** These marks have room built in, so no space follows them. */
    private static final String WIDE_MARKS = "。！？：；";

    private final String code;
    private final Json translations;

    private Catalogue(String code, Json translations) {
        this.code = code;
        this.translations = translations;
    }

    /** The language of a code or a locale, such as "ja", "zh-hans" or "zh_CN.UTF-8". Empty if wick does not speak it. */
    public static Optional<Catalogue> find(String locale) {
        int end = 0;
        while (end < locale.length() && Character.isLetter(locale.charAt(end))) {
            end++;
        }
        String code = locale.substring(0, end).toLowerCase(Locale.ROOT);
        if (!LOADED.containsKey(code) && (code.length() != 2 || !Resources.exists(file(code)))) {
            return Optional.empty();
        }
        return Optional.of(LOADED.computeIfAbsent(code, unknown -> new Catalogue(code, Resources.json(file(code)))));
    }

    /** Each language's own name by its code, with English first. It loads none of them. */
    public static Map<String, String> names() {
        Map<String, String> names = new LinkedHashMap<>(Map.of(ENGLISH.code, "English"));
        for (String code : Locale.getISOLanguages()) {
            if (Resources.exists(file(code))) {
                String text = Resources.text(file(code));
                names.put(
                        code, text.substring("//".length(), text.indexOf('\n')).strip());
            }
        }
        return names;
    }

    private static String file(String code) {
        return "languages/" + code + ".jsonc";
    }

    public String code() {
        return code;
    }

    /** Short for the text of {@link Phrase#phrase}. */
    public String tr(String pattern, Object... values) {
        return text(Phrase.phrase(pattern, values));
    }

    /** A pattern that has no translation, such as one that an older wick stored, stays in English. */
    public String text(Phrase phrase) {
        if (phrase.kind() == Phrase.Kind.PLAIN) {
            return phrase.text();
        }
        List<String> parts = new ArrayList<>();
        phrase.parts().forEach(part -> parts.add(text(part)));
        if (phrase.kind() == Phrase.Kind.JOINED) {
            return join(parts.get(0), parts.subList(1, parts.size()));
        }
        String pattern = translations.get(phrase.text()).text(phrase.text());
        if (parts.isEmpty()) {
            return pattern;
        }
        return new MessageFormat(pattern.replace("'", "''"), Locale.ROOT).format(parts.toArray());
    }

    private String join(String separator, List<String> parts) {
        StringBuilder joined = new StringBuilder();
        for (String part : parts) {
            if (!joined.isEmpty()) {
                boolean hasRoom = this != ENGLISH && WIDE_MARKS.indexOf(joined.charAt(joined.length() - 1)) >= 0;
                joined.append(hasRoom && separator.equals(" ") ? "" : separator);
            }
            joined.append(part);
        }
        return joined.toString();
    }
}
