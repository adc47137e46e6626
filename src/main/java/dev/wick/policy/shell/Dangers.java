package dev.wick.policy.shell;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Recognises commands that destroy things or reach far. This guards against accidents, not against a determined model. */
public final class Dangers {
    private record Danger(CommandPattern command, Json why) {}

    private static final Json TABLE = Resources.json("dangers.json");
    private static final List<Danger> ALL =
            TABLE.get("dangers").items(entry -> new Danger(CommandPattern.from(entry), entry.get("why")));
    private static final List<Danger> IN_TASKS =
            TABLE.get("inTasks").items(entry -> new Danger(CommandPattern.from(entry), entry.get("why")));
    private static final Set<String> DOWNLOADERS = Set.of("curl", "wget", "fetch");
    private static final Pattern INTERPRETER = Pattern.compile("python[\\d.]*|perl|ruby|node|php");

    /** Programs such as npx, which start the command that follows. */
    static final List<CommandPattern> RUNNERS = TABLE.get("runners").items(CommandPattern::from);

    private Dangers() {}

    /** Why a command is dangerous. */
    public static Optional<Phrase> of(Expanded expanded) {
        List<String> words = expanded.words();
        if (words.size() > 1 && words.get(0).equals("git") && words.get(1).contains(Word.UNKNOWN)) {
            return Optional.of(phrase("git's subcommand is computed, so it could be anything"));
        }
        if (expanded.gitOptions().stream().anyMatch(option -> option.startsWith("alias."))) {
            return Optional.of(phrase("git runs an alias from this line, which could be anything"));
        }
        return firstOf(ALL, words);
    }

    /** Why a command is dangerous in a task's tree, though not elsewhere. */
    public static Optional<Phrase> inTask(Expanded expanded) {
        return firstOf(IN_TASKS, expanded.words());
    }

    private static Optional<Phrase> firstOf(List<Danger> dangers, List<String> words) {
        return dangers.stream()
                .flatMap(danger -> danger.command().match(words).stream()
                        .filter(found -> !found.rest().equals(List.of("--help")))
                        .map(found -> Phrase.fromData(danger.why(), found.name())))
                .findFirst();
    }

    /** Whether the command has a dangerous form, which a word that wick cannot tell might select. */
    public static boolean mayHideOne(Expanded expanded) {
        List<String> words = expanded.words();
        int unknown = IntStream.range(0, words.size())
                .filter(at -> words.get(at).replaceFirst("^-+", "").startsWith(Word.UNKNOWN))
                .findFirst()
                .orElse(0);
        return unknown > 0 && ALL.stream().anyMatch(danger -> danger.command().mayStartWith(words.subList(0, unknown)));
    }

    /** Why {@code part} of {@code line} runs code that the line does not show. */
    public static Optional<Phrase> ofUnseenCode(Invocation part, ShellLine line) {
        if (part.words().isEmpty()) {
            return Optional.empty();
        }

        boolean downloads = line.parts().stream().anyMatch(other -> DOWNLOADERS.contains(other.program()));
        boolean shell = ShellLine.SHELLS.contains(part.program())
                || part.program().equals("source")
                || part.program().equals(".");
        if ((shell || (downloads && INTERPRETER.matcher(part.program()).matches()))
                && (runsItsInput(part) || (shell && downloads && runsComputedScript(part)))) {
            return Optional.of(
                    downloads
                            ? phrase("{0} runs a download that you have not seen", part.program())
                            : phrase("{0} runs piped text that you have not seen", part.program()));
        }
        return Optional.empty();
    }

    private static boolean runsItsInput(Invocation part) {
        Optional<String> script = part.argumentTexts().stream()
                .filter(word -> !word.startsWith("-"))
                .findFirst();
        boolean fed = part.piped()
                || part.reads().stream().anyMatch(Word::computed)
                || part.inputs().stream().anyMatch(Word.REFERENCE.asMatchPredicate());
        boolean readsStdin = script.isEmpty()
                || script.get().equals("/dev/stdin")
                || part.argumentTexts().contains("-s")
                || part.argumentTexts().contains("-");
        return fed && readsStdin;
    }

    /** As in {@code bash <(curl ...)}. */
    private static boolean runsComputedScript(Invocation part) {
        return part.argumentTexts().stream()
                .filter(word -> !word.startsWith("-"))
                .limit(1)
                .anyMatch(Word.REFERENCE.asMatchPredicate());
    }
}
