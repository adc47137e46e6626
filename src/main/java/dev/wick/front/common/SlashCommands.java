package dev.wick.front.common;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.front.common.Controls.Chat;
import dev.wick.front.common.Controls.Screen;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Goal;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Port;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.Report;
import dev.wick.protocol.Report.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Every slash command, and where it is offered. Each front end's help, completion and menu are made from this table. */
public final class SlashCommands {
    public enum Place {
        SCREEN,
        CHAT,
        EDITOR
    }

    /** {@code arguments} is "" for a command that takes none, and in brackets if they may be left out. */
    public record Row(
            Set<Place> places, String name, String arguments, Phrase meaning, BiConsumer<Controls, String> action) {
        public String usage() {
            return ("/" + name + " " + arguments).strip();
        }

        public boolean refuses(Typed typed) {
            return arguments.isEmpty() && !typed.arguments().isEmpty();
        }
    }

    /** A message that has the form of a command. */
    public record Typed(String name, String arguments) {}

    private static final Set<Place> EVERYWHERE = Set.of(Place.values());
    private static final Set<Place> SCREEN_AND_CHAT = Set.of(Place.SCREEN, Place.CHAT);
    private static final Set<Place> SCREEN = Set.of(Place.SCREEN);

    private static final List<Row> ALL = List.of(
            own(Screen.Action.HELP, "", phrase("commands and keys")),
            new Row(SCREEN, "add-dir", "[PATH]", phrase("add a folder to the workspace"), SlashCommands::addFolder),
            own(Screen.Action.REVIEW, "", phrase("keep or take back each change")),
            own(Screen.Action.SESSIONS, "", phrase("the sessions of all folders")),
            new Row(SCREEN_AND_CHAT, "task", "TEXT", phrase("start a task in a tree of its own"), SlashCommands::task),
            new Row(
                    SCREEN_AND_CHAT,
                    "land",
                    "[commit]",
                    phrase("bring this task's changes into the checkout"),
                    SlashCommands::land),
            sends(SCREEN_AND_CHAT, "drop", phrase("delete this task's tree and its changes"), new Command.Drop()),
            new Row(SCREEN_AND_CHAT, "rename", "TITLE", phrase("give this session a title"), SlashCommands::rename),
            own(Chat.Action.STATUS, "", phrase("what is running, the model, mode and cost")),
            own(Chat.Action.SESSIONS, "", phrase("list sessions, and switch to one")),
            own(Chat.Action.NEW, "[FOLDER]", phrase("start a new session")),
            own(Chat.Action.RESUME, "[ID]", phrase("switch to a session")),
            own(Chat.Action.WATCH, "[off]", phrase("get messages from sessions that wait or have no screen")),
            new Row(
                    EVERYWHERE,
                    "model",
                    "[NAME] [save]",
                    phrase("switch model, as ID or BACKEND:ID"),
                    SlashCommands::model),
            new Row(EVERYWHERE, "think", "[EFFORT]", phrase("choose how hard the model thinks"), SlashCommands::think),
            new Row(
                    SCREEN_AND_CHAT,
                    "btw",
                    "QUESTION",
                    phrase("ask a side question, even during a turn"),
                    SlashCommands::aside),
            new Row(EVERYWHERE, "mode", "[NAME]", phrase("choose what needs approval"), SlashCommands::mode),
            new Row(EVERYWHERE, "plan", "", phrase("switch plan mode on or off"), SlashCommands::plan),
            new Row(
                    EVERYWHERE,
                    "goal",
                    "[TEXT|pause|resume|clear]",
                    phrase("work until a check of the goal passes"),
                    SlashCommands::goal),
            new Row(EVERYWHERE, "until", "COMMAND", phrase("work until this command passes"), SlashCommands::until),
            sends(SCREEN_AND_CHAT, "stop", phrase("stop the turn"), new Command.Interrupt()),
            new Row(
                    EVERYWHERE,
                    "undo",
                    "[PATH]",
                    phrase("take back the last turn's changes, or one file's"),
                    SlashCommands::undo),
            sends(EVERYWHERE, "redo", phrase("bring back what /undo took back"), new Command.Redo()),
            shows(
                    EVERYWHERE,
                    "diff",
                    phrase("what the agent has changed"),
                    phrase("changes in this session"),
                    Topic.DIFF),
            new Row(
                    EVERYWHERE,
                    "compact",
                    "[FOCUS]",
                    phrase("summarise older steps"),
                    (in, focus) -> in.send(new Command.Compact(focus))),
            shows(EVERYWHERE, "cost", phrase("tokens and dollars"), phrase("cost"), Topic.COST),
            new Row(
                    SCREEN_AND_CHAT,
                    "reminders",
                    "[cancel N]",
                    phrase("turns that will start later"),
                    SlashCommands::reminders),
            new Row(SCREEN_AND_CHAT, "export", "[FILE]", phrase("save the conversation as Markdown"), Controls::export),
            own(Chat.Action.ASK, "", phrase("end yes-to-all")),
            own(Chat.Action.HELP, "", phrase("list these commands")),
            own(Screen.Action.REWIND, "", phrase("go back to an earlier message")),
            new Row(SCREEN, "permissions", "[remove N]", phrase("the rules for approval"), SlashCommands::permissions),
            shows(SCREEN, "audit", phrase("who approved each call"), phrase("audit"), Topic.AUDIT),
            shows(SCREEN, "ps", phrase("background processes"), phrase("processes"), Topic.PROCESSES),
            new Row(
                    SCREEN,
                    "mcp",
                    "[restart|login|logout NAME]",
                    phrase("MCP servers and their state"),
                    SlashCommands::servers),
            sends(SCREEN, "unqueue", phrase("take queued messages back"), new Command.TakeBack()),
            own(Screen.Action.NEW, "[FOLDER]", phrase("start a new session; also /clear")),
            own(Screen.Action.RESUME, "[ID]", phrase("open an earlier session")),
            own(Screen.Action.FORK, "", phrase("go on in a copy of this session")),
            shows(SCREEN, "context", phrase("what fills the context window"), phrase("context"), Topic.CONTEXT),
            shows(
                    SCREEN,
                    "inspect",
                    phrase("the last request and raw reply"),
                    phrase("last request"),
                    Topic.LAST_EXCHANGE),
            new Row(SCREEN, "memory", "[forget KEY]", phrase("saved notes"), SlashCommands::memory),
            own(Screen.Action.TOOLS, "", phrase("show the tool log, and open a call")),
            own(Screen.Action.THINKING, "", phrase("show all of the thinking")),
            own(Screen.Action.CHAT, "", phrase("show only the conversation")),
            own(Screen.Action.FIND, "TEXT", phrase("search the conversation")),
            own(Screen.Action.COPY, "[N]", phrase("copy the last reply, or its code block N")),
            own(Screen.Action.EDITOR, "", phrase("write a message in $EDITOR")),
            own(Screen.Action.HISTORY, "", phrase("search earlier messages")),
            own(Screen.Action.THEME, "[NAME]", phrase("choose colours")),
            own(Screen.Action.LANGUAGE, "[CODE]", phrase("choose the language")),
            own(Screen.Action.MOUSE, "", phrase("switch the mouse wheel on or off")),
            own(Screen.Action.REDRAW, "", phrase("redraw the screen")),
            own(Screen.Action.RUN, "COMMAND", phrase("run it in the real terminal, and come back")),
            own(Screen.Action.SUSPEND, "", phrase("go to the shell; return with fg")),
            own(Screen.Action.TELEGRAM, "[off]", phrase("mirror this session in Telegram")),
            own(Screen.Action.WECHAT, "[off]", phrase("mirror this session in WeChat")),
            own(Screen.Action.DETACH, "", phrase("leave while it goes on; return with wick attach")),
            own(Screen.Action.QUIT, "", phrase("leave, also /exit; return with wick -c")));

    /** The name has no further slash or dot, so that a message may start with a path. A chat app may add "@bot" to it. */
    private static final Pattern FORM = Pattern.compile("(?sU)/([^\\s/.@]+)(?:@\\w+)?(?:\\s+(.*))?");

    private static final String SAVE = "save";

    /** A name with spaces needs quotes, so that a stray word is not taken for a part of it. */
    private static final Pattern MODEL = Pattern.compile("(?U)(?:\"([^\"]+)\"|([^\\s\"]+))(\\s+(?:--)?save)?");

    private SlashCommands() {}

    public static List<Row> in(Place place) {
        return ALL.stream().filter(row -> row.places().contains(place)).toList();
    }

    public static Optional<Typed> read(String message) {
        Matcher parts = FORM.matcher(message);
        return parts.matches()
                ? Optional.of(new Typed(parts.group(1), Objects.requireNonNullElse(parts.group(2), "")))
                : Optional.empty();
    }

    /** wick's own command of this name. It always wins the name over a prompt command. */
    public static Optional<Row> named(Place place, String name) {
        String usual = otherNames(place).getOrDefault(name, name);
        return in(place).stream().filter(row -> row.name().equals(usual)).findFirst();
    }

    /** Each with the usual name. */
    public static Map<String, String> otherNames(Place place) {
        return switch (place) {
            case SCREEN -> new TreeMap<>(Map.of("clear", "new", "exit", "quit"));
            case CHAT -> Map.of("start", "help");
            case EDITOR -> Map.of();
        };
    }

    /** The user's prompt commands, each under the shortest name that reaches it there. */
    public static Map<String, PromptCommand> prompts(Place place, List<PromptCommand> all) {
        return PromptCommand.byName(all, name -> named(place, name).isPresent());
    }

    private static Row sends(Set<Place> places, String name, Phrase meaning, Command command) {
        return new Row(places, name, "", meaning, (in, none) -> in.send(command));
    }

    private static Row shows(Set<Place> places, String name, Phrase meaning, Phrase title, Topic topic) {
        return new Row(places, name, "", meaning, (in, none) -> in.show(title, topic));
    }

    private static Row own(Screen.Action action, String arguments, Phrase meaning) {
        return new Row(
                SCREEN,
                action.name().toLowerCase(Locale.ROOT),
                arguments,
                meaning,
                (in, words) -> ((Screen) in).run(action, words));
    }

    private static Row own(Chat.Action action, String arguments, Phrase meaning) {
        return new Row(
                Set.of(Place.CHAT),
                action.name().toLowerCase(Locale.ROOT),
                arguments,
                meaning,
                (in, words) -> ((Chat) in).run(action, words));
    }

    private static void addFolder(Controls in, String path) {
        in.send(new Command.AddFolder(path.replaceFirst("^@", "").replaceFirst("^([\"'])(.*)\\1$", "$2")));
    }

    private static void plan(Controls in, String none) {
        in.send(new Command.SetPlanning(!in.state().mode().planning()));
    }

    private static void goal(Controls in, String text) {
        switch (text) {
            case "" ->
                in.send(new Command.Notify(new Event.Noticed(
                        Event.Noticed.Level.INFO, in.state().goal().describe())));
            case "pause" -> in.send(new Command.ChangeGoal(Goal.Status.PAUSED));
            case "resume" -> in.send(new Command.ChangeGoal(Goal.Status.ACTIVE));
            case "clear" -> in.send(new Command.ChangeGoal(Goal.Status.CLEARED));
            default -> in.send(new Command.SetGoal(text, "", false));
        }
    }

    private static void task(Controls in, String text) {
        if (text.isEmpty()) {
            in.warn(phrase("Write the task after it, as in /task add refunds."));
        } else {
            in.startTask(text);
        }
    }

    private static void land(Controls in, String word) {
        if (word.matches("|(--)?commit")) {
            in.send(new Command.Land(!word.isEmpty()));
        } else {
            in.warn(phrase("Write /land, or /land commit. To land another task, first switch to it with /sessions."));
        }
    }

    private static void rename(Controls in, String title) {
        if (title.isEmpty()) {
            in.warn(phrase("Write the title after it, as in /rename refunds."));
        } else {
            in.send(new Command.Rename(title));
        }
    }

    private static void until(Controls in, String check) {
        if (check.isEmpty()) {
            in.warn(phrase("Write the command after it, as in /until npm test."));
        } else {
            in.send(new Command.SetGoal("", check, false));
        }
    }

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
                    cancellation -> modelChoices(in, port.report(Topic.MODELS, cancellation)));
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
                    Math.max(0, efforts.indexOf(in.state().model().effort())));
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
            in.choose(
                    "mode",
                    phrase("mode"),
                    choices,
                    modes.indexOf(in.state().mode().mode()));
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
            in.show(phrase("reminders"), Topic.REMINDERS);
        } else if (arguments.matches("cancel +(all|\\d{1,9})")) {
            String which = arguments.substring("cancel".length()).strip();
            in.send(new Command.CancelReminder(which.equals("all") ? 0 : Integer.parseInt(which)));
        } else {
            in.warn(phrase("Write /reminders, /reminders cancel N, or /reminders cancel all."));
        }
    }

    private static void permissions(Controls in, String arguments) {
        if (arguments.isEmpty()) {
            in.show(phrase("permissions"), Topic.PERMISSIONS);
        } else {
            sendAfterVerb(
                    in,
                    arguments,
                    Map.of("remove", Command.RemoveRule::new),
                    phrase("Write /permissions, or /permissions remove N."));
        }
    }

    private static void servers(Controls in, String arguments) {
        if (arguments.isEmpty()) {
            in.show(phrase("MCP servers"), Topic.MCP);
            return;
        }
        Map<String, Function<String, Command>> verbs = Map.of(
                "restart",
                Command.RestartServer::new,
                "login",
                name -> new Command.SignIn(name, false),
                "logout",
                name -> new Command.SignIn(name, true));
        sendAfterVerb(
                in,
                arguments,
                verbs,
                phrase(
                        "Write /mcp alone, or /mcp restart, login or logout with a NAME. To add or remove a server, run wick mcp in a shell."));
    }

    private static void memory(Controls in, String arguments) {
        if (arguments.isEmpty()) {
            in.show(phrase("memory"), Topic.MEMORY);
        } else {
            sendAfterVerb(
                    in,
                    arguments,
                    Map.of("forget", Command.Forget::new),
                    phrase("Write /memory, or /memory forget KEY. To save a note, ask wick to remember it."));
        }
    }

    /** Sends the command for what follows one of the {@code verbs}. Arguments of any other form get {@code usage}. */
    private static void sendAfterVerb(
            Controls in, String arguments, Map<String, Function<String, Command>> verbs, Phrase usage) {
        String[] words = arguments.split("(?U)\\s+", 2);
        Function<String, Command> command = verbs.get(words[0]);
        if (command != null && words.length == 2) {
            in.send(command.apply(words[1]));
        } else {
            in.warn(usage);
        }
    }
}
