package dev.wick.os.file;

import dev.wick.os.Environment;
import dev.wick.os.Programs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Asks git which files it tracks. */
public final class TrackedFiles {
    private TrackedFiles() {}

    /** The names below {@code folder}, as these options of {@code git ls-files} choose them. There are none without git or a repository. */
    public static List<String> below(String folder, Environment environment, String... options) {
        Optional<Path> git = environment.program("git");
        if (git.isEmpty()) {
            return List.of();
        }
        List<String> line =
                new ArrayList<>(List.of(git.get().toString(), "-C", folder, "-c", "core.fsmonitor=", "ls-files", "-z"));
        line.addAll(List.of(options));
        String names =
                Programs.run(environment, line, "", Duration.ofSeconds(10)).output();
        return Stream.of(names.split("\0", -1)).filter(name -> !name.isEmpty()).toList();
    }
}
