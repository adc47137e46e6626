package dev.wick.os.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Scratch;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TemporaryFilesTest {
    @Test
    void aWriteClearsAwayOnlyWhatADeadWriterLeft() throws IOException {
        try (Scratch scratch = new Scratch()) {
            String live = ".wick-" + ProcessHandle.current().pid();
            String dead = ".wick-" + Integer.MAX_VALUE;
            Stream.of(live + "-a.tmp", dead + "-a.tmp", dead + "-a.bak", ".wick-notes.tmp")
                    .forEach(name -> scratch.write(name, ""));
            assertThat(scratch.write(live + "-b.tmp", "").toFile().setLastModified(0))
                    .isTrue();
            SafeFiles.write(scratch.work.resolve("new"), new byte[1]);
            assertThat(scratch.work.toFile().list())
                    .containsExactlyInAnyOrder("new", live + "-a.tmp", dead + "-a.bak", ".wick-notes.tmp");
        }
    }
}
