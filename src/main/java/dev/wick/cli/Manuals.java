package dev.wick.cli;

import static java.util.stream.Collectors.joining;

import dev.wick.base.Phrase;
import dev.wick.base.Untranslated;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine.Model.CommandSpec;

/** Writes the man page and the shell completions for the tarball. Only the build runs it, so the shrunk jar lacks it. */
@Untranslated
public final class Manuals {
    private static final List<HelpText.Row> ENVIRONMENT = List.of(
            row(
                    "ANTHROPIC_API_KEY, DEEPSEEK_API_KEY, OPENAI_API_KEY",
                    "the first that is set picks the default backend"),
            row("ANTHROPIC_BASE_URL, OPENAI_BASE_URL", "another address for that backend"),
            row("TELEGRAM_BOT_TOKEN", "the token for --telegram"),
            row("HTTPS_PROXY, NO_PROXY", "a proxy, and the hosts that go without it"),
            row("NO_COLOR", "draw without colours"),
            row("JAVA_HOME", "the Java to run on, instead of the one on PATH"));
    private static final List<HelpText.Row> FILES = List.of(
            row("~/.config/wick/config.json", "your settings"),
            row(".wick/config.json", "a project's settings"),
            row("AGENTS.md", "a project's instructions to the model"),
            row("~/.local/state/wick", "sessions, checkpoints and notes"),
            row("~/.cache/wick", "the class-data archive, which speeds up the start; safe to delete"));

    private Manuals() {}

    /** Takes the folder to write to. */
    public static void main(String[] arguments) throws IOException {
        Path folder = Files.createDirectories(Path.of(arguments[0]));
        Files.writeString(folder.resolve("wick.1"), manPage(Grammar.whole().getCommandSpec()));
        Files.writeString(folder.resolve("wick.bash"), AutoComplete.bash("wick", Grammar.whole())); // also for zsh
    }

    private static String manPage(CommandSpec wick) {
        StringBuilder page = new StringBuilder(".TH WICK 1 \"\" \"wick " + HelpText.version() + "\"\n.nh\n.ad l\n");
        page.append(".SH NAME\nwick \\- a coding agent for the terminal\n");
        page.append(".SH SYNOPSIS\n.B wick\n[options] [task]\n.br\n.B wick\nCOMMAND\n");
        page.append(".SH DESCRIPTION\n")
                .append(roff(HelpText.DESCRIPTION.english() + " On the screen, ? lists the keys."));
        page.append(".SH COMMANDS\n").append(list(HelpText.commands(wick))).append(".SH OPTIONS\n");
        HelpText.options(wick)
                .forEach((title, rows) -> page.append(".SS " + title.english().replace(":", "") + "\n")
                        .append(list(rows)));
        page.append(".SH EXIT STATUS\n").append(roff(HelpText.EXIT_STATUS.english()));
        page.append(".SH ENVIRONMENT\n").append(list(ENVIRONMENT));
        page.append(".SH FILES\n").append(list(FILES));
        return page.append(".SH EXAMPLES\n").append(list(HelpText.EXAMPLES)).toString();
    }

    private static HelpText.Row row(String term, String meaning) {
        return new HelpText.Row(term, Phrase.plain(meaning));
    }

    private static String list(List<HelpText.Row> rows) {
        return rows.stream()
                .map(row -> ".TP\n.B " + roff(row.term().english())
                        + roff(row.meaning().english()))
                .collect(joining());
    }

    /** A line that roff prints as it is. */
    private static String roff(String text) {
        return "\\&" + text.replace("-", "\\-").replace("\"", "\\(dq").replace("~", "\\(ti") + "\n";
    }
}
