package dev.wick.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.Catalogue;
import dev.wick.config.ConfigException;
import dev.wick.text.Cells;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GrammarTest {
    /** Arguments are separated by spaces; an underscore stands for a space inside one. */
    private static Options parse(String line) throws ConfigException {
        return Grammar.parse(
                Stream.of(line.split(" ")).map(word -> word.replace('_', ' ')).toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "answer the question in notes.md",
                "stop the server",
                "sessions are slow",
                "fix doctor",
                "attach a file here",
                "mcp is slow",
                "mcp servers list",
                "use mcp add",
                "@file ${HOME} a,b"
            })
    void aSentenceIsATaskEvenIfItNamesASubcommand(String task) throws ConfigException {
        for (String line : List.of(task, "--yolo " + task, task + " --yolo", "-- " + task)) {
            assertThat(parse(line).command()).isEmpty();
            assertThat(parse(line).task()).isEqualTo(task);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "sessions | SESSIONS | ''",
                "-m doctor stop 1a2b | STOP | 1a2b",
                "stop --yolo doctor | STOP | doctor",
                "-- stop 1a2b | STOP | 1a2b",
                "--think doctor | DOCTOR | ''",
                "answer 1a2b q1 yes | ANSWER | 1a2b q1 yes",
                "mcp | MCP | ''",
                "--trust mcp list | MCP_LIST | ''",
                "mcp add -e A=b x npx -p --help -- list | MCP_ADD | x npx -p --help -- list",
                "mcp add x -- npx -y | MCP_ADD | x npx -y",
                "mcp add x https://h -H a:b | MCP_ADD | x https://h",
                "-p doctor | | doctor",
                "doctor -i | | doctor",
                "-- mcp list | | mcp list",
                "-r sessions | | ''"
            })
    void subcommandsAreFoundAmongOptions(String line, @Nullable Subcommand command, String words)
            throws ConfigException {
        assertThat(parse(line).command()).isEqualTo(Optional.ofNullable(command));
        assertThat(parse(line).task()).isEqualTo(words);
    }

    @Test
    void thinkTakesTheNextWordOnlyIfThatIsAnEffort() throws ConfigException {
        assertThat(parse("--think fix_it").value(Flag.THINK)).contains("high");
        assertThat(parse("--think fix_it").words()).containsExactly("fix it");
        assertThat(parse("--think low fix").value(Flag.THINK)).contains("low");
        assertThat(parse("fix --think").value(Flag.THINK)).contains("high");
    }

    @Test
    void aRepeatedOptionKeepsAllItsValuesAndTheLastOneCounts() throws ConfigException {
        Options options = parse("-pc -mx --model=y -m z --yolo --yolo -- -v");
        assertThat(options.values()).containsOnlyKeys(Flag.PRINT, Flag.CONTINUE, Flag.MODEL, Flag.YOLO);
        assertThat(options.all(Flag.MODEL)).containsExactly("x", "y", "z");
        assertThat(options.value(Flag.MODEL)).contains("z");
        assertThat(options.words()).containsExactly("-v");
        assertThat(parse("-m x doctor -m y").all(Flag.MODEL)).containsExactly("x", "y");
        assertThat(parse("-r 1a2b -r").picksSession()).isTrue();
    }

    @Test
    void aSwitchThatIsSetToFalseIsOff() throws ConfigException {
        assertThat(parse("--yolo=false go").has(Flag.YOLO)).isFalse();
        assertThat(parse("--yolo=true go").has(Flag.YOLO)).isTrue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--yolo attach --approve | --approve and --yolo contradict",
                "--modle x | --model",
                "sessions --bogus | no option --bogus",
                "--project go | no option --project",
                "mcp add --yolo x npx | no option --yolo",
                "mcp add x | Write: wick mcp add",
                "mcp list all | Write: wick mcp list",
                "answer 1a2b | Write: wick answer",
                "--think=very go | --think cannot be \"very\"",
                "--max-turns 0 | above 0",
                "--max-cost 0.00 | above 0",
                "-m | --model needs a value. Write --model ID",
                "--model --yolo go | --model needs a value",
                "sessions --backend | --backend needs a value",
                "--yolo=very go | --yolo does not take a value",
                "--lang xx | Give one of en, ja, zh."
            })
    void aMistakeIsNamed(String line, String message) {
        assertThatThrownBy(() -> parse(line))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"zh", "ja"})
    void aTranslatedHelpIsMeasuredInCells(String code) {
        Catalogue language = Catalogue.find(code).orElseThrow();
        String help = HelpText.usage(language);
        assertThat(help.lines())
                .allSatisfy(line -> assertThat(Cells.width(line)).isLessThanOrEqualTo(80));
        assertThat(help.replaceAll("\\s", ""))
                .contains(language.text(HelpText.DESCRIPTION).replace(" ", ""))
                .doesNotContain("Pipedinput");
        assertThat(HelpText.EXAMPLES.stream()
                        .map(row -> {
                            String meaning = language.text(row.meaning());
                            String line = help.lines()
                                    .filter(each ->
                                            each.endsWith("  " + meaning) && each.contains(language.text(row.term())))
                                    .findFirst()
                                    .orElseThrow();
                            return Cells.width(line) - Cells.width(meaning);
                        })
                        .distinct())
                .hasSize(1);
    }

    @Test
    void theHelpGroupsEveryOptionAndCommandWithinEightyColumns() {
        String help = HelpText.usage(Catalogue.ENGLISH);
        assertThat(help)
                .contains(Stream.of(Flag.values()).map(Flag::longName).toList())
                .contains(
                        Stream.of(Subcommand.values()).map(Subcommand::synopsis).toList())
                .containsSubsequence("Commands:", "Model:", "--backend NAME", "Approval:", "--yolo", "Examples:");
        assertThat(help.lines()).allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(80));
    }
}
