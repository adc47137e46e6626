package dev.wick.os.file;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.os.Programs;
import dev.wick.testing.Dice;
import dev.wick.testing.Fuzz;
import dev.wick.testing.Scratch;
import dev.wick.testing.Tmux;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Odd patterns and odd names, against git. Each folder has rules of its own, so one run of git judges them all. */
class IgnoreRulesFuzzTest {
    private static final String[] NAME_PIECES = {
        "a", "b", "Z", "1", "-", "]", "[", "!", "#", " ", "\\", "*", ":", "\t", "\r"
    };
    private static final String[] PATTERN_PIECES = {
        "a", "b", "*", "*", "?", "/", "/", "**/", "/**", "***/", " ", "\\ ", "\\\\", "\\", "\\/", "!", "\\!", "#",
        "\\*", "[", "]", "-", "\r"
    };
    private static final String[] CLASS_PIECES = {
        "a",
        "b",
        "Z",
        "-",
        "-",
        "]",
        "[",
        "\\",
        "\\]",
        "!",
        "^",
        "/",
        ":",
        "[:",
        ":]",
        "[:alpha:]",
        "[:blank:]",
        "[:space:]",
        "[:cntrl:]",
        "[:graph:]",
        "[:print:]",
        "[:punct:]",
        "[:nope:]"
    };

    private final Scratch scratch = new Scratch();

    @AfterEach
    void close() {
        scratch.close();
    }

    private static String rule(Dice dice) {
        String pattern = String.join(
                "",
                dice.several(
                        3, () -> dice.oneIn(3) ? "[" + dice.text(4, CLASS_PIECES) + "]" : dice.pick(PATTERN_PIECES)));
        // Versions of git differ on stars that follow plain text within a name.
        return pattern.matches("(?s).*[^/*]\\*\\*.*")
                ? rule(dice)
                : dice.pick("", "", "*\n!") + pattern + dice.pick("\n", "\r\n", " \n");
    }

    private String git(String input, String... arguments) {
        return Programs.run(
                        scratch.environment(),
                        Stream.concat(Stream.of("git", "-C", scratch.work.toString()), Stream.of(arguments))
                                .toList(),
                        input,
                        Duration.ofMinutes(1))
                .output();
    }

    private boolean ignores(IgnoreRules rules, String path) {
        Path at = scratch.work.resolve(path.substring(0, path.indexOf('/')));
        for (Path name : at.relativize(scratch.work.resolve(path))) {
            at = at.resolve(name);
            if (rules.ignores(at.toString(), name.toString(), !at.equals(scratch.work.resolve(path)))) {
                return true;
            }
        }
        return false;
    }

    @Test
    void rulesAgreeWithGit() {
        Tmux.need("git");
        git("", "init", "-q");
        Fuzz.check(1, this::compareWithGit);
    }

    private void compareWithGit(Dice dice) {
        Map<String, List<String>> pathsByFolder = new LinkedHashMap<>();
        for (int i = 0; i < 1500; i++) {
            String folder = "f" + i;
            scratch.write(folder + "/.gitignore", String.join("", dice.several(2, () -> rule(dice))));
            pathsByFolder.put(
                    folder,
                    Stream.generate(() -> folder + "/"
                                    + String.join(
                                            "/", dice.several(dice.oneIn(2) ? 1 : 3, () -> dice.text(2, NAME_PIECES))))
                            .limit(40)
                            .toList());
        }
        Set<String> ignored = new HashSet<>(List.of(git(
                        pathsByFolder.values().stream().flatMap(List::stream).collect(joining("\0")),
                        "check-ignore",
                        "--no-index",
                        "-z",
                        "--stdin")
                .split("\0")));
        assertThat(ignored).hasSizeBetween(5000, 50_000);
        List<String> disagreements = new ArrayList<>();
        pathsByFolder.forEach((folder, paths) -> {
            IgnoreRules rules = IgnoreRules.NONE.plus(
                    scratch.work.resolve(folder + "/.gitignore"), scratch.work.resolve(folder), refusal -> {
                        throw new UncheckedIOException(refusal);
                    });
            paths.stream()
                    .filter(path -> ignores(rules, path) != ignored.contains(path))
                    .limit(1)
                    .forEach(path -> disagreements.add(
                            Json.of(List.of(scratch.read(folder + "/.gitignore"), path, ignored.contains(path)))
                                    .toString()));
        });
        assertThat(disagreements).isEmpty();
    }

    @Test
    void oddClassesEscapesAndLineEndsAreReadAsGitReadsThem() {
        Path file = scratch.write(
                "f/.gitignore",
                "Icon\r\r\nx\\\\ \ny\\ \n[a/]1\n[a-\\c]2\n[[:punct:]]3\n[4\n[[:nope:]a]5\nd\\/e\n/**\\/g\n");
        IgnoreRules rules = IgnoreRules.NONE.plus(file, file.getParent(), refusal -> {
            throw new UncheckedIOException(refusal);
        });
        assertThat(List.of("Icon\r", "x\\", "y ", "a1", "b2", "_3", "d/e", "a/b/g"))
                .allMatch(name -> ignores(rules, "f/" + name));
        assertThat(List.of("Icon", "x\\ ", "y", "[4", "a5", "g")).noneMatch(name -> ignores(rules, "f/" + name));
    }
}
