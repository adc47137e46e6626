package dev.wick.front.chat;

import dev.wick.front.common.YesOrNo;
import dev.wick.protocol.Answer;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A message, read as an answer: "y", "3 y", "y 3" or "#3 some words".
 *
 * @param number that of the question which it names, or 0
 * @param words what is left without the number
 */
record TypedAnswer(int number, String words) {
    private static final Pattern MARKED =
            Pattern.compile("(?s)[#＃](?<number>\\p{Nd}{1,6})(?!\\p{Nd})[\\p{Zs}.,:，：]*(?<words>.+)");
    private static final Pattern NUMBER_FIRST =
            Pattern.compile("(?<number>\\p{Nd}{1,6})[\\p{Zs}.,:，：]*(?<words>\\P{Nd}+)");
    private static final Pattern NUMBER_LAST =
            Pattern.compile("(?<words>\\P{Nd}+?)\\p{Zs}*[#＃]?(?<number>\\p{Nd}{1,6})");

    /** Without its "#", a number names a question only beside a word such as "yes". */
    static TypedAnswer read(String text) {
        for (Pattern form : List.of(MARKED, NUMBER_FIRST, NUMBER_LAST)) {
            Matcher parts = form.matcher(text);
            if (parts.matches()) {
                TypedAnswer answer = new TypedAnswer(Integer.parseInt(parts.group("number")), parts.group("words"));
                if (answer.number > 0 && (form.equals(MARKED) || answer.choice().isPresent())) {
                    return answer;
                }
            }
        }
        return new TypedAnswer(0, text);
    }

    Optional<Answer.Choice> choice() {
        return YesOrNo.choiceIn(words);
    }
}
