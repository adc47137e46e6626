package dev.wick.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.Catalogue;
import dev.wick.config.ConfigException;
import dev.wick.config.Effort;
import dev.wick.protocol.Mode;
import dev.wick.text.Cells;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

public class GrammarTest {
    /** Arguments are separated by spaces; an underscore stands for a space inside one. */
    private static Options parse(String line) throws ConfigException {
        return parsed(line).options();
    }

    private static Grammar.Parsed parsed(String line) throws ConfigException {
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
            assertThat(parsed(line).command()).isEmpty();
            assertThat(parse(line).task()).isEqualTo(task);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "sessions | ListSessions | ''",
                "-m doctor stop 1a2b | StopSession | 1a2b",
                "stop --yolo doctor | StopSession | doctor",
                "-- stop 1a2b | StopSession | 1a2b",
                "--think doctor | Check | ''",
                "answer 1a2b q1 yes | AnswerQuestion | 1a2b q1 yes",
                "mcp | McpCommand | ''",
                "--trust mcp list | ListServers | ''",
                "mcp add -e A=b x npx -p --help -- list | Add | x npx -p --help -- list",
                "mcp add x -- npx -y | Add | x npx -y",
                "mcp add x https://h -H a:b | Add | x https://h",
                "mcp logout x | Logout | x",
                "-p doctor | '' | doctor",
                "doctor -i | '' | doctor",
                "-- mcp list | '' | mcp list",
                "-r sessions | '' | ''"
            })
    void subcommandsAreFoundAmongOptions(String line, String command, String words) throws Exception {
        Grammar.Parsed parsed = parsed(line);
        assertThat(parsed.command().map(each -> each.getClass().getSimpleName()).orElse(""))
                .isEqualTo(command);
        Object holder = parsed.command().isPresent() ? parsed.command().get() : parsed.options();
        assertThat(CommandSpec.forAnnotatedObject(holder).positionalParameters().stream()
                        .map(operand -> operand.<Object>getValue() instanceof List<?> list
                                ? list.stream().map(String::valueOf).collect(joining(" "))
                                : operand.<String>getValue())
                        .collect(joining(" ")))
                .isEqualTo(words);
    }

    @Test
    void thinkTakesTheNextWordOnlyIfThatIsAnEffort() throws ConfigException {
        assertThat(parse("--think fix_it").model.effort).isEqualTo(Effort.HIGH);
        assertThat(parse("--think fix_it").words).containsExactly("fix it");
        assertThat(parse("--think low fix").model.effort).isEqualTo(Effort.LOW);
        assertThat(parse("fix --think").model.effort).isEqualTo(Effort.HIGH);
    }

    @Test
    void aRepeatedOptionKeepsAllItsValuesAndTheLastOneCounts() throws ConfigException {
        Options options = parse("-pc -mx --model=y -m z --yolo --yolo -- -v");
        assertThat(options.given).containsOnly("--print", "--continue", "--model", "--yolo");
        assertThat(options.model.id).isEqualTo("z");
        assertThat(options.words).containsExactly("-v");
        assertThat(parse("-m x doctor -m y").model.id).isEqualTo("y");
        assertThat(parse("-m x doctor").model.id).isEqualTo("x");
        assertThat(parse("--add-dir a acp --add-dir b").approval.folders).containsExactly("a", "b");
        assertThat(parse("-r 1a2b -r").session.isPicked()).isTrue();
        assertThat(parse("--yolo -m x --plan --max-turns 3 --add-dir a --api-base b --sandbox --add-dir c go"))
                .satisfies(mixed -> {
                    assertThat(mixed.approval.mode()).isEqualTo(Mode.YOLO);
                    assertThat(mixed.approval.folders).containsExactly("a", "c");
                    assertThat(mixed.model.id).isEqualTo("x");
                    assertThat(mixed.limits.requests).isEqualTo(3);
                });
    }

    @Test
    void aSwitchThatIsSetToFalseIsOff() throws ConfigException {
        assertThat(parse("--yolo=false go").approval.yolo).isFalse();
        assertThat(parse("--yolo=true go").approval.yolo).isTrue();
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
                "answer 1a2b q1 maybe | Write: wick answer ID QUESTION",
                "answer 1a2b q1 yes please | Write: wick answer",
                "--allow ( | Give one rule",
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
        String help = HelpText.usage(Grammar.whole().getCommandSpec(), language);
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
        String help = HelpText.usage(Grammar.whole().getCommandSpec(), Catalogue.ENGLISH);
        assertThat(help)
                .contains(optionNames())
                .contains(
                        "attach [ID]",
                        "answer ID QUESTION yes|no|N",
                        "mcp add NAME COMMAND...|URL",
                        "--think [EFFORT]",
                        "-r, --resume [ID]",
                        "Only for wick mcp:")
                .containsSubsequence("Commands:", "Model:", "--backend NAME", "Approval:", "--yolo", "Examples:");
        assertThat(help.lines()).allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(80));
    }

    /** The long names of the options of wick and of its subcommands. */
    public static List<String> optionNames() {
        return Stream.concat(Stream.of(Grammar.whole()), Grammar.whole().getSubcommands().values().stream())
                .flatMap(command -> command.getCommandSpec().options().stream())
                .map(OptionSpec::longestName)
                .distinct()
                .toList();
    }
}
