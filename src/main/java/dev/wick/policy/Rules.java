package dev.wick.policy;

import dev.wick.protocol.Json;
import java.util.List;
import java.util.stream.Stream;

/** The permission rules. Deny wins over ask, and ask over allow. */
public record Rules(List<Rule> allow, List<Rule> ask, List<Rule> deny) {
    public static final Rules NONE = new Rules(List.of(), List.of(), List.of());

    /** Takes {"allow": [...], "ask": [...], "deny": [...]}, whose texts have been checked. */
    public static Rules from(Json lists) {
        return new Rules(parsed(lists.get("allow")), parsed(lists.get("ask")), parsed(lists.get("deny")));
    }

    public Rules alsoAllowing(List<String> texts) {
        return new Rules(
                Stream.concat(allow.stream(), parsed(Json.of(texts)).stream()).toList(), ask, deny);
    }

    /** Whether searching, listing and mentions must leave out a file, given by its absolute path. */
    public boolean hide(String path, Places places) {
        return restricting().anyMatch(rule -> rule.coversPath(Rule.READ, path, places));
    }

    boolean restrictReading() {
        return restricting().anyMatch(rule -> rule.subject().equals(Rule.READ));
    }

    private Stream<Rule> restricting() {
        return Stream.concat(deny.stream(), ask.stream());
    }

    private static List<Rule> parsed(Json texts) {
        return texts.items().stream()
                .flatMap(text -> Rule.parse(text.text()).stream())
                .toList();
    }
}
