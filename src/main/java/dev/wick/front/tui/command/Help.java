package dev.wick.front.tui.command;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.front.common.SlashCommands;
import dev.wick.front.tui.pane.Block;
import dev.wick.front.tui.pane.Pager;
import dev.wick.front.tui.window.Ui;
import dev.wick.text.Cells;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Wrapper;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The help page, made from the tables of commands and keys. */
final class Help {
    private record Row(String name, Phrase meaning) {}

    private static final List<Row> TYPING = List.of(
            new Row("@path", phrase("attach a file or image")),
            new Row("!command", phrase("run it, and show the model")));

    private static final List<Row> DIALOG = List.of(
            new Row("y n a", phrase("yes, no, or abort the turn")),
            new Row("r", phrase("refuse with a reason")),
            new Row("s", phrase("save a rule that allows it")),
            new Row("e", phrase("after s, edit the rule; for a plan, accept it with edits allowed")),
            new Row("!", phrase("yes to all")),
            new Row("v", phrase("use the whole screen, or go back")),
            new Row("Esc", phrase("leave the whole screen or a step; otherwise stop the turn")),
            new Row("PgDn PgUp", phrase("scroll; on a small screen, the dialog then fills it")),
            new Row("→ ←", phrase("next or previous hunk")),
            new Row("Home End", phrase("the start or the end")),
            new Row("Tab", phrase("move between the dialog and the draft")));

    private static final List<Row> REVIEW = List.of(
            new Row("y", phrase("keep this hunk")),
            new Row("n", phrase("take it back")),
            new Row("a", phrase("keep all of this file")),
            new Row("d", phrase("take all of this file back")),
            new Row("c", phrase("comment, for your next message")),
            new Row("→ j", phrase("next hunk")),
            new Row("← p k", phrase("previous hunk")),
            new Row("Space ↓ ↑", phrase("scroll in a long hunk")),
            new Row("Enter", phrase("end here; a dialog asks before anything is taken back")),
            new Row("Esc", phrase("leave, and change nothing")));

    private Help() {}

    static void show(Ui ui, KeyMap keyMap) {
        Json first = Resources.json("first-choices.json");
        Map<String, Row> commands = new LinkedHashMap<>();
        SlashCommands.in(SlashCommands.Place.SCREEN)
                .forEach(slash -> commands.put(slash.name(), new Row(slash.usage(), slash.meaning())));
        Stream<Row> prompts =
                SlashCommands.prompts(SlashCommands.Place.SCREEN, ui.session().promptCommands()).entrySet().stream()
                        .map(prompt ->
                                new Row("/" + prompt.getKey(), prompt.getValue().description()));
        Map<String, Row> keys = keyRows(keyMap);
        List<Block> tables = new ArrayList<>(List.of(
                table(phrase("Keys"), takeOut(first.get("keys"), keys)),
                table(phrase("Daily commands"), takeOut(first.get("commands"), commands)),
                table(phrase("Typing"), TYPING),
                table(
                        phrase("More commands"),
                        Stream.concat(commands.values().stream(), prompts).toList()),
                table(phrase("More keys"), List.copyOf(keys.values())),
                table(phrase("In /review"), REVIEW)));
        tables.add(ui.dialog().isPresent() ? 0 : tables.size(), table(phrase("At a dialog"), DIALOG));
        ui.overlays().open(Pager.of(phrase("help"), tables));
    }

    static void showForReview(Ui ui) {
        ui.overlays().open(Pager.of(phrase("help"), List.of(table(phrase("In /review"), REVIEW))));
    }

    private static List<Row> takeOut(Json names, Map<String, Row> rows) {
        List<Row> taken = new ArrayList<>();
        names.items(Json::text).stream().filter(rows::containsKey).forEach(name -> taken.add(rows.remove(name)));
        return taken;
    }

    private static Block table(Phrase heading, List<Row> rows) {
        return Block.of(width -> {
            int nameWidth = Math.min(
                    width * 2 / 5,
                    2
                            + rows.stream()
                                    .mapToInt(row -> Cells.width(row.name()))
                                    .max()
                                    .orElse(0));
            List<Line> lines = new ArrayList<>(List.of(Line.of(tr(heading), Role.HEADING.bold())));
            for (Row row : rows) {
                Line name = Line.of(row.name(), Role.CODE);
                if (name.width() >= nameWidth) {
                    lines.add(name);
                }
                lines.addAll(Wrapper.hanging(
                        name.width() >= nameWidth ? Line.spaces(nameWidth) : name.fitted(nameWidth),
                        Wrapper.words(Line.of(tr(row.meaning()), Role.TEXT), width - nameWidth)));
            }
            return lines;
        });
    }

    /** Of the usual keys the first two are enough, and an obvious one needs no row. All that the user chose are shown. */
    private static Map<String, Row> keyRows(KeyMap map) {
        Map<String, Row> rows = new LinkedHashMap<>();
        for (Bindings.Binding binding : map.inForce()) {
            boolean isChosen = map.isChosen(binding.name());
            if (!binding.keys().isEmpty() && (isChosen || !binding.meaning().isEmpty())) {
                String keys = binding.keys().stream()
                        .limit(isChosen ? Long.MAX_VALUE : 2)
                        .map(KeyMap::label)
                        .collect(joining(" "));
                rows.put(
                        binding.name(),
                        new Row(keys, binding.meaning().isEmpty() ? Phrase.plain(binding.name()) : binding.meaning()));
            }
        }
        return rows;
    }
}
