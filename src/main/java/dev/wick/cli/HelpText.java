package dev.wick.cli;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine.Help;

/** What {@code --help} prints. The man page is made of the same parts. */
final class HelpText {
    static final String SUMMARY = "a coding agent for the terminal";
    static final String DESCRIPTION =
            "Opens the full screen and sends the task, if there is one. With -p, or when stdout is no terminal, runs headless. Piped input joins the task.";
    static final String EXIT_STATUS =
            "0 done, 1 failed, 2 wrong usage or settings, 3 a limit was reached, 130 interrupted.";
    static final List<Row> EXAMPLES = List.of(
            new Row("wick --demo", "see it work, with no key"),
            new Row("wick \"fix the failing test\"", "start with a task"),
            new Row("wick -c", "go on with the latest session"),
            new Row("git diff | wick -p \"review this\"", "use it in a pipe"),
            new Row("wick --backend ollama -m qwen3:8b", "use a local model"));

    private static final int WIDTH = 80;

    record Row(String term, String meaning) {}

    private HelpText() {}

    static String usage() {
        StringBuilder text = new StringBuilder("Usage: wick [options] [task]\n       wick COMMAND\n\n");
        text.append(paragraph("wick is " + SUMMARY + ". " + DESCRIPTION));
        text.append(section("Commands", commands()));
        options().forEach((title, rows) -> text.append(section(title, rows)));
        text.append(section("Examples", EXAMPLES)).append('\n').append(paragraph("Exit status: " + EXIT_STATUS));
        return text.toString().lines().map(String::stripTrailing).collect(joining("\n"));
    }

    static List<Row> commands() {
        return Stream.of(Subcommand.values())
                .map(command -> new Row(command.synopsis(), command.meaning()))
                .toList();
    }

    /** By heading. */
    static Map<String, List<Row>> options() {
        Map<String, List<Row>> sections = new LinkedHashMap<>();
        for (Flag flag : Flag.values()) {
            String title = flag.isGeneral() ? flag.heading() : "Only for wick " + flag.heading();
            String term = (String.join(", ", flag.names()) + " " + flag.value()).strip();
            sections.computeIfAbsent(title, key -> new ArrayList<>()).add(new Row(term, flag.meaning()));
        }
        return sections;
    }

    static String version() {
        return Objects.requireNonNullElse(HelpText.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    private static String section(String title, List<Row> rows) {
        int termWidth =
                2 + rows.stream().mapToInt(row -> row.term().length()).max().orElse(0);
        Help.TextTable table = table(
                new Help.Column(termWidth, 2, Help.Column.Overflow.SPAN),
                new Help.Column(WIDTH - termWidth, 2, Help.Column.Overflow.WRAP));
        rows.forEach(row -> table.addRowValues(row.term(), row.meaning()));
        return "\n" + title + ":\n" + table;
    }

    private static String paragraph(String text) {
        Help.TextTable table = table(new Help.Column(WIDTH, 0, Help.Column.Overflow.WRAP));
        table.addRowValues(text);
        return table.toString();
    }

    private static Help.TextTable table(Help.Column... columns) {
        Help.TextTable table = Help.TextTable.forColumns(Help.defaultColorScheme(Help.Ansi.OFF), columns);
        table.indentWrappedLines = 0;
        return table;
    }
}
