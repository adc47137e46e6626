package dev.wick.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Phrase;
import dev.wick.protocol.Event;
import dev.wick.protocol.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The samples are what the real programs printed for small projects with one fault. */
class OutputExcerptTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mvn-test      | CartTest.adds:1 expected: <3> but was: <-1> | Tests run: 2, Failures: 1
            mvn-build     | A.java:[1,27] cannot find symbol            | variable y
            pytest        | test_a.py::test_add - assert -1 == 3        | 1 failed, 2 passed
            pytest-import | No module named                             | test_b.py
            cargo-build   | error[E0308]: mismatched types              | src/lib.rs:4:18
            cargo-test    | panicked at src/lib.rs:3:20                 | right: 3
            go-build      | b.go:2:23: undefined: y                     | build failed
            go-test       | a_test.go:4: got -1, want 3                 | FAIL: TestAdd
            npm-jest      | ● adds                                      | Received: -1
            npm-node      | not ok 2 - adds                             | -1 !== 3
            npm-build     | Cannot find module                          | nope
            npm-missing   | Missing script                              | lint
            """)
    void theLinesSayWhyARunFailed(String sample, String first, String second) throws IOException {
        String output = Files.readString(Path.of("src/test/resources/failures", sample + ".txt"));
        List<String> lines = OutputExcerpt.of(new Event.ToolFinished(
                new Message.ToolResult("1", output, List.of(), true),
                Event.ToolFinished.Status.FAILED,
                Phrase.NONE,
                0));
        assertThat(lines).hasSizeLessThan(5);
        assertThat(String.join("\n", lines)).contains(first, second).doesNotContain("Help 1", "complete log");
    }
}
