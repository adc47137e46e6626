package dev.wick.front.tui.term;

import static dev.wick.base.Phrase.phrase;

import com.googlecode.lanterna.TextCharacter;
import com.googlecode.lanterna.TextColor;
import com.googlecode.lanterna.screen.Screen;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.config.ConfigException;
import dev.wick.config.JsonFile;
import dev.wick.config.Spelling;
import dev.wick.os.Environment;
import dev.wick.text.Role;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The themes in the jar, and the user's own in {@code folder}, which win. */
public record Themes(Path folder, ColorDepth depth) {
    public static final String DEFAULT = "dark";
    static final String LIGHT = "light";

    public static final List<String> BUILT_IN =
            List.of(DEFAULT, LIGHT, "high-contrast", "mono", "catppuccin", "dracula", "gruvbox");

    private static final Set<String> KEYS = Set.of("$schema", "description", "extends", "styles");
    /** In the order of {@link Theme#MODIFIERS}. */
    private static final List<String> ATTRIBUTES = List.of("bold", "dim", "italic", "underline", "reverse", "strike");

    /** The theme to start with until the terminal has told its background. Some terminals name that in COLORFGBG. */
    public static String likely(Environment environment) {
        String colours = environment.get("COLORFGBG").orElse("");
        return colours.endsWith(";15") || colours.endsWith(";7") ? LIGHT : DEFAULT;
    }

    public List<String> names() {
        String[] files = folder.toFile().list((parent, name) -> name.endsWith(".json"));
        Stream<String> own =
                Stream.ofNullable(files).flatMap(Stream::of).map(file -> file.replaceFirst("\\.json$", ""));
        return Stream.concat(BUILT_IN.stream(), own.sorted()).distinct().toList();
    }

    /** A user's theme takes the roles that it leaves out from the built-in one that it "extends". */
    public Theme load(String name) throws ConfigException {
        if (!BUILT_IN.contains(name) && !names().contains(name)) {
            throw new ConfigException(phrase(
                    "There is no theme \"{0}\". {1}\nThemes: {2}.",
                    name, Spelling.suggest(name, names()), Phrase.list(names())));
        }
        JsonFile file = JsonFile.read(folder.resolve(name + ".json"));
        for (String key : file.content().fields().keySet()) {
            if (!KEYS.contains(key)) {
                throw new ConfigException(phrase(
                        "{0}: a theme has no key \"{1}\". Put the roles under \"styles\"; the other keys are \"extends\" and \"description\".",
                        file.locate(List.of(key)), key));
            }
        }
        String base = file.content().get("extends").text(BUILT_IN.contains(name) ? name : DEFAULT);
        if (!BUILT_IN.contains(base)) {
            throw new ConfigException(phrase(
                    "{0}: \"extends\" must be one of {1}.", file.locate(List.of("extends")), Phrase.list(BUILT_IN)));
        }
        Json styles = Resources.json("themes/" + base + ".json")
                .get("styles")
                .overlaidBy(file.content().get("styles"));
        Map<Role, TextCharacter> pens = new EnumMap<>(Role.class);
        for (Map.Entry<String, Json> style : styles.fields().entrySet()) {
            Role role = Json.of(style.getKey()).asEnum(Role.TEXT);
            if (!role.name().equalsIgnoreCase(style.getKey())) {
                throw new ConfigException(phrase(
                        "{0}: there is no role \"{1}\". {2}",
                        file.locate(List.of(style.getKey())),
                        style.getKey(),
                        Spelling.suggest(
                                style.getKey(), Json.of(List.of(Role.values())).items(Json::text))));
            }
            Optional<TextCharacter> pen = pen(style.getValue().text("?"), base.equals(LIGHT));
            if (pen.isEmpty()) {
                throw new ConfigException(phrase(
                        "{0}: {1} is not a style. Write it like \"bold #ffaf5f\" or \"white on blue\".",
                        file.locate(List.of(style.getKey())), style.getValue()));
            }
            // With colours, thinking is dim by its colour alone, since terminals dim too far to read.
            boolean needsDim = role == Role.THINKING && depth == ColorDepth.NONE;
            pens.put(role, needsDim ? pen.get().withModifier(AnsiWriter.DIM) : pen.get());
        }
        return new Theme(name, pens);
    }

    private Optional<TextCharacter> pen(String description, boolean isLight) {
        TextCharacter pen = Screen.DEFAULT_CHARACTER;
        boolean background = false;
        for (String word : description.toLowerCase(Locale.ROOT).split(" ", -1)) {
            Optional<TextColor> color = depth.color(word, isLight);
            if (color.isPresent()) {
                pen = background ? pen.withBackgroundColor(color.get()) : pen.withForegroundColor(color.get());
            } else if (ATTRIBUTES.contains(word)) {
                pen = pen.withModifier(Theme.MODIFIERS.get(ATTRIBUTES.indexOf(word)));
            } else if (!word.isEmpty() && !word.equals("on")) {
                return Optional.empty();
            }
            background |= word.equals("on");
        }
        return Optional.of(pen);
    }
}
