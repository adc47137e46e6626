package dev.wick.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.config.ConfigException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SignInTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"login", "auth login", "login deepseek", "logout OpenAI", "auth login claude", "setup ollama"})
    void anotherAgentsCommandPointsToSetUp(String line) {
        assertThatThrownBy(() -> Grammar.parse(List.of(line.split(" ")))).hasMessageContaining("--setup");
    }

    @ParameterizedTest
    @ValueSource(strings = {"login page", "setup eslint", "login fails with openai"})
    void aTaskMayStartWithTheSameWord(String line) throws ConfigException {
        assertThat(Grammar.parse(List.of(line.split(" "))).options().words).hasSameElementsAs(List.of(line.split(" ")));
    }
}
