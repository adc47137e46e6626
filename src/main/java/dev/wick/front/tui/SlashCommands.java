package dev.wick.front.tui;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Phrase;
import dev.wick.config.Spelling;
import dev.wick.front.common.SharedCommands;
import dev.wick.front.tui.edit.Completion;
import dev.wick.protocol.Command;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The slash commands. This table is also the help's and completion's. */
final class SlashCommands {
    record Slash(String name, String arguments, Phrase meaning, BiConsumer<Ui, String> action) {}

    /** One word with no further slash or dot, so that a message may start with a path. */
    private static final Pattern SHAPE = Pattern.compile("/[^\\s/.\u3000]+([\\s\u3000].*)?");

    private static final List<Slash> OWN = List.of(
            plain("help", phrase("commands and keys"), Help::show),
            new Slash(
                    "add-dir",
                    "[PATH]",
                    phrase("add a folder to the workspace"),
                    (ui, path) -> ui.send(
                            new Command.AddFolder(path.replaceFirst("^@", "").replaceFirst("^([\"'])(.*)\\1$", "$2")))),
            plain("review", phrase("keep or take back each change"), ViewCommands::review),
            plain("sessions", phrase("the sessions of all folders"), SessionList::open),
            plain("rewind", phrase("go back to an earlier message"), SessionCommands::rewind),
            new Slash("permissions", "[remove N]", phrase("the rules for approval"), SessionCommands::permissions),
            plain(
                    "audit",
                    phrase("who approved each call"),
                    ui -> ViewCommands.report(ui, phrase("audit"), Report.Topic.AUDIT)),
            plain(
                    "ps",
                    phrase("background processes"),
                    ui -> ViewCommands.report(ui, phrase("processes"), Report.Topic.PROCESSES)),
            new Slash(
                    "mcp",
                    "[restart|login|logout NAME]",
                    phrase("MCP servers and their state"),
                    SessionCommands::servers),
            plain("unqueue", phrase("take queued messages back"), ui -> ui.send(new Command.TakeBack())),
            plain("new", phrase("start a new session; also /clear"), SessionCommands::create),
            new Slash("resume", "[ID]", phrase("open an earlier session"), SessionCommands::resume),
            plain("fork", phrase("go on in a copy of this session"), SessionCommands::fork),
            plain(
                    "context",
                    phrase("what fills the context window"),
                    ui -> ViewCommands.report(ui, phrase("context"), Report.Topic.CONTEXT)),
            plain(
                    "inspect",
                    phrase("the last request and raw reply"),
                    ui -> ViewCommands.report(ui, phrase("last request"), Report.Topic.LAST_EXCHANGE)),
            new Slash("memory", "[forget KEY]", phrase("saved notes"), SessionCommands::memory),
            plain("tools", phrase("show the tool log, and open a call"), ViewCommands::zoomTools),
            plain("thinking", phrase("show all of the thinking"), ViewCommands::zoomThinking),
            plain("chat", phrase("show only the conversation"), ViewCommands::zoomChat),
            new Slash("find", "TEXT", phrase("search the conversation"), ViewCommands::find),
            new Slash("copy", "[N]", phrase("copy the last reply, or its code block N"), Clipboard::copyReply),
            plain("editor", phrase("write a message in $EDITOR"), Handover::editDraft),
            plain(
                    "history",
                    phrase("search earlier messages"),
                    ui -> ui.editor().recall().search()),
            new Slash("theme", "[NAME]", phrase("choose colours"), ViewCommands::theme),
            new Slash("language", "[CODE]", phrase("choose the language"), LanguageCommand::run),
            plain("mouse", phrase("switch the mouse wheel on or off"), ViewCommands::toggleMouse),
            plain("redraw", phrase("redraw the screen"), ui -> ui.terminal().redraw()),
            new Slash("run", "COMMAND", phrase("run it in the real terminal, and come back"), Handover::run),
            plain("suspend", phrase("go to the shell; return with fg"), Handover::suspend),
            new Slash("telegram", "[off]", phrase("mirror this session in Telegram"), SessionCommands::mirror),
            plain("detach", phrase("leave while it goes on; return with wick attach"), Ui::detach),
            plain("quit", phrase("leave, also /exit; return with wick -c"), Ui::quit));

    static final List<Slash> ALL = Stream.of(
                    OWN.stream().limit(4),
                    SharedCommands.ALL.stream().map(SlashCommands::onScreen),
                    OWN.stream().skip(4))
            .flatMap(part -> part)
            .toList();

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
        } else if (PromptCommand.find(name, ui.session().promptCommands()).isPresent()) {
            ui.showLatest();
            ui.say(name);
        } else {
            ui.warn(phrase(
                    "The setting \"keys\" names {0}, and there is no such prompt command. /help lists them.", name));
        }
    }

    /** Whether wick or the user has a command of this name. */
    static boolean exists(Ui ui, String name) {
        return named(name).isPresent()
                || PromptCommand.find("/" + name, ui.session().promptCommands()).isPresent();
    }

    static boolean callsOwn(String text) {
        return text.startsWith("/")
                && named(text.substring(1).split("[\\s\u3000]", 2)[0]).isPresent();
    }

    static boolean looksLikeOne(String line) {
        return SHAPE.matcher(line).matches();
    }

    /** Runs the draft, which is {@code line}. An unknown command stays in the draft. */
    static void run(Ui ui, String line) {
        String[] words = line.substring(1).split("[\\s\u3000]+", 2);
        String name = words[0];
        Optional<Slash> slash = named(name);
        Optional<PromptCommand> prompt = PromptCommand.find(line, ui.session().promptCommands());
        if (slash.isEmpty() && prompt.isEmpty()) {
            List<String> names =
                    options(ui.session()).stream().map(Completion.Option::text).toList();
            ui.warn(Phrase.sentences(
                    phrase("There is no command /{0}.", name),
                    Spelling.suggest("/" + name, names),
                    phrase("To send it as a message, start with a space.")));
            return;
        }
        Phrase hides = slash.isPresent() && prompt.isPresent()
                ? phrase(
                        "/{0} is wick's own. The command or skill of that name is /{1}.",
                        name, prompt.get().fullName())
                : Phrase.NONE;
        if (slash.isPresent() && slash.get().arguments().isEmpty() && words.length > 1) {
            ui.warn(
                    hides.isEmpty()
                            ? phrase(
                                    "/{0} takes nothing after it. To send this as a message, start with a space.", name)
                            : hides);
            return;
        }
        if (!hides.isEmpty()) {
            ui.warn(hides);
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
        ALL.forEach(slash -> options.add(new Completion.Option("/" + slash.name(), tr(slash.meaning()))));
        prompts(session)
                .forEach((name, prompt) -> options.add(new Completion.Option("/" + name, tr(prompt.description()))));
        new TreeMap<>(OTHER_NAMES)
                .forEach((other, usual) ->
                        options.add(new Completion.Option("/" + other, tr("the same as /{0}", usual))));
        return options;
    }

    static Map<String, PromptCommand> prompts(SessionView session) {
        return PromptCommand.byName(
                session.promptCommands(), name -> named(name).isPresent());
    }

    private static Slash onScreen(SharedCommands.Row row) {
        return new Slash(
                row.name(),
                row.arguments(),
                row.meaning(),
                (ui, words) -> row.action().accept(new ScreenControls(ui), words));
    }

    private static Slash plain(String name, Phrase meaning, Consumer<Ui> action) {
        return new Slash(name, "", meaning, (ui, arguments) -> action.accept(ui));
    }
}
