package dev.wick.front.common;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import dev.wick.protocol.Answer;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The words that answer a question. They are the same on the screen and in every chat, whatever the language. */
public final class YesOrNo {
    private static final Json WORDS = Resources.json("yes-or-no.jsonc");

    private YesOrNo() {}

    public static boolean isEither(String text) {
        return choiceIn(text)
                .filter(choice -> choice == Answer.Choice.YES || choice == Answer.Choice.NO)
                .isPresent();
    }

    public static boolean isYes(String text) {
        return choiceIn(text).equals(Optional.of(Answer.Choice.YES));
    }

    /** Full-width forms count, and so does one 。 or ！ at the end. A question mark or any other word does not. */
    public static Optional<Answer.Choice> choiceIn(String text) {
        String word = Normalizer.normalize(text, Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .replaceFirst("[。!]\\z", "");
        return Stream.of(Answer.Choice.values())
                .filter(choice -> WORDS.get(choice.name()).items(Json::text).contains(word))
                .findFirst();
    }
}
