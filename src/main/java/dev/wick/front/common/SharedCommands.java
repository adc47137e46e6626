package dev.wick.front.common;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.protocol.Command;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Port;
import dev.wick.protocol.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The slash commands that work the same on the screen and in a chat. Their help and menus are made from this table. */
public final class SharedCommands {
    /** {@code arguments} is "" for a command that takes none. */
    public record Row(String name, String arguments, Phrase meaning, BiConsumer<Controls, String> action) {}

    public static final List<Row> ALL = List.of(
            new Row("model", "[NAME] [save]", phrase("switch model, as ID or BACKEND:ID"), SharedCommands::model),
            new Row("think", "[EFFORT]", phrase("choose how hard the model thinks"), SharedCommands::think),
            new Row("btw", "QUESTION", phrase("ask a side question, even during a turn"), SharedCommands::aside),
            new Row("mode", "[NAME]", phrase("choose what needs approval"), SharedCommands::mode),
            plain(
                    "plan",
                    phrase("switch plan mode on or off"),
                    in -> in.send(new Command.SetPlanning(!in.mode().planning()))),
            plain("stop", phrase("stop the turn"), in -> in.send(new Command.Interrupt())),
            new Row("undo", "[PATH]", phrase("take back the last turn's changes, or one file's"), SharedCommands::undo),
            plain("redo", phrase("bring back what /undo took back"), in -> in.send(new Command.Redo())),
            plain(
                    "diff",
                    phrase("what the agent has changed"),
                    in -> in.show(phrase("changes in this session"), Report.Topic.DIFF)),
            new Row(
                    "compact",
                    "[FOCUS]",
                    phrase("summarise older steps"),
                    (in, focus) -> in.send(new Command.Compact(focus))),
            plain("cost", phrase("tokens and dollars"), in -> in.show(phrase("cost"), Report.Topic.COST)),
            new Row("reminders", "[cancel N]", phrase("turns that will start later"), SharedCommands::reminders),
            new Row("export", "[FILE]", phrase("save the conversation as Markdown"), Controls::export));

    private static final String SAVE = "save";

    /** A name with spaces needs quotes, so that a stray word is not taken for a part of it. */
    private static final Pattern MODEL = Pattern.compile("(?U)(?:\"([^\"]+)\"|([^\\s\"]+))(\\s+(?:--)?save)?");

    private SharedCommands() {}

    private static void undo(Controls in, String path) {
        in.send(path.isEmpty() ? new Command.Undo() : new Command.UndoPath(path.replaceFirst("^@", "")));
    }

    private static void model(Controls in, String arguments) {
        Matcher words = MODEL.matcher(arguments);
        if (arguments.isEmpty()) {
            Port port = in.port();
            in.chooseWhenReady(
                    "model",
                    phrase("model"),
                    cancellation -> modelChoices(in, port.report(Report.Topic.MODELS, cancellation)));
        } else if (arguments.matches("(--)?save")) {
            in.send(new Command.SelectModel("", true));
        } else if (words.matches()) {
            in.send(new Command.SelectModel(
                    Objects.requireNonNullElse(words.group(1), words.group(2)), words.group(3) != null));
        } else {
            in.warn(
                    phrase(
                            "The model was not changed. Write /model NAME, or /model NAME save to start with it next time too. A name with spaces needs double quotes."));
        }
    }

    private static List<Controls.Choice> modelChoices(Controls in, Report report) {
        List<Controls.Choice> choices = new ArrayList<>();
        if (report instanceof Report.Models models) {
            for (String name : models.names()) {
                Phrase detail = name.endsWith(":") ? phrase("the first model that it lists") : Phrase.NONE;
                choices.add(new Controls.Choice(
                        Phrase.plain(name),
                        choices.isEmpty() ? phrase("in use") : detail,
                        () -> in.send(new Command.SelectModel(name))));
            }
            if (!models.failure().isEmpty()) {
                choices.add(new Controls.Choice(
                        phrase("(no list)"), phrase("choose this to see why"), () -> in.warn(models.failure())));
            }
        }
        choices.add(new Controls.Choice(
                Phrase.plain(SAVE), phrase("always start with the one in use"), () -> model(in, SAVE)));
        return choices;
    }

    private static void think(Controls in, String word) {
        List<String> efforts = Command.SetEffort.WORDS;
        String effort = word.equalsIgnoreCase("none") ? "off" : word.toLowerCase(Locale.ROOT);
        if (effort.isEmpty()) {
            List<Controls.Choice> choices = efforts.stream()
                    .map(each -> new Controls.Choice(
                            Phrase.plain(each),
                            each.equals(Command.SetEffort.DEFAULT) ? phrase("the model decides") : Phrase.NONE,
                            () -> think(in, each)))
                    .toList();
            in.choose(
                    "think",
                    phrase("thinking effort"),
                    choices,
                    Math.max(0, efforts.indexOf(in.model().effort())));
        } else if (efforts.contains(effort)) {
            in.send(new Command.SetEffort(effort));
        } else {
            in.warn(phrase("There is no effort \"{0}\". The efforts are {1}.", word, Phrase.list(efforts)));
        }
    }

    private static void aside(Controls in, String question) {
        if (question.isEmpty()) {
            in.warn(phrase("Write the question after it, as in /btw what does this flag do?"));
        } else {
            in.send(new Command.AskAside(question));
        }
    }

    private static void mode(Controls in, String name) {
        List<Mode> modes = List.of(Mode.values());
        List<String> labels = modes.stream().map(Mode::label).toList();
        if (name.isEmpty()) {
            List<Controls.Choice> choices = modes.stream()
                    .map(mode -> new Controls.Choice(
                            Phrase.plain(mode.label()), mode.meaning(), () -> mode(in, mode.label())))
                    .toList();
            in.choose("mode", phrase("mode"), choices, modes.indexOf(in.mode().mode()));
        } else if (name.equals("plan")) {
            in.send(new Command.SetPlanning(true));
        } else if (labels.contains(name)) {
            in.send(new Command.SetMode(modes.get(labels.indexOf(name))));
        } else {
            in.warn(phrase("There is no mode \"{0}\". The modes are {1}.", name, Phrase.list(labels)));
        }
    }

    private static void reminders(Controls in, String arguments) {
        if (arguments.isEmpty()) {
            in.show(phrase("reminders"), Report.Topic.REMINDERS);
        } else if (arguments.matches("cancel +(all|\\d{1,9})")) {
            String which = arguments.substring("cancel".length()).strip();
            in.send(new Command.CancelReminder(which.equals("all") ? 0 : Integer.parseInt(which)));
        } else {
            in.warn(phrase("Write /reminders, /reminders cancel N, or /reminders cancel all."));
        }
    }

    private static Row plain(String name, Phrase meaning, Consumer<Controls> action) {
        return new Row(name, "", meaning, (in, none) -> action.accept(in));
    }
}
