package dev.wick.policy.rule;

import dev.wick.base.Json;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The permission rules. Deny wins over ask, and ask over allow.
 *
 * @param remembered allow rules that wick proposed for a harmless call, which therefore never lift a danger
 */
public record Rules(List<Rule> allow, List<Rule> ask, List<Rule> deny, List<Rule> remembered) {
    public static final Rules NONE = new Rules(List.of(), List.of(), List.of(), List.of());

    /** Takes {"allow": [...], "ask": [...], "deny": [...]}. Each item is a checked text, or {"rule": TEXT, "folder": PATH}. */
    public static Rules from(Json lists) {
        return new Rules(parsed(lists.get("allow")), parsed(lists.get("ask")), parsed(lists.get("deny")), List.of());
    }

    /** These count as the rules in the settings do. */
    public Rules withAllowed(List<Rule> more) {
        return new Rules(Stream.concat(allow.stream(), more.stream()).toList(), ask, deny, remembered);
    }

    public Rules alsoAllowing(List<String> texts) {
        return new Rules(allow, ask, deny, parsed(Json.of(texts)));
    }

    /** Whether searching, listing and mentions must leave out a file, given by its absolute path. */
    public Predicate<String> hiding(Places places) {
        List<Predicate<String>> all = restrictions(Rule.READ, places);
        return path -> !all.isEmpty() && all.stream().anyMatch(rule -> rule.test(path));
    }

    /** Whether any deny or ask rule could apply to a command. */
    public boolean restrictCommands() {
        return Stream.concat(deny.stream(), ask.stream())
                .anyMatch(rule -> List.of(Rule.RUN, Rule.READ, Rule.WRITE).contains(rule.subject()));
    }

    public Stream<Rule> allowing() {
        return Stream.concat(allow.stream(), remembered.stream());
    }

    /** For each rule that denies or asks about this kind of access, a test on absolute paths. */
    public List<Predicate<String>> restrictions(String kind, Places places) {
        return Stream.concat(deny.stream(), ask.stream())
                .filter(rule -> rule.subject().equals(kind))
                .map(rule -> rule.pathsInAnyCase(kind, places))
                .toList();
    }

    private static List<Rule> parsed(Json texts) {
        return texts.items().stream()
                .flatMap(item -> Rule.parse(item.get("rule").or(item).text()).stream()
                        .map(rule -> rule.startingAt(item.get("folder").text())))
                .toList();
    }
}
