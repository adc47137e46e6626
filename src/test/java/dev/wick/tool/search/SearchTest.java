package dev.wick.tool.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.Json;
import dev.wick.os.Programs;
import dev.wick.os.file.FileTree;
import dev.wick.testing.Scratch;
import dev.wick.testing.Tmux;
import dev.wick.tool.Arguments;
import dev.wick.tool.Prepared;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SearchTest {
    private final Scratch scratch = new Scratch();

    @AfterEach
    void close() {
        scratch.close();
    }

    private String run(Tool tool, Object... arguments) throws Exception {
        return tool.prepare(Arguments.parse(tool.spec(), Json.object(arguments).toString()))
                .body()
                .run(Prepared.Context.detached(path -> false))
                .text();
    }

    private String grep(Object... arguments) throws Exception {
        return run(new GrepFiles(scratch.workspace(), scratch.environment()), arguments);
    }

    /** Without a run of stars inside a name, which git matches erratically. */
    private static String randomRules(Random random) {
        List<String> pieces = List.of(
                "a",
                "b",
                "*",
                "*",
                "?",
                "**",
                "/",
                "/",
                ".log",
                "[a-c]",
                "[!a]",
                "[[:alpha:]]",
                "\\#e",
                "c d",
                "\\[x]",
                "文");
        return Stream.generate(() -> (random.nextInt(4) == 0 ? "!" : "")
                        + random.ints(1 + random.nextInt(3), 0, pieces.size())
                                .mapToObj(pieces::get)
                                .collect(joining())
                        + List.of("\n", "\r\n", "  \n").get(random.nextInt(3)))
                .filter(line -> !line.matches("(?s).*([^/!]\\*\\*|\\*\\*[^/\\s]).*"))
                .limit(3)
                .collect(joining());
    }

    @Test
    void ignoreRulesAgreeWithGitCheckIgnore() {
        Tmux.need("git");
        List<String> names = List.of("a", "ab", "b.log", "c d", "#e", "文", "[x]");
        Random random = new Random(1);
        List<String> files = new ArrayList<>();
        names.forEach(
                name -> Stream.of("", "a.d/", "a.d/b/", "b/", "b/a.d/").forEach(folder -> files.add(folder + name)));
        files.forEach(file -> scratch.write(file, ""));
        files.addAll(List.of("a.d/.gitignore", ".gitignore"));
        List<String> git = List.of("git", "-C", scratch.work.toString());
        Programs.run(
                scratch.environment(),
                Stream.concat(git.stream(), Stream.of("init", "-q")).toList(),
                "",
                Duration.ofMinutes(1));
        for (int round = 0; round < 150; round++) {
            for (String file : List.of(".gitignore", "a.d/.gitignore", ".git/info/exclude")) {
                scratch.write(file, randomRules(random));
            }
            // Git matches "?" and classes against single bytes, where wick takes characters.
            List<String> asked = files.stream()
                    .filter(file -> !file.contains("文")
                            || Stream.of(".gitignore", "a.d/.gitignore", ".git/info/exclude")
                                    .noneMatch(rules -> scratch.read(rules).matches("(?s).*[?\\[].*")))
                    .toList();
            String ignored = Programs.run(
                            scratch.environment(),
                            Stream.concat(git.stream(), Stream.of("check-ignore", "-z", "--stdin"))
                                    .toList(),
                            String.join("\0", asked),
                            Duration.ofMinutes(1))
                    .output();
            Set<String> walked = new HashSet<>();
            FileTree tree = new FileTree(scratch.environment());
            tree.walk(
                    scratch.work,
                    (path, attributes) ->
                            walked.add(scratch.work.relativize(path).toString()));
            assertThat(asked.stream().filter(file -> !walked.contains(file)))
                    .as(
                            "%s%n%s%n%s",
                            scratch.read(".gitignore"),
                            scratch.read("a.d/.gitignore"),
                            scratch.read(".git/info/exclude"))
                    .containsExactlyElementsOf(Stream.of(ignored.split("\0"))
                            .filter(file -> !file.isEmpty())
                            .toList());
            assertThat(files)
                    .allMatch(file -> tree.ignores(scratch.work, scratch.work.resolve(file)) != walked.contains(file));
        }
    }

    @Test
    void grepReadsWhatItCanSkipsBinariesAndIsBounded() throws Exception {
        scratch.write("a/gbk.txt", "一\r\n端口 port\r\n".getBytes(Charset.forName("GBK")));
        scratch.write("b.txt", "\uFEFFPORT 端口".getBytes(StandardCharsets.UTF_16LE));
        scratch.write("c.bin", "port\0\1\2");
        scratch.write("many.md", "x\n".repeat(500));
        String escaped = "a/gbk.txt:2:\\xB6\\xCB\\xBF\\xDA port";
        assertThat(grep("pattern", "端口")).isEqualTo("b.txt:1:PORT 端口");
        assertThat(grep("pattern", "(?i)port")).isEqualTo(escaped + "\nb.txt:1:PORT 端口");
        assertThat(grep("pattern", "t$", "include_glob", "*.{txt,c}")).isEqualTo(escaped);
        assertThat(Stream.of(
                        grep("pattern", "t$", "include_glob", "*.c, *.txt"),
                        grep("pattern", "t$", "include_glob", "!*.md"),
                        grep("pattern", "t$", "path", "a", "include_glob", "a/*.txt")))
                .containsOnly(escaped);
        assertThatThrownBy(() -> grep("pattern", "t", "include_glob", "*.none")).hasMessageContaining("include_glob");
        assertThat(grep("pattern", "x", "path", "many.md")).hasLineCount(201).endsWith("narrow the search.]");
        assertThatThrownBy(() -> grep("pattern", "f(")).hasMessageContaining("backslash");
        assertThat(run(new GlobFiles(scratch.workspace(), scratch.environment()), "pattern", "**/*.txt"))
                .isEqualTo("a/gbk.txt\nb.txt");
    }

    @Property(seed = "1", tries = 30_000)
    void theShortcutNeverLosesAMatch(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        List<String> pieces = List.of(
                ("a b B ab | ( ) (?: (?i) * + ? {0,1} {2} { [ab] []|(] \\. \\b \\( . ^ $ {1,2} {2,} {02} [^a] [a-z]"
                                + " \\w \\W \\d \\s [\\S] [[:upper:]] [[:^upper:]] (?P<n> (a|B) 文 [文a] 😀 1 } ]")
                        .split(" "));
        String pattern = random.ints(1 + random.nextInt(6), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(joining());
        List<String> letters = random.nextBoolean()
                ? List.of("a", "b", "B")
                : List.of("a", "b", "B", ".", "(", "{", "1", " ", "文", "😀", "{02}");
        List<String> lines = Stream.generate(() -> random.ints(random.nextInt(8), 0, letters.size())
                        .mapToObj(letters::get)
                        .collect(joining()))
                .limit(30)
                .toList();
        try {
            List<String> found = new LineSearch(pattern)
                    .in((String.join("\n", lines) + "\n").getBytes(UTF_8), 99).stream()
                            .map(LineSearch.Hit::line)
                            .toList();
            assertThat(found)
                    .as(pattern)
                    .isEqualTo(lines.stream()
                            .filter(line -> com.google.re2j.Pattern.compile(pattern)
                                    .matcher(line)
                                    .find())
                            .toList());
        } catch (ToolException invalid) {
            assertThatThrownBy(() -> com.google.re2j.Pattern.compile(pattern)).isInstanceOf(RuntimeException.class);
        }
    }

    @Test
    void theShortcutRulesOutTextForPatternsWithAndWithoutPlainText() {
        for (String pattern :
                List.of("value7 =", "[qz]{2}[0-9]", "(?i)(get|set)\\w*\\(", "\\d+-\\d+-\\d+", "(?:TODO|FIXME).*|XXX")) {
            RunFilter filter = new RunFilter(pattern);

            assertThat(filter.mayMatch("int value8 = quiz(1-2);".getBytes(UTF_8)))
                    .as(pattern)
                    .isFalse();
        }
    }

    @Test
    void aPatternWithMoreRunsThanTheShortcutHoldsStillMatches() throws Exception {
        scratch.write("f", "a rather long line with word69 in it\n");
        for (int words : List.of(1, 30, 64, 70)) {
            String pattern =
                    IntStream.range(70 - words, 70).mapToObj(i -> "word" + i).collect(joining("|"));

            assertThat(grep("pattern", pattern)).startsWith("f:1:");
        }
    }

    @Test
    void theEndOfALineMatchesBeforeACarriageReturnAndInAnotherEncoding() throws Exception {
        IntStream.range(0, 10).forEach(i -> scratch.write("f" + i, "line " + i + "\r\n"));
        scratch.write("gbk", "端口设置 line 7\n".getBytes(Charset.forName("GBK")));

        assertThat(grep("pattern", "\\s[57]$"))
                .isEqualTo("f5:1:line 5\nf7:1:line 7\ngbk:1:\\xB6\\xCB\\xBF\\xDA\\xC9\\xE8\\xD6\\xC3 line 7");
    }
}
