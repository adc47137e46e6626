package dev.wick.front.tui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Phrase;
import dev.wick.protocol.Command;
import dev.wick.protocol.PromptCommand;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HiddenCommandTest {
    @ParameterizedTest
    @ValueSource(strings = {"/plan", "/plan a new page"})
    void aPromptCommandThatWicksOwnHidesIsNamed(String line) {
        try (Desk desk = new Desk(100, 24)) {
            desk.prompts.add(new PromptCommand("plan", "project", Phrase.NONE));
            assertThat(desk.enter(line).screen()).contains("The command or skill of that name is /project:plan.");
            assertThat(desk.commands).noneMatch(Command.Say.class::isInstance);
        }
    }
}
