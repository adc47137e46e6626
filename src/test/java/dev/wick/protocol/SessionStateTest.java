package dev.wick.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Phrase;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SessionStateTest {
    private final SessionState state = new SessionState();
    private long seq;

    @Test
    void aRewindBringsBackTheEarlierSizeOfTheContextAndKeepsTheCost() {
        main(reply(100));
        long second = main(new Event.UserSaid("more", List.of()));
        main(reply(900));
        main(new Event.Compacted("summary", seq, 300, Usage.NONE));
        assertThat(state.contextTokens()).isEqualTo(300);

        main(new Event.Rewound(second));

        assertThat(state.contextTokens()).isEqualTo(100);
        assertThat(state.usage().tokens()).isEqualTo(1000);
    }

    @Test
    void aSubAgentAddsToTheCostAndToNothingElse() {
        main(new Event.ModelSelected("b", "", "big", 1000));
        Stream.of(new Event.AgentStarted("main", "c"), new Event.ModelSelected("b", "", "small", 10), reply(50))
                .forEach(event -> state.accept(new Entry(++seq, 0, "worker-1", event)));

        assertThat(state.model().model()).isEqualTo("big");
        assertThat(List.of(state.usage().tokens(), state.contextTokens())).containsExactly(50L, 0L);
        assertThat(state.subAgents()).isOne();
    }

    @Test
    void aQuestionIsOpenUntilItsOwnAnswerOrTheEndOfTheTurn() {
        Question question = Question.of(Question.Kind.OPEN, Phrase.plain("?"), Phrase.NONE, Preview.text(""));
        Stream.of("q1", "q2", "q3").forEach(id -> main(new Event.Asked(question.withId(id))));
        main(new Event.Answered("q2", Answer.of(Answer.Choice.YES)));
        assertThat(state.questions()).extracting(Question::id).containsExactly("q1", "q3");

        main(new Event.TurnEnded(Event.TurnEnded.Outcome.DONE, Phrase.NONE));
        assertThat(state.questions()).isEmpty();
    }

    private long main(Event event) {
        state.accept(new Entry(++seq, 0, Entry.MAIN_AGENT, event));
        return seq;
    }

    private static Event reply(long tokens) {
        return new Event.Replied(
                new Message.Assistant("", List.of()), Stop.COMPLETE, new Usage(tokens, 0, 0, 0, null), 0);
    }
}
