package dev.wick.front.common;

import dev.wick.protocol.Command;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Port;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The slash commands that work the same on the screen and in a chat. Their help and menus are made from this table. */
public final class SharedCommands {
    /** {@code arguments} is "" for a command that takes none. */
    public record Row(String name, String arguments, String meaning, BiConsumer<Controls, String> action) {}

    public static final List<Row> ALL = List.of(
            new Row("model", "[NAME]", "switch model, as ID or BACKEND:ID", SharedCommands::model),
            new Row("mode", "[NAME]", "choose what needs approval", SharedCommands::mode),
            plain(
                    "plan",
                    "switch plan mode on or off",
                    in -> in.send(new Command.SetPlanning(!in.mode().planning()))),
            plain("stop", "stop the turn", in -> in.send(new Command.Interrupt())),
            new Row("undo", "[PATH]", "take back the last turn's changes, or one file's", SharedCommands::undo),
            plain("redo", "make undone changes again", in -> in.send(new Command.Redo())),
            plain("diff", "what the agent has changed", in -> in.show("changes in this session", Port.Topic.DIFF)),
            new Row("compact", "[FOCUS]", "summarise older steps", (in, focus) -> in.send(new Command.Compact(focus))),
            plain("cost", "tokens and dollars", in -> in.show("cost", Port.Topic.COST)),
            new Row("reminders", "[cancel N]", "turns that will start later", SharedCommands::reminders),
            new Row("export", "[FILE]", "write the conversation as Markdown", Controls::export));

    private SharedCommands() {}

    private static void undo(Controls in, String path) {
        in.send(path.isEmpty() ? new Command.Undo() : new Command.UndoPath(path.replaceFirst("^@", "")));
    }

    private static void model(Controls in, String name) {
        if (!name.isEmpty()) {
            in.send(new Command.SelectModel(name));
            return;
        }
        List<Controls.Choice> choices = in.port().suggestedModels().stream()
                .map(model -> new Controls.Choice(
                        model, model.endsWith(":") ? "the first that it lists" : "", () -> model(in, model)))
                .toList();
        in.choose("model", choices, -1);
    }

    private static void mode(Controls in, String name) {
        List<Mode> modes = List.of(Mode.values());
        List<String> labels = modes.stream().map(Mode::label).toList();
        if (name.isEmpty()) {
            List<Controls.Choice> choices = modes.stream()
                    .map(mode -> new Controls.Choice(mode.label(), mode.meaning(), () -> mode(in, mode.label())))
                    .toList();
            in.choose("mode", choices, modes.indexOf(in.mode().mode()));
        } else if (labels.contains(name)) {
            in.send(new Command.SetMode(modes.get(labels.indexOf(name))));
        } else {
            in.warn("There is no mode \"" + name + "\". The modes are " + String.join(", ", labels) + ".");
        }
    }

    private static void reminders(Controls in, String arguments) {
        if (arguments.isEmpty()) {
            in.show("reminders", Port.Topic.REMINDERS);
        } else if (arguments.matches("cancel +(all|\\d{1,9})")) {
            String which = arguments.substring("cancel".length()).strip();
            in.send(new Command.CancelReminder(which.equals("all") ? 0 : Integer.parseInt(which)));
        } else {
            in.warn("Write /reminders, /reminders cancel N, or /reminders cancel all.");
        }
    }

    private static Row plain(String name, String meaning, Consumer<Controls> action) {
        return new Row(name, "", meaning, (in, none) -> action.accept(in));
    }
}
