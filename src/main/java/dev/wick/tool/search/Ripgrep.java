package dev.wick.tool.search;

import dev.wick.os.Environment;
import dev.wick.os.process.Programs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Uses ripgrep, where a working one is installed, to rule files out. The built-in search still reads those that
 * remain, so the results are the same with it or without.
 */
final class Ripgrep {
    /** Starting it costs more than searching fewer files than this. */
    private static final int MIN_FILES = 50;

    private static final Duration LIMIT = Duration.ofSeconds(30);
    /** On plain ASCII the two dialects agree. Any other file may be in an encoding that only wick decodes. */
    private static final String NOT_PLAIN = "(?-u:[\\x00\\x80-\\xFF])";
    /** Except on these, which mean something else to ripgrep. */
    private static final Pattern OTHER_MEANING = Pattern.compile("\\\\[<>QAz]|&&|--|~~|\\[[^\\]]*\\[|\\{[^}]*[^\\d,}]");

    private Ripgrep() {}

    /** The files that may match; all of them if ripgrep cannot tell. */
    static List<Path> narrow(Environment environment, String pattern, List<Path> files) {
        Optional<Path> program =
                files.size() < MIN_FILES || OTHER_MEANING.matcher(pattern).find()
                        ? Optional.empty()
                        : environment.program("rg");
        if (program.isEmpty()) {
            return files;
        }
        Stream<String> options = Stream.of(
                program.get().toString(),
                "--no-config",
                "--files-with-matches",
                "--null",
                "--text",
                "--crlf",
                "--encoding=none",
                "-e",
                NOT_PLAIN,
                "-e",
                pattern,
                "--");
        Programs.Result result = Programs.run(
                environment,
                Stream.concat(options, files.stream().map(Path::toString)).toList(),
                "",
                LIMIT);
        boolean worked = result.errors().isEmpty()
                && (result.succeeded()
                        ? result.output().endsWith("\0")
                        : result.status() == 1 && isRipgrep(environment, program.get()));
        Set<String> candidates = new HashSet<>(List.of(result.output().split("\0", -1)));
        return worked
                ? files.stream()
                        .filter(file -> candidates.contains(file.toString()))
                        .toList()
                : files;
    }

    /** Status 1 means "no match" only from the real thing. */
    private static boolean isRipgrep(Environment environment, Path program) {
        return Programs.run(environment, List.of(program.toString(), "--version"), "", LIMIT)
                .output()
                .startsWith("ripgrep");
    }
}
