package dev.wick.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Screens kept in src/test/resources/screens. To accept a change: mvn test -DupdateSnapshots, then read the diff. */
public final class Snapshots {
    private Snapshots() {}

    public static void match(String name, int columns, String... screens) throws IOException {
        String all = String.join("=".repeat(columns) + "\n", screens);
        Path file = Path.of("src/test/resources/screens/" + name + ".txt");
        if (System.getProperty("updateSnapshots") != null) {
            Files.writeString(file, all);
        }
        assertThat(all).isEqualTo(Files.readString(file));
    }
}
