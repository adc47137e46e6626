package dev.wick.mcp;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.tool.Prepared;
import java.text.Normalizer;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Fills in a server's form by asking the user, a field at a time. */
record Elicitation(String server, Prepared.Person person) {
    // The options are words that the user may type, so they are the same in every language.
    private static final String SKIP = "(leave out)";
    private static final String DECLINE = "(decline)";
    private static final int MAX_ATTEMPTS = 3;
    private static final int MAX_FIELDS = 50;
    private static final Json DECLINED = Json.object("action", "decline");

    Json fill(Json request) {
        Json schema = request.get("requestedSchema");
        Phrase heading = phrase(
                "The MCP server {0} asks: {1}",
                server, HeadAndTail.cut(request.get("message").text(), 4000));
        Map<String, Json> fields = schema.get("properties").fields();
        if (request.get("mode").text().equals("url") || fields.size() > MAX_FIELDS) {
            return DECLINED;
        }
        if (fields.isEmpty()
                && person.choose(heading, List.of("accept", DECLINE))
                        .filter("accept"::equals)
                        .isEmpty()) {
            return DECLINED;
        }
        Json content = Json.object();
        int number = 0;
        for (Map.Entry<String, Json> field : fields.entrySet()) {
            Phrase position = fields.size() == 1 ? Phrase.NONE : phrase("({0} of {1})", ++number, fields.size());
            Phrase label = Phrase.sentences(position, label(field.getKey(), field.getValue()));
            boolean required = schema.get("required").items(Json::text).contains(field.getKey());
            Optional<Json> value = ask(Phrase.join("\n\n", List.of(heading, label)), field.getValue(), required);
            if (value.isEmpty()) {
                return DECLINED;
            }
            content = content.with(field.getKey(), value.get());
        }
        return Json.object("action", "accept", "content", content);
    }

    /** Empty if the user declines, and absent if they leave the field out. */
    private Optional<Json> ask(Phrase question, Json field, boolean required) {
        Set<String> options = new LinkedHashSet<>();
        if (field.get("default").isPresent()) {
            options.add(words(field.get("default")));
        }
        options.addAll(
                field.get("type").text().equals("boolean")
                        ? List.of("yes", "no")
                        : choices(field).keySet());
        options.addAll(required ? List.of(DECLINE) : List.of(SKIP, DECLINE));
        boolean wantsNumber = field.get("type").text().matches("integer|number")
                && choices(field).isEmpty();
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            Phrase text = attempt == 0
                    ? question
                    : Phrase.join("\n", List.of(question, phrase("That does not fit. Try again.")));
            // With numbered options, a number could not be told from a choice.
            String answer = (wantsNumber
                            ? person.ask(
                                    Phrase.join(
                                            "\n",
                                            List.of(text, phrase("Type a number. Or: {0}", Phrase.list(options)))),
                                    List.of())
                            : person.choose(text, List.copyOf(options)))
                    .orElse(DECLINE);
            if (DECLINE.equals(answer) || (wantsNumber && answer.equals("decline"))) {
                return Optional.empty();
            }
            Json value = parse(answer, field);
            if (value.isPresent() && !answer.equals(SKIP)) {
                return Optional.of(value);
            }
            if (!required && SKIP.contains(answer)) {
                return Optional.of(Json.ABSENT);
            }
        }
        return Optional.empty();
    }

    /** Absent if the answer does not fit the field. */
    private static Json parse(String answer, Json field) {
        Map<String, Json> choices = choices(field);
        if (field.get("default").isPresent() && answer.equals(words(field.get("default")))) {
            return field.get("default");
        }
        if (field.get("type").text().equals("array")) {
            List<Json> items = Stream.of(answer.split("\\s*[,，、]\\s*", -1))
                    .map(item -> parse(item, field.get("items")))
                    .toList();
            return items.stream().allMatch(Json::isPresent) ? Json.of(items) : Json.ABSENT;
        }
        if (!choices.isEmpty()) {
            return choices.getOrDefault(answer, choices.containsValue(Json.of(answer)) ? Json.of(answer) : Json.ABSENT);
        }
        Json number = Json.parseOrAbsent(Normalizer.normalize(answer, Normalizer.Form.NFKC));
        boolean inRange = number.isNumber()
                && number.asDouble(0) >= field.get("minimum").asDouble(Double.NEGATIVE_INFINITY)
                && number.asDouble(0) <= field.get("maximum").asDouble(Double.POSITIVE_INFINITY);
        return switch (field.get("type").text()) {
            case "boolean" ->
                answer.matches("(?i)y|yes|true|n|no|false") ? Json.of(answer.matches("(?i)y|yes|true")) : Json.ABSENT;
            case "integer" -> inRange && number.asDouble(0) % 1 == 0 ? number : Json.ABSENT;
            case "number" -> inRange ? number : Json.ABSENT;
            default -> Json.of(answer);
        };
    }

    /** The allowed values by their titles. */
    private static Map<String, Json> choices(Json field) {
        Json schema = field.get("items").or(field);
        Map<String, Json> choices = new LinkedHashMap<>();
        schema.get("enum").items().forEach(value -> choices.put(words(value), value));
        schema.get("oneOf")
                .or(schema.get("anyOf"))
                .items()
                .forEach(choice ->
                        choices.put(choice.get("title").text(words(choice.get("const"))), choice.get("const")));
        return choices;
    }

    private static Phrase label(String name, Json field) {
        String description = field.get("description").text();
        String label = field.get("title").text(name)
                + (description.isEmpty() ? "" : ": " + HeadAndTail.cut(description, 1000));
        return field.get("type").text().equals("array")
                ? phrase("{0} (several, with commas between)", label)
                : Phrase.plain(label);
    }

    private static String words(Json value) {
        if (value.isBoolean()) {
            return value.asBoolean(false) ? "yes" : "no";
        }
        return value.isArray() ? String.join(", ", value.items(Elicitation::words)) : value.text(value.toString());
    }
}
