package dev.wick.tool;

import static java.util.stream.Collectors.joining;

import dev.wick.base.Json;
import dev.wick.base.JsonException;
import dev.wick.os.process.Shell;
import dev.wick.protocol.ToolNames;
import dev.wick.protocol.ToolSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Gives one call's arguments the names and types of its tool's schema, where only one thing can be meant. Anything else
 * stays as it came, for the tool to refuse.
 */
final class ArgumentRepair {
    /** Any other text might be several items, or a list that is broken. */
    private static final Pattern ONE_ITEM = Pattern.compile("[^\\s,'\"\\\\\\[{]+");

    private static final int MAX_DEPTH = 20;

    /** Looking a name up is slow, and a call with this many strange ones is past repair. */
    private static final int MAX_LOOK_UPS = 1000;

    private record LookUp(String name, Set<String> declared) {}

    private final Map<LookUp, Optional<String>> meanings = new HashMap<>();
    private final Json slips;
    private final Shape shape;
    private final Set<String> unknown = new LinkedHashSet<>();

    ArgumentRepair(ToolSpec tool) {
        slips = Slips.TABLE.get("tools").get(tool.name());
        Json schema = tool.parameters();
        if (slips.get("unlisted").isPresent()) {
            schema = schema.with("properties", slips.get("unlisted").overlaidBy(schema.get("properties")));
        }
        if (tool.name().startsWith("mcp__") && schema.get("properties").fields().isEmpty()) {
            schema = Json.ABSENT; // a server that lists no arguments may still take some
        }
        shape = new Shape(schema, schema);
    }

    /** The value that the model's text stands for. */
    Json read(String text) throws JsonException {
        String bare = slips.get("bare").text();
        if (bare.isEmpty() || text.isBlank() || text.stripLeading().startsWith("{")) {
            return Json.parseLoose(text).or(Json.object());
        }
        Json quoted = Json.parseLooseOrAbsent(text);
        return quoted.isObject() ? quoted : Json.object(bare, quoted.text(text));
    }

    Json repair(Json arguments) throws ToolException {
        return object(unwrapped(arguments), shape, 0);
    }

    /** The names that {@link #repair} could not place. */
    List<String> unknown() {
        return List.copyOf(unknown);
    }

    private Json unwrapped(Json arguments) {
        for (String wrapper : Slips.TABLE.get("wrappers").items(Json::text)) {
            Json inner = arguments.get(wrapper);
            if (inner.isPresent()
                    && arguments.fields().size() == 1
                    && !shape.isOpen()
                    && !shape.properties().containsKey(wrapper)) {
                Json parsed = inner.isText() ? Json.parseLooseOrAbsent(inner.text()) : inner;
                if (parsed.fields().keySet().stream()
                        .anyMatch(name -> meaningOf(name, shape).isPresent())) {
                    return parsed;
                }
            }
        }
        return arguments;
    }

    private Json object(Json given, Shape wanted, int depth) throws ToolException {
        Map<String, Json> fields = new LinkedHashMap<>();
        for (Map.Entry<String, Json> field : given.fields().entrySet()) {
            String name = field.getKey();
            Json value = field.getValue();
            String meant = meaningOf(name, wanted).orElse("");
            if (wanted.properties().containsKey(name)) {
                if (value.isPresent() || !fields.containsKey(name)) {
                    fields.put(name, value);
                }
            } else if (meant.isEmpty()
                    || !value.isPresent()
                    || !given.get(meant).or(value).equals(value)) {
                fields.put(name, value);
                if (value.isPresent() && !wanted.isOpen()) {
                    unknown.add(name);
                }
            } else if (!fields.getOrDefault(meant, value).or(value).equals(value)) {
                throw new ToolException("Two arguments stand for \"" + meant
                        + "\" and differ, so nothing was run. Send only \"" + meant + "\".");
            } else {
                fields.put(meant, value);
            }
        }
        boolean namesJsonFile = fields.getOrDefault("path", Json.ABSENT).text().matches("(?is).*(\\.json[c5]?|rc)");
        for (Map.Entry<String, Json> field : fields.entrySet()) {
            String how = slips.get("fromList").get(field.getKey()).text(slips.isPresent() ? "one" : "json");
            if (how.equals("document") && !namesJsonFile && isListOfTexts(field.getValue())) {
                how = "lines";
            }
            field.setValue(value(field.getValue(), wanted.property(field.getKey()), how, depth + 1));
        }
        return Json.ofFields(fields);
    }

    private Optional<String> meaningOf(String name, Shape wanted) {
        Set<String> declared = wanted.properties().keySet();
        if (declared.contains(name)) {
            return Optional.of(name);
        }
        LookUp lookUp = new LookUp(name, declared);
        if (wanted.isOpen() || (meanings.size() >= MAX_LOOK_UPS && !meanings.containsKey(lookUp))) {
            return Optional.empty();
        }
        return meanings.computeIfAbsent(lookUp, first -> lookUp(name, declared));
    }

    private Optional<String> lookUp(String name, Set<String> declared) {
        List<String> same =
                declared.stream().filter(each -> isAmong(name, List.of(each))).toList();
        if (!same.isEmpty()) {
            return only(same);
        }
        return only(declared.stream()
                .filter(each -> isAmong(name, otherNamesOf(each)))
                .toList());
    }

    private List<String> otherNamesOf(String declared) {
        List<String> names = new ArrayList<>(slips.get("names").get(declared).items(Json::text));
        for (Json row : Slips.TABLE.get("synonyms").items()) {
            if (isAmong(declared, row.items(Json::text))) {
                names.addAll(row.items(Json::text));
            }
        }
        return names;
    }

    private Json value(Json given, Shape wanted, String fromList, int depth) throws ToolException {
        if (!given.isPresent() || depth > MAX_DEPTH) {
            return given;
        }
        Json value = wanted.fits(given) ? given : converted(given, wanted, fromList);
        if (value.isObject()) {
            return object(value, wanted, depth);
        }
        if (value.isArray()) {
            Shape ofItems = wanted.items();
            List<Json> items = new ArrayList<>();
            for (Json item : value.items()) {
                items.add(value(item, ofItems, fromList, depth + 1));
            }
            return Json.of(items);
        }
        return value.isText() ? choice(value, wanted.choices()) : value;
    }

    private Json choice(Json given, List<String> choices) {
        if (choices.isEmpty() || choices.contains(given.text())) {
            return given;
        }
        String word = slips.get("values").get(given.text()).text(given.text()).replace(' ', '_');
        return only(choices.stream()
                        .filter(each -> isAmong(word, List.of(each)))
                        .toList())
                .map(Json::of)
                .orElse(given);
    }

    private static Json converted(Json given, Shape wanted, String fromList) {
        if (given.isText()) {
            String text = given.text().strip();
            Json parsed =
                    Json.parseLooseOrAbsent(text.matches("(?i)true|false") ? text.toLowerCase(Locale.ROOT) : text);
            if (parsed.isPresent() && wanted.fits(parsed)) {
                return parsed;
            }
            if (wanted.allows("array") && parsed.isObject() && wanted.items().allows("object")) {
                return Json.of(List.of(parsed));
            }
            return wanted.allows("array") && ONE_ITEM.matcher(given.text()).matches() && !text.equals("null")
                    ? Json.of(List.of(given))
                    : given;
        }
        if (wanted.allows("string")) {
            return given.isArray() || given.isObject() ? asText(given, fromList) : Json.of(given.toString());
        }
        return wanted.allows("array") && wanted.items().fits(given) ? Json.of(List.of(given)) : given;
    }

    private static Json asText(Json given, String how) {
        List<String> texts = isListOfTexts(given) ? given.items(Json::text) : List.of();
        return switch (how) {
            case "json" -> Json.of(given.toString());
            case "document" -> Json.of(given.pretty() + "\n");
            case "lines" ->
                Json.of(texts.stream()
                        .map(line -> line.endsWith("\n") ? line : line + "\n")
                        .collect(joining()));
            case "commas" -> texts.isEmpty() ? given : Json.of(String.join(",", texts));
            case "words" -> commandLine(texts).map(Json::of).orElse(given);
            default -> texts.size() == 1 ? given.first() : given;
        };
    }

    /** A program and its arguments. Empty for what may be a list of commands. */
    private static Optional<String> commandLine(List<String> words) {
        boolean wrapsScript = words.size() == 3
                && words.get(0).matches("(.*/)?(ba)?sh")
                && words.get(1).matches("-l?c");
        if (words.size() == 1 || wrapsScript) {
            return Optional.of(words.get(words.size() - 1));
        }
        if (words.isEmpty()
                || words.get(0).contains(" ")
                || words.stream().anyMatch(word -> word.matches("[|&;<>]{1,2}"))) {
            return Optional.empty();
        }
        return Optional.of(words.stream().map(Shell::quote).collect(joining(" ")));
    }

    private static boolean isListOfTexts(Json value) {
        return !value.items().isEmpty() && value.items().stream().allMatch(Json::isText);
    }

    private static boolean isAmong(String name, List<String> names) {
        String plain = ToolNames.plain(name);
        return names.stream().anyMatch(each -> ToolNames.plain(each).equals(plain));
    }

    private static Optional<String> only(List<String> names) {
        return names.size() == 1 ? Optional.of(names.get(0)) : Optional.empty();
    }
}
