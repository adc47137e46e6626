package dev.wick.front.tui;

import static java.util.stream.Collectors.joining;

import dev.wick.front.tui.pane.Block;
import dev.wick.front.tui.pane.Pager;
import dev.wick.text.Cells;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Wrapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The help page, made from the tables of commands and keys. */
final class Help {
    private record Row(String name, String meaning) {}

    private static final List<Row> TYPING = List.of(
            new Row("@path", "attach a file or image"),
            new Row("!command", "run it, and show the model"),
            new Row("y n a", "at a dialog: yes, no, abort the turn"),
            new Row("r", "at a dialog: refuse with a reason"),
            new Row("s", "at a dialog: save a rule that allows it"),
            new Row("!", "at a dialog: yes to all"));

    private Help() {}

    static void show(Ui ui) {
        Stream<Row> builtIn = SlashCommands.ALL.stream()
                .map(slash -> new Row(("/" + slash.name() + " " + slash.arguments()).strip(), slash.meaning()));
        Stream<Row> prompts = ui.session().promptCommands().stream()
                .map(prompt -> new Row("/" + prompt.name(), prompt.description()));
        List<Row> keys = Bindings.ALL.stream()
                .filter(binding -> !binding.meaning().isEmpty())
                .map(binding -> new Row(keyLabel(binding.keys().get(0)), binding.meaning()))
                .toList();
        ui.open(Pager.of(
                "help",
                List.of(
                        table("Commands", Stream.concat(builtIn, prompts).toList()),
                        table("Keys", keys),
                        table("Typing", TYPING))));
    }

    private static Block table(String heading, List<Row> rows) {
        return Block.of(width -> {
            int nameWidth = Math.min(
                    width * 2 / 5,
                    2
                            + rows.stream()
                                    .mapToInt(row -> Cells.width(row.name()))
                                    .max()
                                    .orElse(0));
            List<Line> lines = new ArrayList<>(List.of(Line.of(heading, Role.HEADING.bold())));
            for (Row row : rows) {
                Line name = Line.of(row.name(), Role.CODE);
                if (name.width() >= nameWidth) {
                    lines.add(name);
                }
                lines.addAll(Wrapper.hanging(
                        name.width() >= nameWidth ? Line.spaces(nameWidth) : name.fitted(nameWidth),
                        Wrapper.words(Line.of(row.meaning(), Role.TEXT), width - nameWidth)));
            }
            return lines;
        });
    }

    private static String keyLabel(String key) {
        return Stream.of(key.split("\\+", -1))
                .map(part -> part.substring(0, 1).toUpperCase(Locale.ROOT) + part.substring(1))
                .collect(joining("+"))
                .replace("Pgup", "PgUp")
                .replace("Pgdn", "PgDn");
    }
}
