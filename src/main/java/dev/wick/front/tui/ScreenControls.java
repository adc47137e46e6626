package dev.wick.front.tui;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.Phrase;
import dev.wick.base.UserLanguage;
import dev.wick.front.common.Controls;
import dev.wick.front.common.Export;
import dev.wick.front.tui.pane.Picker;
import dev.wick.os.file.SafeFiles;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Report;
import dev.wick.text.Cells;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** How the commands that the screen shares with the chat look here. */
record ScreenControls(Ui ui) implements Controls {
    @Override
    public Port port() {
        return ui.session().port();
    }

    @Override
    public Event.ModeChanged mode() {
        return ui.session().state().mode();
    }

    @Override
    public Event.ModelSelected model() {
        return ui.session().state().model();
    }

    @Override
    public void chooseWhenReady(String command, Phrase title, Function<Cancellation, List<Choice>> fetch) {
        ui.openWhenReady(title, cancellation -> picker(title, fetch.apply(cancellation), 0));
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
        ui.open(picker(title, choices, selected));
    }

    private Picker picker(Phrase title, List<Choice> choices, int selected) {
        int labels = choices.stream()
                .filter(choice -> !choice.detail().isEmpty())
                .mapToInt(choice -> Cells.width(tr(choice.label())))
                .max()
                .orElse(0);
        BiFunction<Choice, Integer, Line> look = (choice, width) -> {
            Line label = Line.of(Sanitizer.clean(tr(choice.label())), Role.TEXT);
            int column = Math.min(labels + 2, width - Cells.width(tr(choice.detail())));
            return label.plus(Line.spaces(Math.max(2, column - label.width()))).plus(tr(choice.detail()), Role.MUTED);
        };
        Consumer<Choice> chosen = choice -> {
            ui.closeOverlay();
            choice.action().run();
        };
        return new Picker(title, Picker.items(choices, look, chosen), selected);
    }

    /** It never overwrites a file. */
    @Override
    public void export(String name) {
        try {
            Workspace workspace = ui.surroundings().paths();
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
