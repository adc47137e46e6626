package dev.wick.worktree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.os.Programs;
import dev.wick.testing.Scratch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A repository with one commit in a scratch folder. */
public final class Checkout {
    private Checkout() {}

    public static void init(Scratch scratch) {
        scratch.write(
                "a.txt", IntStream.range(0, 60).mapToObj(n -> "row " + n + "\n").collect(Collectors.joining()));
        scratch.write(".gitignore", "*.ini\n");
        sh(
                scratch,
                scratch.work,
                "git init -q -b main && git config user.name t && git config user.email t@t && git add -A && git commit -qm one");
    }

    public static String sh(Scratch scratch, Path folder, String line) {
        Programs.Result result = Programs.run(
                scratch.environment(),
                List.of("sh", "-c", "cd \"$0\" && " + line, folder.toString()),
                "",
                Duration.ofSeconds(60));
        assertThat(result.status()).as(line + ": " + result.errors()).isZero();
        return result.output();
    }

    public static String edit(int row, String text) {
        return "perl -pi -e 's/^row " + row + "$/" + text + "/' a.txt";
    }
}
