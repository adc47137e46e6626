package dev.wick.front.tui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Phrase;
import dev.wick.protocol.PromptCommand;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HiddenCommandTest {
    @ParameterizedTest
    @ValueSource(strings = {"/plan", "/plan a new page"})
    void aPromptCommandThatWicksOwnHidesIsNamed(String line) {
        try (Desk desk = new Desk(100, 24)) {
            desk.prompts.add(new PromptCommand("plan", Phrase.NONE, "Plan $ARGUMENTS"));
            assertThat(desk.enter(line).screen()).contains("wick's own /plan hides your command");
        }
    }
}
