package dev.wick.front.tui;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.config.Spelling;
import dev.wick.front.common.SharedCommands;
import dev.wick.front.tui.edit.Completion;
import dev.wick.protocol.Command;
import dev.wick.protocol.Port;
import dev.wick.protocol.PromptCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The slash commands. This table is also the help's and completion's. */
final class SlashCommands {
    record Slash(String name, String arguments, String meaning, BiConsumer<Ui, String> action) {}

    /** One word with no further slash or dot, so that a message may start with a path. */
    private static final Pattern SHAPE = Pattern.compile("/[^\\s/.\u3000]+([\\s\u3000].*)?");

    private static final List<Slash> OWN = List.of(
            plain("help", "commands and keys", Help::show),
            new Slash(
                    "add-dir",
                    "[PATH]",
                    "add a folder to the workspace",
                    (ui, path) -> ui.send(
                            new Command.AddFolder(path.replaceFirst("^@", "").replaceFirst("^([\"'])(.*)\\1$", "$2")))),
            plain("review", "keep or take back each change", ViewCommands::review),
            plain("sessions", "every folder's sessions; one key opens one", SessionList::open),
            plain("rewind", "go back to an earlier message", SessionCommands::rewind),
            new Slash("permissions", "[remove N]", "the rules", SessionCommands::permissions),
            plain("audit", "who approved each call", ui -> ViewCommands.report(ui, "audit", Port.Topic.AUDIT)),
            plain("ps", "background processes", ui -> ViewCommands.report(ui, "processes", Port.Topic.PROCESSES)),
            new Slash("mcp", "[restart|login|logout NAME]", "MCP servers and their state", SessionCommands::servers),
            plain("unqueue", "take queued messages back", ui -> ui.send(new Command.TakeBack())),
            plain("new", "start a new session; also /clear", SessionCommands::create),
            new Slash("resume", "[ID]", "open an earlier session", SessionCommands::resume),
            plain("fork", "go on in a copy of this session", SessionCommands::fork),
            plain("context", "what fills the window", ui -> ViewCommands.report(ui, "context", Port.Topic.CONTEXT)),
            plain(
                    "inspect",
                    "the last request and raw reply",
                    ui -> ViewCommands.report(ui, "last request", Port.Topic.LAST_EXCHANGE)),
            new Slash("memory", "[forget KEY]", "saved notes", SessionCommands::memory),
            plain("tools", "zoom the tool log, and open a call", ViewCommands::zoomTools),
            plain("thinking", "zoom the thinking", ViewCommands::zoomThinking),
            plain("chat", "zoom the conversation", ViewCommands::zoomChat),
            new Slash("find", "TEXT", "search the conversation", ViewCommands::find),
            new Slash("copy", "[N]", "copy the last reply, or its code block N", Clipboard::copyReply),
            plain("editor", "write a message in $EDITOR", Handover::editDraft),
            plain(
                    "history",
                    "search earlier messages",
                    ui -> ui.editor().recall().search()),
            new Slash("theme", "[NAME]", "choose colours", ViewCommands::theme),
            plain("mouse", "switch the mouse wheel on or off", ViewCommands::toggleMouse),
            plain("redraw", "redraw the screen", ui -> ui.terminal().redraw()),
            new Slash("run", "COMMAND", "run it in the real terminal, and come back", Handover::run),
            plain("suspend", "go to the shell; fg comes back", Handover::suspend),
            new Slash("telegram", "[off]", "mirror this session in Telegram", SessionCommands::mirror),
            plain("detach", "leave, and let it go on; wick attach comes back", Ui::detach),
            plain("quit", "leave, also /exit; wick -c comes back", Ui::quit));

    static final List<Slash> ALL = Stream.of(
                    OWN.stream().limit(4),
                    SharedCommands.ALL.stream().map(SlashCommands::onScreen),
                    OWN.stream().skip(4))
            .flatMap(part -> part)
            .toList();

    /** Users may have had prompt commands of these names before wick did. Theirs win, and /wick:NAME is then wick's. */
    private static final Set<String> NEWER =
            Set.of("think", "btw", "run", "clear", "add-dir", "review", "sessions", "reminders");

    private static final Map<String, String> OTHER_NAMES = Map.of("clear", "new", "exit", "quit");

    private SlashCommands() {}

    /** wick's own command of this name. */
    static Optional<Slash> named(String name) {
        String usual = OTHER_NAMES.getOrDefault(name, name);
        return ALL.stream().filter(command -> command.name().equals(usual)).findFirst();
    }

    /** Runs a command for a key, and leaves the draft as it is. */
    static void runForKey(Ui ui, String name) {
        Optional<Slash> slash = named(name);
        if (slash.isPresent()) {
            ui.showLatest();
            slash.get().action().accept(ui, "");
        } else if (PromptCommand.expand(name, ui.session().promptCommands()).isPresent()) {
            ui.showLatest();
            ui.say(name);
        } else {
            ui.warn("The setting \"keys\" names " + name + ", and there is no such prompt command. /help lists them.");
        }
    }

    static boolean looksLikeOne(String line) {
        return SHAPE.matcher(line).matches();
    }

    /** Runs the draft, which is {@code line}. An unknown command stays in the draft. */
    static void run(Ui ui, String line) {
        String[] words = line.substring(1).split("[\\s\u3000]+", 2);
        String name = words[0].replaceFirst("^wick:", "");
        boolean yields = NEWER.contains(words[0])
                && PromptCommand.expand(line, ui.session().promptCommands()).isPresent();
        Optional<Slash> slash = yields ? Optional.empty() : named(name);
        if (slash.isEmpty()
                && PromptCommand.expand(line, ui.session().promptCommands()).isEmpty()) {
            List<String> names =
                    options(ui.session()).stream().map(Completion.Option::text).toList();
            ui.warn("There is no command /" + name + ". " + tr(Spelling.suggest("/" + name, names))
                    + " To send it as a message, start with a space.");
            return;
        }
        if (slash.isPresent() && slash.get().arguments().isEmpty() && words.length > 1) {
            ui.warn("/" + name + " takes nothing after it. To send this as a message, start with a space.");
            return;
        }
        ui.editor().take();
        if (!name.equals("find")) {
            ui.showLatest();
        }
        slash.ifPresentOrElse(
                command -> command.action().accept(ui, words.length > 1 ? words[1] : ""), () -> ui.say(line));
    }

    static List<Completion.Option> options(SessionView session) {
        List<Completion.Option> options = new ArrayList<>();
        ALL.forEach(slash -> options.add(new Completion.Option("/" + slash.name(), slash.meaning())));
        session.promptCommands()
                .forEach(prompt -> options.add(new Completion.Option("/" + prompt.name(), prompt.description())));
        new TreeMap<>(OTHER_NAMES)
                .forEach((other, usual) -> options.add(new Completion.Option("/" + other, "the same as /" + usual)));
        return options;
    }

    private static Slash onScreen(SharedCommands.Row row) {
        return new Slash(
                row.name(),
                row.arguments(),
                tr(row.meaning()),
                (ui, words) -> row.action().accept(new ScreenControls(ui), words));
    }

    private static Slash plain(String name, String meaning, Consumer<Ui> action) {
        return new Slash(name, "", meaning, (ui, arguments) -> action.accept(ui));
    }
}
