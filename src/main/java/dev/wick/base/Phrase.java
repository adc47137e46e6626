package dev.wick.base;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Text for a person, before it is put into a language. It can be stored and sent, and each screen or chat then shows it in
 * its own language through a {@link Catalogue}. Models and programs always get {@link #english()}.
 *
 * @param text by its kind: the text itself, an English pattern, or ""
 * @param parts the values of a pattern; or a separator, and then what it joins
 */
public record Phrase(Kind kind, String text, List<Phrase> parts) {
    public static final Phrase NONE = plain("");

    public enum Kind {
        PLAIN,
        PATTERN,
        JOINED
    }

    /**
     * Words of wick's own. The pattern is also the key in each catalogue, so it must be a literal. {0} stands for the first
     * value, which is another phrase or is shown as it is. An apostrophe needs no escape, and a brace must come as a value.
     */
    public static Phrase phrase(String pattern, Object... values) {
        List<Phrase> parts = new ArrayList<>();
        for (Object value : values) {
            parts.add(value instanceof Phrase phrase ? phrase : plain(value.toString()));
        }
        return new Phrase(Kind.PATTERN, pattern, List.copyOf(parts));
    }

    /** One of two patterns, in which {0} is the number and {1} the first of the other values. */
    public static Phrase count(long number, String one, String many, Object... values) {
        List<Object> all = new ArrayList<>(List.of(values));
        all.add(0, number);
        return phrase(number == 1 ? one : many, all.toArray());
    }

    /** A pattern from one of wick's data files. {@code CatalogueTest} must know where such patterns stand. */
    public static Phrase fromData(Json pattern, Object... values) {
        return pattern.text().isEmpty() ? NONE : phrase(pattern.text(), values);
    }

    /** Text that is the same in every language: a path, a command, or the words of a user, model or server. */
    public static Phrase plain(String text) {
        return new Phrase(Kind.PLAIN, text, List.of());
    }

    /** Leaves out the parts that are empty. A part is a phrase, or is shown as it is. */
    public static Phrase join(String separator, Collection<?> parts) {
        return joined(plain(separator), parts);
    }

    /** The items with the language's own comma between them. */
    public static Phrase list(Collection<?> items) {
        return joined(phrase(", "), items);
    }

    /** Short statements, with the language's own semicolon between them. */
    public static Phrase clauses(Collection<Phrase> clauses) {
        return joined(phrase("; "), clauses);
    }

    /** Whole sentences, one after another. */
    public static Phrase sentences(Phrase... sentences) {
        return join(" ", List.of(sentences));
    }

    private static Phrase joined(Phrase separator, Collection<?> items) {
        List<Phrase> parts = new ArrayList<>(phrase("", items.toArray()).parts());
        parts.removeIf(Phrase::isEmpty);
        if (parts.size() < 2) {
            return parts.isEmpty() ? NONE : parts.get(0);
        }
        parts.add(0, separator);
        return new Phrase(Kind.JOINED, "", List.copyOf(parts));
    }

    public boolean isEmpty() {
        return kind == Kind.PLAIN && text.isEmpty();
    }

    public String english() {
        return Catalogue.ENGLISH.text(this);
    }

    /** Up to the first line end. That keeps its translation if the lines were joined, and is in English if they are one text. */
    public Phrase firstLine() {
        String english = english();
        if (!english.contains("\n")) {
            return this;
        }
        boolean isLines = kind == Kind.JOINED && parts.get(0).text().equals("\n");
        return isLines ? parts.get(1).firstLine() : plain(english.substring(0, english.indexOf('\n')));
    }

    /** Whether any of it has a translation. */
    boolean hasWords() {
        return kind == Kind.PATTERN || parts.stream().anyMatch(Phrase::hasWords);
    }

    /** A string if it is plain, an array of the pattern and its values, or an object with what is joined. */
    Json toJson() {
        List<Json> items = new ArrayList<>();
        parts.forEach(part -> items.add(part.toJson()));
        if (kind == Kind.PATTERN) {
            items.add(0, Json.of(text));
            return Json.of(items);
        }
        return kind == Kind.PLAIN ? Json.of(text) : Json.object("join", items);
    }

    /**
     * Reads what {@link #toJson} wrote, if that still says {@code english}. Otherwise the English stays as it is, as it does in
     * a log from before there were phrases.
     */
    static Phrase fromJson(Json stored, String english) {
        try {
            Phrase phrase = fromJson(stored);
            return phrase.english().equals(english) ? phrase : plain(english);
        } catch (IllegalArgumentException damagedPattern) {
            return plain(english);
        }
    }

    private static Phrase fromJson(Json stored) {
        if (stored.isArray()) {
            List<Phrase> items = stored.items(Phrase::fromJson);
            return phrase(stored.first().text(), items.stream().skip(1).toArray());
        }
        List<Phrase> joined = stored.get("join").items(Phrase::fromJson);
        return joined.isEmpty() ? plain(stored.text()) : new Phrase(Kind.JOINED, "", joined);
    }

    @Override
    public String toString() {
        return english();
    }
}
