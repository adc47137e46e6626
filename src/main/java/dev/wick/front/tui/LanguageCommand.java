package dev.wick.front.tui;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.UserLanguage;
import dev.wick.config.ConfigException;
import dev.wick.config.Languages;
import dev.wick.config.SavedFile;
import dev.wick.config.Settings;
import dev.wick.front.tui.pane.Picker;
import dev.wick.os.Environment;
import dev.wick.text.Line;
import dev.wick.text.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** /language: switches the screen's language at once, and saves the choice. */
final class LanguageCommand {
    private LanguageCommand() {}

    static void run(Ui ui, String code) {
        if (code.isEmpty()) {
            ui.open(picker(language -> keep(ui, language)));
            return;
        }
        Optional<Catalogue> language = code.matches("[\\w.@-]+") ? Catalogue.find(code) : Optional.empty();
        if (language.isPresent()) {
            keep(ui, language.get());
        } else {
            List<String> known = new ArrayList<>();
            Catalogue.names().forEach((each, name) -> known.add(each + " (" + name + ")"));
            ui.warn(phrase("There is no language \"{0}\". The languages are {1}.", code, Phrase.list(known)));
        }
    }

    /** Each language has its own name and a digit, so the list needs no English. */
    static Picker picker(Consumer<Catalogue> chosen) {
        Map<String, String> names = Catalogue.names();
        List<String> codes = List.copyOf(names.keySet());
        Picker picker = Picker.numbered(
                phrase("language"),
                Picker.items(
                        codes,
                        (code, width) -> Line.of(code + "  ", Role.MUTED).plus(names.getOrDefault(code, ""), Role.TEXT),
                        code -> chosen.accept(Catalogue.find(code).orElseThrow())));
        picker.move(codes.indexOf(UserLanguage.current().code()));
        return picker;
    }

    private static void keep(Ui ui, Catalogue language) {
        UserLanguage.set(language);
        String name = Catalogue.names().getOrDefault(language.code(), "");
        Environment environment = ui.surroundings().environment();
        try {
            SavedFile.choices(environment).update(Json.object(Languages.SETTING, language.code()));
            Settings next = Settings.load(environment, ui.surroundings().workspace(), false);
            ui.inform(
                    Languages.chosen(next).equals(Optional.of(language))
                            ? phrase("The language is now {0}.", name)
                            : phrase("The language is {0} until you quit, because config.json sets another.", name));
        } catch (ConfigException e) {
            ui.warn(e.explanation());
        }
    }
}
