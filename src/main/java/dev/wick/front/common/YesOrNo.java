package dev.wick.front.common;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import java.text.Normalizer;
import java.util.Locale;

/** The messages that count as a typed Y or N. They are the same in every chat, whatever its language. */
public final class YesOrNo {
    private static final Json WORDS = Resources.json("yes-or-no.jsonc");

    private YesOrNo() {}

    public static boolean isEither(String text) {
        return isYes(text) || isAmong("no", text);
    }

    public static boolean isYes(String text) {
        return isAmong("yes", text);
    }

    /** Full-width forms count, and so does one 。 or ！ at the end. A question mark or any other word does not. */
    private static boolean isAmong(String list, String text) {
        String word = Normalizer.normalize(text, Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .replaceFirst("[。!]\\z", "");
        return WORDS.get(list).items(Json::text).contains(word);
    }
}
