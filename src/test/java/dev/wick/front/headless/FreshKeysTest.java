package dev.wick.front.headless;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class FreshKeysTest {
    private static final String ANSWER = "\033[24;31R";

    private final StringBuilder sent = new StringBuilder();

    private FreshKeys keys(String input) {
        return new FreshKeys(new ByteArrayInputStream(input.getBytes(UTF_8)), sent::append);
    }

    @Test
    void aKeyThatWasPressedBeforeThePromptWasShownIsDropped() throws IOException {
        FreshKeys keys = keys(ANSWER + "y" + "y\033" + ANSWER + "\033[An");
        keys.startAfterShown();
        assertThat(keys.read()).isEqualTo('y');
        keys.startAfterShown();
        assertThat(keys.read()).isEqualTo('n');
        assertThat(sent).startsWith("\033[6n\033[6n");
    }

    @Test
    void aTerminalThatNeverAnswersCanStillApprove() throws IOException {
        FreshKeys keys = keys("y");
        keys.startAfterShown();
        assertThat(keys.read()).isEqualTo('y');
    }
}
