package dev.wick.front.tui.command;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.IoErrors;
import dev.wick.base.Phrase;
import dev.wick.base.Untranslated;
import dev.wick.front.tui.pane.Blocks;
import dev.wick.front.tui.pane.Picker;
import dev.wick.front.tui.pane.Transcript;
import dev.wick.front.tui.term.Terminal;
import dev.wick.front.tui.window.Surroundings;
import dev.wick.front.tui.window.Ui;
import dev.wick.front.tui.window.Window;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Command;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import dev.wick.text.Figures;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** The commands that change the session, or move to another. */
public final class SessionCommands {
    @Untranslated
    private static final String PICK_UP = "Go on from where you were stopped.";

    interface Opener {
        Port open(Sessions sessions) throws Sessions.Unavailable;
    }

    private SessionCommands() {}

    /** {@code name} is "" for this session's project. Another folder may have settings of its own, so its sessions start from those. */
    static void create(Ui ui, String name) {
        ui.catchUp(Terminal.now());
        try {
            Surroundings here = ui.surroundings();
            Path folder = name.isEmpty()
                    ? here.workspace()
                    : new Workspace(here.workspace(), here.environment().home()).resolve(name.replaceFirst("^@", ""));
            if (folder.equals(here.workspace())) {
                switchTo(
                        ui,
                        sessions ->
                                sessions.create(Sessions.Kept.of(ui.session().state())));
            } else if (Files.isDirectory(folder)) {
                Sessions there = here.sessions().in(folder);
                ui.switchTo(there.create(), here.in(folder, there));
            } else {
                ui.warn(phrase("There is no folder {0}. Give one that exists.", folder));
            }
        } catch (IOException e) {
            ui.warn(IoErrors.describe(e));
        } catch (Sessions.Unavailable e) {
            ui.warn(e.explanation());
        }
    }

    static void createTask(Ui ui, String text) {
        ui.catchUp(Terminal.now());
        if (switchTo(
                ui,
                sessions -> sessions.createTask(Sessions.Kept.of(ui.session().state()), text))) {
            ui.say(text);
        } else {
            ui.editor().restore(List.of("/task " + text));
        }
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
    public static void pickToResume(Ui ui, boolean overrides) {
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
        return (width < Window.PHONE_BELOW_COLUMNS ? "" : session.id() + " · ") + tr(state);
    }

    static void mirror(Ui ui, String app, String argument) {
        if (argument.matches("|on|off")) {
            ui.mirror(app, !argument.equals("off"));
        } else {
            ui.warn(phrase("Write /{0}, or /{0} off.", app.toLowerCase(Locale.ROOT)));
        }
    }

    /** {@code session} was killed in the middle of a turn. */
    public static void offerToPickUp(Ui ui, Sessions.Summary session) {
        ui.overlays()
                .open(new Picker(
                        phrase("wick was stopped: {0}", Sanitizer.clean(tr(session.title()))),
                        Picker.items(
                                List.of(true, false),
                                (pickUp, width) -> Line.of(
                                        pickUp ? tr("Pick up where it stopped") : tr("Leave it for now"), Role.TEXT),
                                pickUp -> {
                                    ui.overlays().closeFront();
                                    if (pickUp
                                            && (ui.session().port().sessionId().equals(session.id())
                                                    || switchTo(
                                                            ui,
                                                            sessions -> sessions.resume(
                                                                    session.id(), /* overrides= */ false)))) {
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

    /** The recent sessions of every folder. A digit opens one of the first nine. */
    static void listAll(Ui ui) {
        Sessions sessions = ui.surroundings().sessions();
        String own = ui.session().port().sessionId();
        ui.closeOverlays();
        ui.overlays().openWhenReady(phrase("sessions"), cancellation -> {
            List<Sessions.Summary> others = sessions.everywhere().stream()
                    .filter(each -> !each.id().equals(own))
                    .toList();
            long now = System.currentTimeMillis();
            return Picker.numbered(
                    phrase("other sessions"), Picker.items(others, (each, width) -> row(each, now, width), each -> {
                        ui.overlays().closeFront();
                        open(ui, each.folder(), each.id(), /* overrides= */ false);
                    }));
        });
    }

    private static Line row(Sessions.Summary session, long now, int width) {
        Role role = switch (session.standing()) {
            case WAITING -> Role.WARNING;
            case FAILED -> Role.ERROR;
            case WORKING -> Role.ACCENT;
            default -> session.unseen() ? Role.SUCCESS : Role.MUTED;
        };
        boolean isNarrow = width < Window.PHONE_BELOW_COLUMNS;
        long age = now - session.modified();
        Line state = Line.of(tr(session.state()) + (session.unseen() ? "*" : ""), role);
        if (!isNarrow || session.task().isEmpty()) {
            state = state.plus(" " + tr(isNarrow ? Figures.shortAge(age) : Figures.age(age)), Role.MUTED);
        }
        state = session.verdict()
                .map(finding -> Line.of(finding.mark(), Blocks.roleOf(finding)))
                .orElse(Line.EMPTY)
                .plus(state);
        Line folder = Line.of(Sanitizer.clean(session.project()), Role.CODE).truncated(Math.max(6, width / 5));
        return folder.plus(" " + Sanitizer.clean(tr(session.title())), Role.TEXT)
                .spread(state, width);
    }

    static <T> void pick(
            Ui ui, Phrase title, List<T> list, int selected, BiFunction<T, Integer, Line> look, Consumer<T> action) {
        ui.overlays()
                .open(new Picker(
                        title,
                        Picker.items(list, look, item -> {
                            ui.overlays().closeFront();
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
