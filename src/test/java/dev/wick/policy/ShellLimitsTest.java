package dev.wick.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.policy.rule.Rules;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Mode;
import dev.wick.testing.Fuzz;
import dev.wick.testing.Scratch;
import dev.wick.tool.WorkspacePlaces;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Verdicts on very long and very deep lines. None is ever run. */
class ShellLimitsTest {
    private final Scratch scratch = new Scratch();

    @AfterEach
    void close() {
        scratch.close();
    }

    private Verdict judge(Mode mode, String line) {
        return new Policy(mode, false, false, false, Rules.NONE)
                .judge(
                        "bash",
                        List.of(new Effect(Effect.Kind.RUN, line)),
                        new WorkspacePlaces(scratch.workspace(), scratch.environment()));
    }

    @ParameterizedTest
    @CsvSource({
        "'( ', ' )', 39, 40 levels",
        "'echo $(', ')', 39, 40 levels",
        "'env ', '', 11, 12 commands that start",
        "'eval ', '', 11, 12 commands that start",
        "'ls;', '', 1999, 2000 commands"
    })
    void aLineIsJudgedUpToEachLimitAndRefusedPastIt(String before, String after, int most, String limit) {
        assertThat(judge(Mode.YOLO, before.repeat(most) + "ls" + after.repeat(most)))
                .isInstanceOf(Verdict.Allow.class);
        for (int count : List.of(most + 1, 14_000)) {
            assertThat(judge(Mode.YOLO, before.repeat(count) + "ls" + after.repeat(count)))
                    .isInstanceOfSatisfying(
                            Verdict.Deny.class,
                            deny -> assertThat(deny.reason()).contains(limit, "Split it"));
        }
    }

    @Test
    void textThatIsReadAgainAtEachLevelCountsAgain() {
        assertThat(judge(Mode.YOLO, "echo " + "$((ls ".repeat(19) + "a".repeat(1000) + ") )".repeat(19)))
                .isInstanceOfSatisfying(
                        Verdict.Deny.class, deny -> assertThat(deny.reason()).contains("characters of nested text"));
    }

    @Test
    void aLongRunOfAnythingGetsAVerdict() {
        Fuzz.check(30, dice -> {
            String start = dice.pick(
                    "",
                    "ls ",
                    "cd ",
                    "npx ",
                    "uv run ",
                    "git config ",
                    "git branch ",
                    "git log ",
                    "sed -n ",
                    "printf ",
                    "find ",
                    "chmod ",
                    "env ",
                    "cat <<E\n",
                    "a=");
            String piece = dice.text(
                    2, " -a", " --a", "a", "1", " ", "/", "../", "*", "[", "{", ",", "\\\n", "'", "\"", "$", "%", "=",
                    ":", "~", "1p;", "<a", "$((", "${");
            String line = start + piece.repeat(3000 / piece.length());
            assertThat(judge(Mode.ASK_ALL, line)).as("%s%s...", start, piece).isNotInstanceOf(Verdict.Allow.class);
        });
    }

    @Test
    void aDangerIsSeenPastAnyNumberOfOptions() {
        for (String line : List.of(
                "npx" + " -y".repeat(20_000) + " rimraf a",
                "uv run" + " -q".repeat(20_000) + " rm a",
                "git" + " --no-pager -C .".repeat(7000) + " reset --hard",
                "git config" + " --local".repeat(10_000) + " core.pager a")) {
            assertThat(judge(Mode.YOLO, line)).isInstanceOf(Verdict.Ask.class);
        }
    }
}
