package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.text.Cells;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Wrapper;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** What {@code --help} prints. The man page is made of the same parts. */
final class HelpText {
    static final Phrase DESCRIPTION = phrase(
            "It opens the full screen and sends the task, if you give one. With -p, or when stdout is not a terminal, it runs headless. Piped input is added to the task.");
    static final Phrase EXIT_STATUS =
            phrase("0 done, 1 failed, 2 wrong usage or settings, 3 a limit was reached, 130 interrupted.");
    static final List<Row> EXAMPLES = List.of(
            new Row("wick --demo", phrase("see it work, with no key")),
            new Row(phrase("wick \"fix the failing test\""), phrase("start with a task")),
            new Row("wick -c", phrase("continue the latest session")),
            new Row(phrase("git diff | wick -p \"review this\""), phrase("use it in a pipe")),
            new Row("wick --backend ollama -m qwen3:8b", phrase("use a local model")));

    private static final int WIDTH = 80;
    private static final int GAP = 2;

    record Row(Phrase term, Phrase meaning) {
        Row(String term, Phrase meaning) {
            this(Phrase.plain(term), meaning);
        }
    }

    private HelpText() {}

    static String usage(CommandSpec wick, Catalogue language) {
        List<Line> lines = new ArrayList<>(Wrapper.hanging(
                Line.of(language.tr("Usage:") + " ", Role.TEXT),
                wrapped(language.tr("wick [options] [task]\nwick COMMAND"), WIDTH)));
        lines.add(Line.EMPTY);
        lines.addAll(wrapped(
                language.text(Phrase.sentences(phrase("wick is a coding agent for the terminal."), DESCRIPTION)),
                WIDTH));
        lines.addAll(section(language, phrase("Commands:"), commands(wick)));
        options(wick).forEach((title, rows) -> lines.addAll(section(language, title, rows)));
        lines.addAll(section(language, phrase("Examples:"), EXAMPLES));
        lines.add(Line.EMPTY);
        lines.addAll(wrapped(language.tr("Exit status: {0}", EXIT_STATUS), WIDTH));
        return lines.stream().map(line -> line.text().stripTrailing()).collect(joining("\n"));
    }

    static List<Row> commands(CommandSpec parent) {
        List<Row> rows = new ArrayList<>();
        for (CommandLine subcommand : parent.subcommands().values()) {
            CommandSpec command = subcommand.getCommandSpec();
            rows.add(new Row(
                    synopsis(command),
                    Phrase.fromData(Json.of(command.usageMessage().description()[0]))));
            rows.addAll(commands(command));
        }
        return rows;
    }

    /** Such as "mcp remove NAME". */
    static String synopsis(CommandSpec command) {
        return Stream.concat(
                        Stream.of(command.qualifiedName().substring("wick ".length())),
                        command.positionalParameters().stream().map(HelpText::value))
                .collect(joining(" "));
    }

    /** By heading. */
    static Map<Phrase, List<Row>> options(CommandSpec wick) {
        Map<Phrase, List<Row>> sections = new LinkedHashMap<>();
        wick.mixins()
                .forEach((heading, group) -> sections.put(Phrase.fromData(Json.of(heading)), rows(group.options())));
        wick.subcommands().forEach((name, command) -> {
            List<Row> own = rows(command.getCommandSpec().options());
            if (!own.isEmpty()) {
                sections.put(phrase("Only for wick {0}:", name), own);
            }
        });
        return sections;
    }

    private static List<Row> rows(List<OptionSpec> options) {
        return options.stream()
                .filter(option -> !option.inherited())
                .map(option -> new Row(
                        (String.join(", ", option.names()) + " " + value(option)).strip(),
                        Phrase.fromData(Json.of(option.description()[0]))))
                .toList();
    }

    private static String value(ArgSpec argument) {
        if (argument.arity().max() == 0) {
            return "";
        }
        return argument.arity().min() == 0 ? "[" + argument.paramLabel() + "]" : argument.paramLabel();
    }

    static String version() {
        return Objects.requireNonNullElse(HelpText.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    private static List<Line> section(Catalogue language, Phrase title, List<Row> rows) {
        int termWidth = GAP
                + rows.stream()
                        .mapToInt(row -> Cells.width(language.text(row.term())))
                        .max()
                        .orElse(0)
                + GAP;
        List<Line> lines = new ArrayList<>(List.of(Line.EMPTY, Line.of(language.text(title), Role.TEXT)));
        for (Row row : rows) {
            Line term =
                    Line.spaces(GAP).plus(language.text(row.term()), Role.TEXT).fitted(termWidth);
            lines.addAll(Wrapper.hanging(term, wrapped(language.text(row.meaning()), WIDTH - termWidth)));
        }
        return lines;
    }

    private static List<Line> wrapped(String text, int width) {
        return Wrapper.paragraphs(text, Role.TEXT.style(), width);
    }
}
