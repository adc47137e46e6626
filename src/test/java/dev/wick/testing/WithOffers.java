package dev.wick.testing;

import dev.wick.protocol.Question;
import java.util.List;

/** Gives a question answers to choose from. */
public final class WithOffers {
    private WithOffers() {}

    public static Question of(Question question, String... offers) {
        return new Question(
                question.id(),
                question.kind(),
                question.title(),
                question.caution(),
                question.allowedBy(),
                question.preview(),
                List.of(offers),
                question.dangerous(),
                question.call());
    }
}
