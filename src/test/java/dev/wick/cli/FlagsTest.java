package dev.wick.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.config.ConfigException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class FlagsTest {
    @Provide
    Arbitrary<List<String>> commandLines() {
        Arbitrary<String> names = Arbitraries.of(Stream.of(Flag.values())
                .flatMap(flag -> Stream.of(flag.names()))
                .toList());
        Arbitrary<String> words = Arbitraries.of(
                "high",
                "fix it",
                "7",
                "true",
                "a=b",
                "=",
                "@file",
                "\"quoted\"",
                "${HOME}",
                "a,b",
                " ",
                "",
                "字",
                "stop");
        Arbitrary<String> odd = Arbitraries.of("-", "--", "-1", "-pc", "-mx", "--mod", "--PRINT");
        Arbitrary<String> attached =
                names.flatMap(name -> Arbitraries.oneOf(words, names).map(value -> name + "=" + value));
        return Arbitraries.oneOf(names, names, words, words, words, attached, odd)
                .list()
                .ofMaxSize(5);
    }

    @Property(tries = 4000, seed = "8", maxDiscardRatio = 20)
    void whatIsReadWithoutPicocliIsWhatPicocliWouldRead(@ForAll("commandLines") List<String> arguments)
            throws ConfigException {
        Optional<Options> plain = Flags.parsePlain(arguments);
        Assume.that(plain.isPresent());
        assertThat(plain).contains(FullParser.parse(arguments));
    }

    @Test
    void theUsualSpellingsNeedNoPicocli() {
        assertThat(Flags.parsePlain(List.of("-m", "x", "fix", "--think=low", "--yolo", "it", "-r")))
                .contains(new Options(
                        Map.of(Flag.MODEL, "x", Flag.THINK, "low", Flag.YOLO, "", Flag.RESUME, ""),
                        List.of("fix", "it")));
    }

    @Test
    void theOtherSpellingsStillWork() throws ConfigException {
        assertThat(Flags.parse(List.of("-pc", "-mx", "-m", "y", "--", "-v")))
                .isEqualTo(new Options(Map.of(Flag.PRINT, "", Flag.CONTINUE, "", Flag.MODEL, "y"), List.of("-v")));
    }

    @Test
    void theHelpGroupsEveryOptionAndCommandWithinEightyColumns() {
        String help = HelpText.usage();
        assertThat(help)
                .contains(Stream.of(Flag.values()).map(Flag::longName).toList())
                .contains(
                        Stream.of(Subcommand.values()).map(Subcommand::synopsis).toList())
                .containsSubsequence("Commands:", "Model:", "--backend NAME", "Approval:", "--yolo", "Examples:");
        assertThat(help.lines()).allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(80));
    }
}
