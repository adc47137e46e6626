package dev.wick.front.tui.command;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.Phrase;
import dev.wick.base.UserLanguage;
import dev.wick.config.Spelling;
import dev.wick.front.common.Controls;
import dev.wick.front.common.Export;
import dev.wick.front.common.SlashCommands;
import dev.wick.front.common.SlashCommands.Place;
import dev.wick.front.tui.edit.Completion;
import dev.wick.front.tui.pane.Picker;
import dev.wick.front.tui.window.Clipboard;
import dev.wick.front.tui.window.Ui;
import dev.wick.os.file.SafeFiles;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Command;
import dev.wick.protocol.Port;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.Report;
import dev.wick.protocol.SessionState;
import dev.wick.text.Cells;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs slash commands on the screen. */
public record ScreenControls(Ui ui, KeyMap keys) implements Controls.Screen {
    /** Empty unless {@code text} is one line that has the form of a command. */
    public static Optional<SlashCommands.Typed> read(String text) {
        return text.contains("\n") ? Optional.empty() : SlashCommands.read(text);
    }

    /** Whether wick or the user has a command of this name. */
    boolean exists(String name) {
        return SlashCommands.named(Place.SCREEN, name).isPresent()
                || PromptCommand.find("/" + name, ui.session().promptCommands()).isPresent();
    }

    /** Runs a command for a key, and leaves the draft as it is. A prompt command's name has its slash. */
    void runForKey(String name) {
        if (!exists(name.replaceFirst("^/", ""))) {
            ui.warn(phrase(
                    "The setting \"keys\" names {0}, and there is no such prompt command. /help lists them.", name));
            return;
        }
        ui.showLatest();
        SlashCommands.named(Place.SCREEN, name)
                .ifPresentOrElse(row -> row.action().accept(this, ""), () -> ui.say(name));
    }

    /** Runs the draft, which is {@code line}. An unknown command stays in the draft. */
    public void runDraft(String line, SlashCommands.Typed typed) {
        String name = typed.name();
        Optional<SlashCommands.Row> own = SlashCommands.named(Place.SCREEN, name);
        Optional<PromptCommand> prompt = PromptCommand.find(line, ui.session().promptCommands());
        if (own.isEmpty() && prompt.isEmpty()) {
            List<String> names = ui.session().completions().stream()
                    .map(Completion.Option::text)
                    .toList();
            ui.warn(Phrase.sentences(
                    phrase("There is no command /{0}.", name),
                    Spelling.suggest("/" + name, names),
                    phrase("To send it as a message, start with a space.")));
            return;
        }
        Phrase hides = own.isPresent() && prompt.isPresent()
                ? phrase(
                        "/{0} is wick's own. The command or skill of that name is /{1}.",
                        name, prompt.get().fullName())
                : Phrase.NONE;
        if (own.isPresent() && own.get().refuses(typed)) {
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
        own.ifPresentOrElse(row -> row.action().accept(this, typed.arguments()), () -> ui.say(line));
    }

    @Override
    public void run(Action action, String arguments) {
        switch (action) {
            case HELP -> Help.show(ui, keys);
            case REVIEW -> ViewCommands.review(ui);
            case SESSIONS -> SessionCommands.listAll(ui);
            case REWIND -> SessionCommands.rewind(ui);
            case NEW -> SessionCommands.create(ui, arguments);
            case RESUME -> SessionCommands.resume(ui, arguments);
            case FORK -> SessionCommands.fork(ui);
            case TOOLS -> ViewCommands.zoomTools(ui);
            case THINKING -> ViewCommands.zoomThinking(ui);
            case CHAT -> ViewCommands.zoomChat(ui);
            case FIND -> ViewCommands.find(ui, arguments);
            case COPY -> Clipboard.copyReply(ui, arguments);
            case EDITOR -> Handover.editDraft(ui);
            case HISTORY -> ui.editor().recall().search();
            case THEME -> ViewCommands.theme(ui, arguments);
            case LANGUAGE -> ViewCommands.language(ui, arguments);
            case MOUSE -> ViewCommands.toggleMouse(ui);
            case REDRAW -> ui.terminal().redraw();
            case RUN -> Handover.run(ui, arguments);
            case SUSPEND -> Handover.suspend(ui);
            case TELEGRAM -> SessionCommands.mirror(ui, "Telegram", arguments);
            case WECHAT -> SessionCommands.mirror(ui, "WeChat", arguments);
            case DETACH -> ui.detach();
            case QUIT -> ui.quit();
        }
    }

    @Override
    public void startTask(String text) {
        SessionCommands.createTask(ui, text);
    }

    @Override
    public Port port() {
        return ui.session().port();
    }

    @Override
    public SessionState state() {
        return ui.session().state();
    }

    @Override
    public void chooseWhenReady(String command, Phrase title, Function<Cancellation, List<Choice>> fetch) {
        ui.overlays().openWhenReady(title, cancellation -> picker(title, fetch.apply(cancellation), 0));
    }

    @Override
    public void send(Command command) {
        ui.send(command);
    }

    @Override
    public void warn(Phrase text) {
        ui.warn(text);
    }

    @Override
    public void show(Phrase title, Report.Topic topic) {
        ViewCommands.report(ui, title, topic);
    }

    @Override
    public void choose(String command, Phrase title, List<Choice> choices, int selected) {
        ui.overlays().open(picker(title, choices, selected));
    }

    private Picker picker(Phrase title, List<Choice> choices, int selected) {
        int labels = choices.stream()
                .filter(choice -> !choice.detail().isEmpty())
                .mapToInt(choice -> Cells.width(tr(choice.label())))
                .max()
                .orElse(0);
        int details = choices.stream()
                .mapToInt(choice -> Cells.width(tr(choice.detail())))
                .max()
                .orElse(0);
        BiFunction<Choice, Integer, Line> look = (choice, width) -> {
            Line label = Line.of(Sanitizer.clean(tr(choice.label())), Role.TEXT);
            int column = Math.min(labels + 2, width - Math.min(details, width / 3));
            return label.plus(Line.spaces(Math.max(2, column - label.width()))).plus(tr(choice.detail()), Role.MUTED);
        };
        Consumer<Choice> chosen = choice -> {
            ui.overlays().closeFront();
            choice.action().run();
        };
        return new Picker(title, Picker.items(choices, look, chosen), selected)
                .explainedBy(index -> choices.get(index).detail());
    }

    /** It never overwrites a file. */
    @Override
    public void export(String name) {
        try {
            Workspace workspace = new Workspace(
                    ui.surroundings().workspace(),
                    ui.surroundings().environment().home());
            Path file = workspace.resolve(name.isEmpty() ? Export.fileName(port()) : name);
            if (!SafeFiles.createPrivate(file)) {
                ui.warn(phrase("{0} exists already. Give another name: /export FILE.", workspace.describe(file)));
                return;
            }
            Files.writeString(file, Export.markdown(port(), UserLanguage.current()));
            ui.inform(phrase("Wrote {0}.", workspace.describe(file)));
        } catch (IOException e) {
            ui.warn(phrase("Cannot export: {0}. Give another name: /export FILE.", IoErrors.describe(e)));
        }
    }
}
