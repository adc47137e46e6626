package dev.wick.front.tui.command;

import static dev.wick.base.Phrase.phrase;

import com.googlecode.lanterna.input.KeyStroke;
import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.config.Spelling;
import dev.wick.front.common.SlashCommands;
import dev.wick.front.tui.term.Keys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The keys in force: those of {@link Bindings}, as the setting "keys" changes them. Without that setting it loads no table. */
public final class KeyMap {

    private static final List<String> MODIFIERS = List.of("ctrl", "alt", "shift");
    private static final List<String> NAMED_KEYS = List.of(
            "enter", "tab", "esc", "backspace", "delete", "up", "down", "left", "right", "home", "end", "pgup", "pgdn");
    private static final Map<String, String> SENT_AS =
            Map.of("ctrl+m", "Enter", "ctrl+i", "Tab", "ctrl+h", "Backspace", "ctrl+[", "Esc");

    /** The keys that the user gave each action. An action that is not in the table is a slash command. */
    private final Map<String, List<String>> chosen;

    private KeyMap(Map<String, List<String>> chosen) {
        this.chosen = chosen;
    }

    public static KeyMap of(Settings settings) throws ConfigException {
        Map<String, List<String>> chosen = new LinkedHashMap<>();
        Map<String, String> actionOfKey = new HashMap<>();
        for (Map.Entry<String, String> entry : settings.keys().entrySet()) {
            String action = actionNamed(entry.getKey());
            List<String> keys = chosen.computeIfAbsent(action, name -> new ArrayList<>());
            for (String word : entry.getValue().split("\\s+", -1)) {
                if (word.isEmpty()) {
                    continue;
                }
                String key = keyNamed(word);
                String other = actionOfKey.put(key, action);
                if (other != null && !other.equals(action)) {
                    throw wrong(phrase(
                            "{0} is given to both \"{1}\" and \"{2}\". Choose another key for one of them.",
                            key, other, action));
                }
                keys.add(key);
            }
        }
        KeyMap map = new KeyMap(chosen);
        if (!chosen.isEmpty() && map.keysOf("send").isEmpty()) {
            throw wrong(phrase("no key is left for \"send\". Give it one, as in \"send\": \"alt+enter\"."));
        }
        return map;
    }

    Optional<Consumer<Input>> find(KeyStroke key) {
        String name = Keys.name(key);
        for (Bindings.Binding binding : inForce()) {
            if (binding.keys().contains(name)) {
                return Optional.of(binding.action());
            }
        }
        return Optional.empty();
    }

    /** The table's actions and then the slash commands that have a key, each with the keys that it has now. */
    List<Bindings.Binding> inForce() {
        if (chosen.isEmpty()) {
            return Bindings.ALL;
        }
        List<Bindings.Binding> all = new ArrayList<>();
        Bindings.ALL.forEach(usual ->
                all.add(new Bindings.Binding(usual.name(), keysOf(usual.name()), usual.meaning(), usual.action())));
        chosen.forEach((action, keys) -> {
            if (Bindings.named(action).isEmpty()) {
                Phrase meaning = SlashCommands.named(SlashCommands.Place.SCREEN, action)
                        .map(slash -> Phrase.join(": ", List.of("/" + action, slash.meaning())))
                        .orElse(Phrase.plain(action));
                all.add(new Bindings.Binding(
                        action, keys, meaning, input -> input.commands().runForKey(action)));
            }
        });
        return all;
    }

    /** The key of the action as hints name it, or "" if it has none. {@code usual} spares the first frame the table. */
    public String label(String action, String usual) {
        if (chosen.isEmpty()) {
            return usual;
        }
        return keysOf(action).stream().findFirst().map(KeyMap::label).orElse("");
    }

    static String label(String key) {
        return Stream.of(key.split("\\+", -1))
                .map(part -> part.substring(0, 1).toUpperCase(Locale.ROOT) + part.substring(1))
                .collect(Collectors.joining("+"))
                .replace("Pgup", "PgUp")
                .replace("Pgdn", "PgDn");
    }

    boolean isChosen(String action) {
        return chosen.containsKey(action);
    }

    /** A key that the user gave to one action is taken from the one that had it. */
    List<String> keysOf(String action) {
        List<String> own = chosen.get(action);
        if (own != null) {
            return own;
        }
        return Bindings.named(action).map(Bindings.Binding::keys).orElse(List.of()).stream()
                .filter(key -> chosen.values().stream().noneMatch(keys -> keys.contains(key)))
                .toList();
    }

    /** A prompt command keeps its slash. Whether it exists is known only in a session. */
    private static String actionNamed(String written) throws ConfigException {
        String name = written.replaceFirst("^/", "");
        if (Bindings.named(name).isPresent()) {
            return name;
        }
        Optional<SlashCommands.Row> slash = SlashCommands.named(SlashCommands.Place.SCREEN, name);
        if (slash.isPresent()) {
            if (!slash.get().arguments().isEmpty() && !slash.get().arguments().startsWith("[")) {
                throw wrong(phrase("/{0} needs something after it, so a key cannot run it. Remove it.", name));
            }
            return slash.get().name();
        }
        if (SlashCommands.read(written).isPresent()) {
            return written;
        }
        List<String> names = Stream.concat(
                        Bindings.ALL.stream().map(Bindings.Binding::name),
                        SlashCommands.in(SlashCommands.Place.SCREEN).stream().map(SlashCommands.Row::name))
                .toList();
        throw wrong(phrase(
                "there is no action \"{0}\". {1} A prompt command is written with its slash, as in \"/init\".",
                written, Spelling.suggest(written, names)));
    }

    /** Returns the name that {@link Keys#name} gives the key. */
    private static String keyNamed(String written) throws ConfigException {
        List<String> parts = List.of(written.toLowerCase(Locale.ROOT).split("\\+", -1));
        String base = parts.get(parts.size() - 1);
        List<String> given = parts.subList(0, parts.size() - 1);
        String key = MODIFIERS.stream()
                        .filter(given::contains)
                        .map(modifier -> modifier + "+")
                        .collect(Collectors.joining())
                + base;
        String sentAs = SENT_AS.get(key.replace("alt+", ""));
        if (sentAs != null) {
            throw wrong(phrase("terminals send {0} as {1}. Choose another key.", written, sentAs));
        }
        boolean isCharacter = key.matches("ctrl\\+(alt\\+)?[a-z\\\\\\]^_]|alt\\+[!-~&&[^\\[\\]]]");
        if (!MODIFIERS.containsAll(given) || !(isCharacter || NAMED_KEYS.contains(base))) {
            throw wrong(phrase(
                    "\"{0}\" is not a key that wick can use. Write ctrl+ or alt+ and a letter, as in \"ctrl+v\", or one of {1}, which may follow ctrl+, alt+ or shift+.",
                    written, Phrase.list(NAMED_KEYS)));
        }
        return key;
    }

    private static ConfigException wrong(Phrase problem) {
        return new ConfigException(phrase("In the setting \"keys\" of config.json, {0}", problem));
    }
}
