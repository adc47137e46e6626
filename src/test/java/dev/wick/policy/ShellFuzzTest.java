package dev.wick.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.os.Programs;
import dev.wick.os.process.Shell;
import dev.wick.policy.rule.Places;
import dev.wick.policy.rule.Rules;
import dev.wick.policy.shell.ShellLine;
import dev.wick.policy.shell.Word;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Mode;
import dev.wick.testing.Dice;
import dev.wick.testing.Fuzz;
import dev.wick.testing.Scratch;
import dev.wick.testing.Tmux;
import dev.wick.tool.WorkspacePlaces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The parser against bash. The lines can run only the function {@code say}: PATH leads nowhere. */
class ShellFuzzTest {
    private static final String PRELUDE = """
            PATH=/nonexistent
            exec 3>&1 >/dev/null 2>&1
            say() { printf '%s\\37' say "$@" >&3; printf '\\36' >&3; }
            while IFS= read -rd '' line; do eval "$line" </dev/null; printf '\\35' >&3; done
            """;

    /** For each line, the words of each {@code say} that bash ran. */
    private static List<List<List<String>>> saidBy(List<String> lines) {
        Tmux.need("bash");
        try (Scratch scratch = new Scratch()) {
            String output = Programs.run(
                            scratch.environment(),
                            List.of("bash", "-c", "cd \"$0\"\n" + PRELUDE, scratch.work.toString()),
                            String.join("\0", lines) + "\0",
                            Duration.ofMinutes(2))
                    .output();
            assertThat(terminated(output, "\35")).hasSameSizeAs(lines);
            return terminated(output, "\35").stream()
                    .map(line -> terminated(line, "\36").stream()
                            .map(said -> terminated(said, "\37"))
                            .toList())
                    .toList();
        }
    }

    private static List<String> terminated(String text, String end) {
        List<String> pieces = List.of(text.split(end, -1));
        return pieces.subList(0, pieces.size() - 1);
    }

    private static List<List<String>> wordsIn(ShellLine line) {
        return line.parts().stream()
                .map(part -> part.words().stream().map(Word::text).toList())
                .toList();
    }

    private static String wordPiece(Dice dice) {
        return switch (dice.below(6)) {
            case 0 -> "'" + dice.text(3, "", "a", " ", "\"", "\\", "$a", "\n", "#", ";", "*", "~") + "'";
            case 1 ->
                dice.pick("\"", "$\"")
                        + dice.text(3, "", "a", " ", "'", "\\\"", "\\\\", "\\a", "\\$", "\\\n", "$ ", "\n", "<(", "~")
                        + "\"";
            case 2 -> "\\" + dice.pick("a", " ", "'", "\"", "\\", "\n", "#", ";", "$", "*", "~", "😀");
            case 3 -> "$'" + dice.text(2, "a", " ", "\"", "\\'", "\\n") + "'";
            case 4 -> dice.pick(" ", "\t", "  ");
            default ->
                dice.pick(
                        "a", "1", "=", "a=", ":", "#", "~", "~/", "{", "}", ",", "..", "]", "!", "%", "-", "漢", "\r",
                        "\u00A0", "$/");
        };
    }

    @Test
    void aWordThatIsCalledLiteralIsWhatBashPasses() {
        Fuzz.check(1, dice -> {
            List<String> lines = Stream.generate(() -> "say " + String.join("", dice.several(6, () -> wordPiece(dice)))
                            + dice.pick("", "", "", "\\"))
                    .filter(line -> !new ShellLine(line).isObscure()
                            && new ShellLine(line).parts().size() == 1)
                    .filter(line -> new ShellLine(line)
                            .parts().get(0).words().stream()
                                    .allMatch(word ->
                                            word.isLiteral() && !word.text().startsWith("~")))
                    .limit(8000)
                    .toList();
            List<List<List<String>>> said = saidBy(lines);
            for (int i = 0; i < lines.size(); i++) {
                assertThat(wordsIn(new ShellLine(lines.get(i))))
                        .as(lines.get(i))
                        .isEqualTo(said.get(i));
            }
        });
    }

    private static String compound(Dice dice, int depth) {
        if (depth == 0) {
            return "say w" + dice.below(1000);
        }
        String form = dice.pick(
                "@; @",
                "@ && @",
                "! @\n@",
                ": || :; @",
                ": | { @\n}",
                "( @\n)",
                "{ @\n}",
                ": $( @\n)",
                ": \"$( @\n)\"",
                "v=$( @\n)",
                "v=1 say v; @",
                "2>&1 say r; @",
                "if @\nthen @\nelse :; fi",
                "for i in 1; do @\ndone",
                "for i do :; done; @",
                "while ! :; do :; done; @",
                "until @\n:; do :; done",
                "case a in (b|a) @\n;; esac",
                "case a in\nesac1) ;; a) @\n;& b) @\nesac",
                "case a\nin a) @\nesac",
                "time say t; @",
                "time -p\tsay t; @",
                "time -- say t; @",
                ": <<<a; @",
                ": # '\n@",
                ": <<-'E'\n'\n\tE\n@",
                ": <<E\n$(say h)\nE\n@",
                ": <<E $(say s\n)\n'\nE\n@",
                "((1)); @",
                "[[ a ]] && @",
                "{ { @\n} }",
                ": ${v:+a}; @");
        return Pattern.compile("@")
                .matcher(form)
                .replaceAll(at -> Matcher.quoteReplacement(compound(dice, dice.below(depth))));
    }

    /** The shell removes a backslash and the line end after it almost anywhere, even inside a keyword or an operator. */
    private static String continued(String line, Dice dice) {
        int at = dice.below(line.length());
        return dice.oneIn(3) ? line : line.substring(0, at) + "\\\n" + line.substring(at);
    }

    /** In a line that is called obscure, bash may give a command more words. */
    private static boolean isFound(List<String> said, ShellLine line) {
        return wordsIn(line).contains(line.isObscure() ? said.subList(0, Math.min(2, said.size())) : said);
    }

    @Test
    void everyCommandThatBashRunsIsFound() {
        Fuzz.check(1, dice -> {
            List<String> lines = Stream.generate(() -> continued(compound(dice, 1 + dice.below(3)), dice))
                    .limit(1500)
                    .toList();
            // In a subshell, because some broken lines end bash itself.
            List<List<List<String>>> said = saidBy(lines.stream()
                    .map(line -> "(eval " + Shell.quote(line) + ")")
                    .toList());
            assertThat(said).filteredOn(List::isEmpty).hasSizeLessThan(lines.size() / 10);
            assertThat(IntStream.range(0, lines.size())
                            .filter(i -> !said.get(i).stream()
                                    .allMatch(words -> isFound(words, new ShellLine(lines.get(i)))))
                            .mapToObj(lines::get))
                    .isEmpty();
        });
    }

    @Test
    void continuedLinesHideNoCommand() {
        for (String line : List.of(
                ": <<E\nE\\\n\nsay a",
                "ti\\\nme -p say a",
                ": \"$\\\n(say a)\"",
                ": &\\\n& say a",
                ": <<E $(:\nsay a\n)\nE")) {
            assertThat(wordsIn(new ShellLine(line))).as(line).contains(List.of("say", "a"));
        }
    }

    @Test
    void aWordThatBashMayChangeIsNotLiteral() {
        for (String word : List.of("a=~", "a=b:~/c", "~''", "'\n'\\")) {
            assertThat(new ShellLine("say " + word).parts().get(0).arguments())
                    .as(word)
                    .singleElement()
                    .matches(Word::computed);
        }
    }

    @Test
    void aSemicolonThatBashMayLoseMakesTheLineObscure() {
        assertThat(new ShellLine("echo $(cat <<E\nE\nsort a; ls -o b)").isObscure())
                .isTrue();
        assertThat(new ShellLine("echo \"$(cat <<'E'\na; b\nE\n)\"; ls").isObscure())
                .isFalse();
    }

    /** {@code say} stands for any reader, and tells the folder in which bash really runs it. */
    @Test
    void aLineThatRunsUnaskedReadsOnlyInTheWorkspaceHoweverItsCdsEnd() throws IOException {
        Tmux.need("bash");
        try (Scratch scratch = new Scratch()) {
            scratch.write("a/b/f", "");
            Files.createSymbolicLink(scratch.work.resolve("link"), Path.of("a/b"));
            Places places = new WorkspacePlaces(scratch.workspace(), scratch.environment());
            Policy policy = new Policy(Mode.ASK, false, false, false, Rules.NONE);
            Fuzz.check(1, dice -> {
                List<String> lines = Stream.generate(() -> lineOfCds(dice))
                        .limit(4000)
                        .filter(line -> policy.judge("bash", List.of(new Effect(Effect.Kind.RUN, line)), places)
                                instanceof Verdict.Allow)
                        .toList();
                assertThat(lines).filteredOn(line -> line.contains("cd ..")).hasSizeGreaterThan(20);
                List<List<List<String>>> said = saidBy(lines.stream()
                        .map(line -> "(cd " + scratch.work + "; unset OLDPWD; "
                                + line.replace("ls", "say \"$(pwd -P)\"") + "\nwait)")
                        .toList());
                for (int i = 0; i < lines.size(); i++) {
                    assertThat(said.get(i))
                            .as(lines.get(i))
                            .allMatch(words -> Path.of(words.get(1)).startsWith(scratch.work));
                }
            });
        }
    }

    private static String lineOfCds(Dice dice) {
        List<String> steps = dice.several(
                5,
                () -> dice.pick("cd a", "cd a", "cd b", "cd link", "cd none", "cd ..", "cd ..", "cd -", "false", "true")
                        + dice.pick(" && ", " && ", "; ", "; ", " || ", "\n", " &&\n", " | ", " & "));
        return String.join("", steps) + "ls";
    }
}
