package dev.wick.front.tui.command;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Untranslated;
import dev.wick.base.UserLanguage;
import dev.wick.config.ConfigException;
import dev.wick.config.Languages;
import dev.wick.config.SavedFile;
import dev.wick.config.Settings;
import dev.wick.front.tui.pane.Blocks;
import dev.wick.front.tui.pane.FileList;
import dev.wick.front.tui.pane.Overlay;
import dev.wick.front.tui.pane.Pager;
import dev.wick.front.tui.pane.Picker;
import dev.wick.front.tui.pane.Review;
import dev.wick.front.tui.pane.ToolLog;
import dev.wick.front.tui.setup.LanguageScreen;
import dev.wick.front.tui.term.Theme;
import dev.wick.front.tui.window.Ui;
import dev.wick.os.Environment;
import dev.wick.protocol.Command;
import dev.wick.protocol.Port;
import dev.wick.protocol.Report;
import dev.wick.text.Highlighter;
import dev.wick.text.Line;
import dev.wick.text.ReportText;
import dev.wick.text.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The commands that change what is shown. */
final class ViewCommands {
    private static final Phrase TOOLS = phrase("tools");
    private static final Phrase THINKING = phrase("thinking");
    private static final Phrase CHAT = phrase("conversation");

    @Untranslated
    private static final String SAMPLE_CODE = "if n > 42: say(\"hi\") # note";

    private ViewCommands() {}

    static void cycleZoom(Ui ui) {
        Phrase current = ui.overlays().front().map(Overlay::title).orElse(Phrase.NONE);
        ui.closeOverlays();
        if (current.isEmpty()) {
            zoomTools(ui);
        } else if (current.equals(TOOLS)) {
            zoomThinking(ui);
        } else if (current.equals(THINKING)) {
            zoomChat(ui);
        }
    }

    static void zoomTools(Ui ui) {
        ToolLog log = ui.session().tools();
        ui.overlays()
                .open(new Picker(
                        TOOLS,
                        new Picker.Items() {
                            @Override
                            public int size() {
                                return log.size();
                            }

                            @Override
                            public Line line(int index, int width) {
                                return log.line(index, width);
                            }

                            @Override
                            public void chosen(int index) {
                                ui.overlays().open(Pager.of(log.title(index), log.details(index)));
                            }
                        },
                        log.size() - 1));
    }

    static void zoomThinking(Ui ui) {
        ui.overlays().open(new Pager(THINKING, ui.session().transcript().thinking()));
    }

    static void zoomChat(Ui ui) {
        ui.overlays().open(new Pager(CHAT, ui.session().transcript().chat()));
    }

    static void report(Ui ui, Phrase title, Report.Topic topic) {
        Port port = ui.session().port();
        ui.overlays().openWhenReady(title, cancellation -> paneOf(ui, title, port.report(topic, cancellation)));
    }

    static void review(Ui ui) {
        if (ui.session().state().inTurn()) {
            ui.warn(phrase("A turn is running. Review its changes when it has ended, or stop it with Esc."));
        } else {
            report(ui, phrase("review"), Report.Topic.REVIEW);
        }
    }

    private static Overlay paneOf(Ui ui, Phrase title, Report report) {
        if (report instanceof Report.Changes changes && !changes.diff().files().isEmpty()) {
            return new FileList(title, changes.diff(), ui.overlays()::open);
        }
        if (report instanceof Report.Unreviewed unreviewed
                && !unreviewed.diff().text().isEmpty()) {
            return new Review(unreviewed, deskOf(ui));
        }
        boolean isExact = report instanceof Report.Exchange || report instanceof Report.Audit;
        String text = ReportText.of(report, UserLanguage.current());
        return Pager.of(title, List.of(isExact ? Blocks.verbatim(text) : Blocks.prose(text)));
    }

    private static Review.Desk deskOf(Ui ui) {
        return new Review.Desk() {
            @Override
            public void finish(Command.Review result) {
                ui.showLatest();
                ui.send(result);
            }

            @Override
            public void propose(String text) {
                ui.editor().restore(List.of(text));
            }

            @Override
            public void help() {
                Help.showForReview(ui);
            }
        };
    }

    static void find(Ui ui, String text) {
        if (text.isBlank()) {
            ui.editor().draft().set("/find ");
        } else if (!ui.reading().search(text)) {
            ui.reading().search("");
            ui.flash(phrase("Not found"));
        }
    }

    /** Starts again from the end when there is no further match. */
    static void findNext(Ui ui) {
        if (!ui.reading().findNext()) {
            ui.reading().search(ui.reading().query());
            ui.flash(phrase("Back at the first match"));
        }
    }

    static void toggleMouse(Ui ui) {
        boolean on = !ui.terminal().capturesMouse();
        ui.terminal().captureMouse(on);
        ui.inform(
                on
                        ? phrase(
                                "The mouse wheel scrolls. Hold Shift to select text; in Termux, a tap no longer opens the keyboard.")
                        : phrase("Mouse capture is off."));
    }

    static void theme(Ui ui, String name) {
        if (!name.isEmpty()) {
            keepTheme(ui, name);
            return;
        }
        List<String> names = ui.surroundings().themes().names();
        Theme before = ui.terminal().theme();
        ui.overlays()
                .open(new Picker(
                        phrase("theme"),
                        new Picker.Items() {
                            @Override
                            public int size() {
                                return names.size();
                            }

                            @Override
                            public Line line(int index, int width) {
                                Line name = Line.of(names.get(index), Role.TEXT);
                                return names.get(index)
                                                .equals(ui.terminal().theme().name())
                                        ? name.fitted(Math.max(name.width() + 1, 14))
                                                .plus(sample())
                                        : name;
                            }

                            @Override
                            public void highlighted(int index) {
                                try {
                                    ui.terminal()
                                            .setTheme(ui.surroundings().themes().load(names.get(index)));
                                } catch (ConfigException e) {
                                    ui.flash(phrase("Broken theme; Enter says why"));
                                }
                            }

                            @Override
                            public void chosen(int index) {
                                ui.overlays().closeFront();
                                keepTheme(ui, names.get(index));
                            }

                            @Override
                            public void closed() {
                                ui.terminal().setTheme(before);
                            }
                        },
                        names.indexOf(before.name())));
    }

    private static Line sample() {
        return Line.of(tr("thinking") + " ", Role.THINKING)
                .plus(tr("+add") + " ", Role.ADDED)
                .plus(tr("-cut") + " ", Role.REMOVED)
                .plus(tr("Heading") + " ", Role.HEADING.bold())
                .plus(tr("code") + " ", Role.CODE)
                .plus(Highlighter.of("python").next(SAMPLE_CODE));
    }

    private static void keepTheme(Ui ui, String name) {
        try {
            ui.terminal().setTheme(ui.surroundings().themes().load(name));
            boolean overridden = !save(ui, "theme", name).theme().equals(name);
            ui.inform(
                    overridden
                            ? phrase("Theme: {0}. It lasts until you quit, because config.json sets another.", name)
                            : phrase("Theme: {0}.", name));
        } catch (ConfigException e) {
            ui.warn(e.explanation());
        }
    }

    static void language(Ui ui, String code) {
        if (code.isEmpty()) {
            ui.overlays().open(LanguageScreen.picker(language -> keepLanguage(ui, language)));
            return;
        }
        Optional<Catalogue> language = code.matches("[\\w.@-]+") ? Catalogue.find(code) : Optional.empty();
        if (language.isPresent()) {
            keepLanguage(ui, language.get());
        } else {
            List<String> known = new ArrayList<>();
            Catalogue.names().forEach((each, name) -> known.add(each + " (" + name + ")"));
            ui.warn(phrase("There is no language \"{0}\". The languages are {1}.", code, Phrase.list(known)));
        }
    }

    private static void keepLanguage(Ui ui, Catalogue language) {
        UserLanguage.set(language);
        String name = Catalogue.names().getOrDefault(language.code(), "");
        try {
            boolean lasts = Languages.chosen(save(ui, Languages.SETTING, language.code()))
                    .equals(Optional.of(language));
            ui.inform(
                    lasts
                            ? phrase("The language is now {0}.", name)
                            : phrase("The language is {0} until you quit, because config.json sets another.", name));
        } catch (ConfigException e) {
            ui.warn(e.explanation());
        }
    }

    /** Returns the settings that the next start will have. */
    private static Settings save(Ui ui, String setting, String value) throws ConfigException {
        Environment environment = ui.surroundings().environment();
        SavedFile.choices(environment).update(Json.object(setting, value));
        return Settings.load(environment, ui.surroundings().workspace(), false);
    }
}
