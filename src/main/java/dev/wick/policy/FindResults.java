package dev.wick.policy;

import dev.wick.base.Glob;
import dev.wick.policy.rule.Places;
import dev.wick.policy.shell.Word;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The paths that a find command may print or act on. It applies the tests on names and types, and lets any other pass. */
final class FindResults {
    private static final int MAX_WORDS = 200;
    private static final Pattern WITHOUT_VALUE = Pattern.compile(
            "-(empty|executable|readable|writable|nouser|nogroup|true|quit|depth|xdev|mount|follow|daystart|noleaf)");

    /** One path on its way through the expression. */
    private static final class Visit {
        final String path;
        final Places.Entry entry;
        boolean actedOn;
        boolean pruned;

        Visit(String path, Places.Entry entry) {
            this.path = path;
            this.entry = entry;
        }
    }

    private final PrintedPaths printout;
    private final List<Word> starts;
    private final Deque<Word> words;
    private final Predicate<Visit> expression;
    private int actions;
    private int minDepth;
    private int maxDepth = Integer.MAX_VALUE;
    private boolean exact = true;

    FindResults(List<Word> arguments, PrintedPaths printout) {
        this.printout = printout;
        List<Word> rest = arguments.stream()
                .dropWhile(word -> word.text().matches("-[HLPE]"))
                .toList();
        List<Word> named = rest.stream()
                .takeWhile(word -> !word.text().matches("(?s)-.*|[(!]"))
                .toList();
        this.starts = named.isEmpty() ? List.of(Word.literal(".")) : named;
        this.words = new ArrayDeque<>(
                rest.size() - named.size() > MAX_WORDS ? List.of() : rest.subList(named.size(), rest.size()));
        this.expression = alternatives(false);
    }

    List<String> list() {
        return starts.stream()
                .flatMap(word -> printout.expansion().of(word, printout.folder()).stream())
                .distinct()
                .flatMap(start -> from(start).stream())
                .toList();
    }

    private List<String> from(String start) {
        Places.Place place = printout.find(start);
        if (!place.exists()) {
            return List.of(start + "/" + Word.UNKNOWN); // the line may create it first
        }
        List<String> found = new ArrayList<>();
        String prefix = start.endsWith("/") ? start : start + "/";
        if (visit(new Visit(start, new Places.Entry("", place.isFolder(), false)), 0, found)) {
            printout.files()
                    .walk(
                            place.real(),
                            entry -> visit(
                                    new Visit(prefix + entry.path(), entry),
                                    entry.path().split("/", -1).length,
                                    found));
        }
        if (printout.files().isCutShort()) {
            found.add(Word.UNKNOWN);
        }
        return exact || printout.files().isGuarded(place.real()) ? found : printout.unguarded(found.stream());
    }

    /** Returns whether find would look inside it. */
    private boolean visit(Visit visit, int depth, List<String> found) {
        boolean passes = depth >= minDepth && expression.test(visit);
        if (actions == 0 ? passes : visit.actedOn) {
            if (!printout.files().takeRoomForPath()) {
                return false;
            }
            found.add(visit.path);
        }
        return !visit.pruned && depth < maxDepth;
    }

    /** {@code negated} says that an odd number of "!" apply, so a test must fail to let a path pass. */
    private Predicate<Visit> alternatives(boolean negated) {
        Predicate<Visit> all = visit -> true;
        while (!words.isEmpty() && !take("\\)")) {
            if (take("-o|-or")) {
                return all.or(alternatives(negated));
            }
            all = take("-a|-and") ? all : all.and(term(negated));
        }
        return all;
    }

    private Predicate<Visit> term(boolean negated) {
        if (take("!|-not")) {
            return term(!negated).negate();
        }
        if (take("\\(")) {
            return alternatives(negated);
        }
        if (take("-prune")) {
            return visit -> visit.pruned = true;
        }
        String name = next().text();
        if (name.matches("-(exec|ok)(dir)?|-print[0f]?|-ls|-delete")) {
            return action(name);
        }
        Word value = WITHOUT_VALUE.matcher(name).matches() ? Word.literal("") : next();
        if (name.matches("-m(in|ax)depth") && value.text().matches("\\d{1,9}")) {
            if (name.equals("-mindepth")) {
                minDepth = Integer.parseInt(value.text());
            } else {
                maxDepth = Integer.parseInt(value.text());
            }
            return visit -> true;
        }
        if (name.equals("-type") && value.text().matches("[fdl]")) {
            return visit -> value.text().equals(typeOf(visit.entry));
        }
        List<String> patterns = value.computed()
                ? printout.expansion().readings(List.of(value), printout.folder()).stream()
                        .flatMap(List::stream)
                        .toList()
                : List.of(value.text());
        if (name.matches("-i?(name|path|wholename)")
                && patterns.stream().noneMatch(pattern -> pattern.contains(Word.UNKNOWN))) {
            UnaryOperator<String> cased = text -> name.startsWith("-i") ? text.toLowerCase(Locale.ROOT) : text;
            boolean byName = name.matches("-i?name");
            return visit -> patterns.stream()
                    .anyMatch(pattern -> Glob.nameMatches(
                            cased.apply(pattern), cased.apply(byName ? Places.nameOf(visit.path) : visit.path)));
        }
        exact = false;
        return visit -> !negated;
    }

    private Predicate<Visit> action(String name) {
        if (name.equals("-printf")) {
            next();
        }
        while (name.matches("-(exec|ok).*") && !words.isEmpty() && !take("[;+]")) {
            next();
        }
        exact &= ++actions == 1; // an earlier command may be the test for a later one
        return visit -> visit.actedOn = true;
    }

    private static String typeOf(Places.Entry entry) {
        if (entry.isLink()) {
            return "l";
        }
        return entry.isFolder() ? "d" : "f";
    }

    private boolean take(String pattern) {
        boolean found = !words.isEmpty() && words.getFirst().text().matches(pattern);
        if (found) {
            words.removeFirst();
        }
        return found;
    }

    private Word next() {
        return words.isEmpty() ? Word.literal("") : words.removeFirst();
    }
}
