package dev.wick.cli;

import dev.wick.base.Json;
import dev.wick.config.ConfigException;
import dev.wick.config.Effort;
import dev.wick.front.headless.Headless;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The parsed command line. A flag that takes no value, or was given none, has the value "". */
record Options(Map<Flag, String> values, List<String> words) {

    /** Refuses wrong values and flags that contradict each other. */
    Options checked() throws ConfigException {
        atMostOne(Flag.APPROVE, Flag.APPROVE_BASH, Flag.YOLO);
        atMostOne(Flag.SANDBOX, Flag.NO_SANDBOX);
        atMostOne(Flag.PRINT, Flag.INTERACTIVE);
        atMostOne(Flag.CONTINUE, Flag.RESUME, Flag.DEMO);
        for (Flag flag : List.of(Flag.THINK_BUDGET, Flag.MAX_TURNS, Flag.BUDGET)) {
            require(
                    flag,
                    text -> text.matches("\\d{1,15}") && (flag == Flag.THINK_BUDGET || Long.parseLong(text) > 0),
                    "a whole number above 0");
        }
        require(
                Flag.MAX_COST,
                text -> text.matches("\\d{0,9}\\.?\\d{1,9}") && Double.parseDouble(text) > 0,
                "a number of dollars above 0, such as 0.50");
        require(Flag.THINK, text -> Effort.named(text).isPresent(), Flag.THINK.meaning());
        require(Flag.OUTPUT_FORMAT, List.of("text", "json", "stream-json")::contains, "text, json or stream-json");
        return this;
    }

    boolean has(Flag flag) {
        return values.containsKey(flag);
    }

    String text(Flag flag, String fallback) {
        return values.getOrDefault(flag, fallback);
    }

    String task() {
        return String.join(" ", words);
    }

    boolean isSubcommand(String name) {
        return words.size() == 1 && startsWith(name);
    }

    boolean isSubcommandWithId(String name) {
        return words.size() <= 2 && startsWith(name);
    }

    /** "answer the question in notes.md" is a task. */
    boolean isAnswer() {
        return startsWith("answer") && sessionId().matches("([0-9a-f]{4,})?");
    }

    /** What follows the subcommand, or "". */
    String sessionId() {
        return words.size() > 1 ? words.get(1) : "";
    }

    /** With no task, and with -r {@code id}, or -c if that is "". */
    Options resuming(String id) {
        Map<Flag, String> changed = new HashMap<>(values);
        changed.keySet().removeAll(List.of(Flag.CONTINUE, Flag.RESUME));
        changed.put(id.isEmpty() ? Flag.CONTINUE : Flag.RESUME, id);
        return new Options(changed, List.of());
    }

    Optional<String> value(Flag flag) {
        return Optional.ofNullable(values.get(flag));
    }

    Options with(Flag flag) {
        Map<Flag, String> changed = new HashMap<>(values);
        changed.put(flag, "");
        return new Options(changed, words);
    }

    boolean picksSession() {
        return "".equals(values.get(Flag.RESUME));
    }

    Headless.Format format() {
        return Json.of(values.get(Flag.OUTPUT_FORMAT)).asEnum(Headless.Format.TEXT);
    }

    private boolean startsWith(String subcommand) {
        return words.indexOf(subcommand) == 0 && !has(Flag.PRINT) && !has(Flag.INTERACTIVE);
    }

    private void atMostOne(Flag... flags) throws ConfigException {
        List<Flag> given = new ArrayList<>(List.of(flags));
        given.retainAll(values.keySet());
        if (given.size() > 1) {
            throw new ConfigException(given.get(0).longName() + " and "
                    + given.get(1).longName() + " contradict each other. Give only one.");
        }
    }

    private void require(Flag flag, Predicate<String> valid, String wanted) throws ConfigException {
        if (has(flag) && !valid.test(text(flag, ""))) {
            throw new ConfigException(flag.longName() + " cannot be \"" + text(flag, "") + "\". Give " + wanted + ".");
        }
    }
}
