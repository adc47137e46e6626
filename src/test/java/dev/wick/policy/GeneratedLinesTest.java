package dev.wick.policy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.policy.rule.Rules;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Mode;
import dev.wick.testing.Scratch;
import dev.wick.tool.WorkspacePlaces;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Properties of the shell parser. No line here is ever run. */
class GeneratedLinesTest {
    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }

    @Property(seed = "1", tries = 3000)
    void noLineThatHidesAWriteIsReadOnly(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> writes = List.of(
                "touch m",
                "ls >m",
                "ls 2>>m",
                "ls &>m",
                "ls >|m",
                "cat <>m",
                "echo x | tee m",
                "sort -om a",
                "sed -ni p a",
                "t\\ouch m",
                "git stash",
                "uniq {a,a}",
                "sort {-o,m} a",
                "git config a.b c",
                "date 0101",
                "awk '{print > \"m\"}' a",
                "cd a && cd .. && touch m",
                "find . -fls m",
                ">m");
        List<UnaryOperator<String>> hidings = List.of(
                c -> "ls; " + c,
                c -> c + " && ls",
                c -> "ls || " + c,
                c -> "[[ -f a ]] && " + c,
                c -> "cd a && cd .. && " + c,
                c -> "ls | " + c,
                c -> "ls & " + c,
                c -> "ls #'\n" + c,
                c -> "( " + c + "\n)",
                c -> "{ " + c + "\n}",
                c -> "echo $( " + c + "\n)",
                c -> "echo \"a'$( " + c + "\n)'\"",
                c -> "echo `" + c.replaceAll("[\\\\`$]", "\\\\$0") + "\n`",
                c -> "cat <( " + c + "\n)",
                c -> "x=$( " + c + "\n)",
                c -> "echo ${x:-$( " + c + "\n)}",
                c -> "sh -c " + quoted(c),
                c -> "env timeout 5 bash -c " + quoted(c),
                c -> "eval " + quoted(c),
                c -> "echo a | xargs sh -c " + quoted(c),
                c -> "find . -exec sh -c " + quoted(c) + " \\;",
                c -> "for i in 1; do " + c + "\ndone",
                c -> "if ls; then " + c + "\nfi",
                c -> "case a in a) " + c + "\n;; esac",
                c -> "cat <<<\"$( " + c + "\n)\"",
                c -> "cat <<'A'\n'\nA\n" + c,
                c -> "cat <<E" + c.length() + "\n$( " + c + "\n)\nE" + c.length() + "\nls",
                c -> "echo \\' a#b \"\\\"\"; " + c,
                c -> "echo $'\\''; " + c,
                c -> "echo $(( $( " + c + "\n) ))");
        String line = writes.get(random.nextInt(writes.size()));
        for (int depth = random.nextInt(5); depth > 0; depth--) {
            line = hidings.get(random.nextInt(hidings.size())).apply(line);
        }
        try (Scratch empty = new Scratch()) {
            Policy plan = new Policy(Mode.YOLO, false, true, false, Rules.NONE);
            assertThat(plan.judge(
                            "bash",
                            List.of(new Effect(Effect.Kind.RUN, line)),
                            new WorkspacePlaces(empty.workspace(), empty.environment())))
                    .as(line)
                    .isInstanceOf(Verdict.Deny.class);
        }
    }

    @Property(seed = "1", tries = 5000)
    void anyTextGetsAVerdict(@ForAll long seed) {
        List<String> pieces = List.of(
                "ls",
                " ",
                "\n",
                "\\",
                "'",
                "\"",
                "`",
                "$",
                "(",
                ")",
                "{",
                "}",
                "[",
                "]",
                "<",
                ">",
                "<<",
                "|",
                "&",
                ";",
                "#",
                "*",
                "=",
                "-c",
                "-exec",
                "sh ",
                "env ",
                "find ",
                "case ",
                " in ",
                "esac",
                "for ",
                "git ",
                "xargs -I");
        String line = new Random(seed)
                .ints(1 + Math.floorMod(seed, 14), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(joining());
        try (Scratch empty = new Scratch()) {
            assertThat(new Policy(Mode.ASK_ALL, false, false, false, Rules.NONE)
                            .judge(
                                    "bash",
                                    List.of(new Effect(Effect.Kind.RUN, line)),
                                    new WorkspacePlaces(empty.workspace(), empty.environment())))
                    .isInstanceOf(Verdict.Ask.class);
        }
    }
}
