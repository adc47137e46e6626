package dev.wick.base;

/**
 * The language of the person at this process's terminal. Only what draws or prints for that terminal may use it. A session
 * can be shown on other screens and in chats, so its text travels as a {@link Phrase}.
 */
public final class UserLanguage {
    private static volatile Catalogue current = Catalogue.ENGLISH;

    private UserLanguage() {}

    public static Catalogue current() {
        return current;
    }

    public static void set(Catalogue chosen) {
        current = chosen;
    }

    /** Translates {@link Phrase#phrase}. The language can change, so the result must not be kept in a constant. */
    public static String tr(String pattern, Object... values) {
        return current.tr(pattern, values);
    }

    public static String tr(Phrase phrase) {
        return current.text(phrase);
    }
}
