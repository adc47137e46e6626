package dev.wick.front.tui;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Phrase;
import dev.wick.base.Untranslated;
import dev.wick.front.tui.pane.Picker;
import dev.wick.front.tui.pane.Transcript;
import dev.wick.front.tui.term.Terminal;
import dev.wick.protocol.Command;
import dev.wick.protocol.Port;
import dev.wick.protocol.Report;
import dev.wick.protocol.Sessions;
import dev.wick.text.Figures;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** The commands that change the session, or move to another. */
final class SessionCommands {
    @Untranslated
    private static final String PICK_UP = "Go on from where you were stopped.";

    interface Opener {
        Port open(Sessions sessions) throws Sessions.Unavailable;
    }

    private SessionCommands() {}

    static void create(Ui ui) {
        ui.catchUp(Terminal.now());
        switchTo(ui, sessions -> sessions.create(Sessions.Kept.of(ui.session().state())));
    }

    /** Opens a session of any folder. */
    static void open(Ui ui, Path folder, String id, boolean overrides) {
        if (ui.session().port().sessionId().equals(id)) {
            ui.inform(phrase("That is this session."));
            return;
        }
        try {
            Sessions there = ui.surroundings().sessions().in(folder);
            ui.switchTo(there.resume(id, overrides), ui.surroundings().in(folder, there));
        } catch (Sessions.Unavailable e) {
            ui.warn(e.explanation());
        }
    }

    static void fork(Ui ui) {
        String original = ui.session().port().sessionId();
        if (ui.session().state().inTurn()) {
            ui.warn(phrase("A turn is running. Wait for it, or stop it with Esc."));
        } else if (switchTo(ui, sessions -> sessions.fork(original))) {
            ui.catchUp(Terminal.now());
            ui.inform(phrase("This is a copy. The original is {0}.", original));
        }
    }

    static void resume(Ui ui, String id) {
        if (id.isEmpty()) {
            pickToResume(ui, /* overrides= */ false);
            return;
        }
        Path folder = ui.surroundings()
                .sessions()
                .folderOf(id)
                .orElse(ui.surroundings().workspace());
        open(ui, folder, id, /* overrides= */ false);
    }

    /** With {@code overrides}, the command line's flags were given for the session that is picked. */
    static void pickToResume(Ui ui, boolean overrides) {
        long now = System.currentTimeMillis();
        pick(
                ui,
                phrase("sessions"),
                ui.surroundings().sessions().list(),
                0,
                (session, width) -> Line.of(Sanitizer.clean(tr(session.title())), Role.TEXT)
                        .spread(Line.of(note(ui, session, now, width), Role.MUTED), width),
                session -> open(ui, session.folder(), session.id(), overrides));
    }

    private static String note(Ui ui, Sessions.Summary session, long now, int width) {
        if (session.id().equals(ui.session().port().sessionId())) {
            return tr("this one");
        }
        Phrase state = session.live() ? session.standing().whileLive() : Figures.age(now - session.modified());
        return (width < Layout.PHONE_BELOW_COLUMNS ? "" : session.id() + " · ") + tr(state);
    }

    static void mirror(Ui ui, String argument) {
        if (argument.matches("|on|off")) {
            ui.mirror(!argument.equals("off"));
        } else {
            ui.warn(phrase("Write /telegram, or /telegram off."));
        }
    }

    /** {@code session} was killed in the middle of a turn. */
    static void offerToPickUp(Ui ui, Sessions.Summary session) {
        ui.open(new Picker(
                phrase("wick was stopped: {0}", Sanitizer.clean(tr(session.title()))),
                Picker.items(
                        List.of(true, false),
                        (pickUp, width) ->
                                Line.of(pickUp ? tr("Pick up where it stopped") : tr("Leave it for now"), Role.TEXT),
                        pickUp -> {
                            ui.closeOverlay();
                            if (pickUp
                                    && (ui.session().port().sessionId().equals(session.id())
                                            || switchTo(
                                                    ui,
                                                    sessions ->
                                                            sessions.resume(session.id(), /* overrides= */ false)))) {
                                ui.say(PICK_UP);
                            }
                        }),
                0));
    }

    static void rewind(Ui ui) {
        record Scope(Phrase label, boolean conversation, boolean files) {}
        List<Scope> scopes = List.of(
                new Scope(phrase("conversation and files"), true, true),
                new Scope(phrase("conversation only"), true, false),
                new Scope(phrase("files only"), false, true));
        List<Transcript.Mark> messages = ui.session().transcript().messages();
        pick(
                ui,
                phrase("rewind to before"),
                messages,
                messages.size() - 1,
                (message, width) -> Line.of(Sanitizer.clean(message.start()), Role.TEXT),
                message -> pick(
                        ui,
                        phrase("rewind what?"),
                        scopes,
                        0,
                        (scope, width) -> Line.of(tr(scope.label()), Role.TEXT),
                        scope -> ui.send(new Command.Rewind(message.seq(), scope.conversation(), scope.files()))));
    }

    static void permissions(Ui ui, String arguments) {
        if (arguments.isEmpty()) {
            ViewCommands.report(ui, phrase("permissions"), Report.Topic.PERMISSIONS);
        } else {
            sendAfter(
                    "remove",
                    arguments,
                    Command.RemoveRule::new,
                    ui,
                    phrase("Write /permissions, or /permissions remove N."));
        }
    }

    static void servers(Ui ui, String arguments) {
        if (arguments.isEmpty()) {
            ViewCommands.report(ui, phrase("MCP servers"), Report.Topic.MCP);
            return;
        }
        Phrase usage = phrase(
                "Write /mcp alone, or /mcp restart, login or logout with a NAME. To add or remove a server, run wick mcp in a shell.");
        if (arguments.startsWith("login")) {
            sendAfter("login", arguments, name -> new Command.SignIn(name, false), ui, usage);
        } else if (arguments.startsWith("logout")) {
            sendAfter("logout", arguments, name -> new Command.SignIn(name, true), ui, usage);
        } else {
            sendAfter("restart", arguments, Command.RestartServer::new, ui, usage);
        }
    }

    static void memory(Ui ui, String arguments) {
        if (arguments.isEmpty()) {
            ViewCommands.report(ui, phrase("memory"), Report.Topic.MEMORY);
        } else {
            sendAfter(
                    "forget",
                    arguments,
                    Command.Forget::new,
                    ui,
                    phrase("Write /memory, or /memory forget KEY. To save a note, ask wick to remember it."));
        }
    }

    /** Sends the command for what follows {@code verb}. Arguments of any other form get {@code usage}. */
    private static void sendAfter(
            String verb, String arguments, Function<String, Command> command, Ui ui, Phrase usage) {
        String[] words = arguments.split("[\\s\u3000]+", 2);
        if (words.length == 2 && words[0].equals(verb)) {
            ui.send(command.apply(words[1]));
        } else {
            ui.warn(usage);
        }
    }

    static <T> void pick(
            Ui ui, Phrase title, List<T> list, int selected, BiFunction<T, Integer, Line> look, Consumer<T> action) {
        ui.open(new Picker(
                title,
                Picker.items(list, look, item -> {
                    ui.closeOverlay();
                    action.accept(item);
                }),
                selected));
    }

    private static boolean switchTo(Ui ui, Opener opener) {
        try {
            ui.switchTo(opener.open(ui.surroundings().sessions()), ui.surroundings());
            return true;
        } catch (Sessions.Unavailable e) {
            ui.warn(e.explanation());
            return false;
        }
    }
}
