package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Catalogue;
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

    static String usage(Catalogue language) {
        List<Line> lines = new ArrayList<>(Wrapper.hanging(
                Line.of(language.tr("Usage:") + " ", Role.TEXT),
                wrapped(language.tr("wick [options] [task]\nwick COMMAND"), WIDTH)));
        lines.add(Line.EMPTY);
        lines.addAll(wrapped(
                language.text(Phrase.sentences(phrase("wick is a coding agent for the terminal."), DESCRIPTION)),
                WIDTH));
        lines.addAll(section(language, phrase("Commands:"), commands()));
        options().forEach((title, rows) -> lines.addAll(section(language, title, rows)));
        lines.addAll(section(language, phrase("Examples:"), EXAMPLES));
        lines.add(Line.EMPTY);
        lines.addAll(wrapped(language.tr("Exit status: {0}", EXIT_STATUS), WIDTH));
        return lines.stream().map(line -> line.text().stripTrailing()).collect(joining("\n"));
    }

    static List<Row> commands() {
        return Stream.of(Subcommand.values())
                .map(command -> new Row(command.synopsis(), command.meaning()))
                .toList();
    }

    /** By heading. */
    static Map<Phrase, List<Row>> options() {
        Map<Phrase, List<Row>> sections = new LinkedHashMap<>();
        for (Flag flag : Flag.values()) {
            String term = (String.join(", ", flag.names()) + " " + flag.value()).strip();
            sections.computeIfAbsent(flag.heading(), key -> new ArrayList<>()).add(new Row(term, flag.meaning()));
        }
        return sections;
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
