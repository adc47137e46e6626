package dev.wick.policy;

import dev.wick.base.Glob;
import dev.wick.policy.rule.Places;
import dev.wick.policy.shell.Braces;
import dev.wick.policy.shell.Variables;
import dev.wick.policy.shell.Word;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the shell may make of a word, as far as the line's text, the environment and the file system tell. What they do
 * not tell stays in the result as {@link Word#UNKNOWN}. It serves only to refuse or to ask, never to allow.
 */
final class Expansion {
    static final int MAX_MATCHES = 5000;

    private static final int MAX_VALUES = 200;
    private static final int MAX_DEPTH = 24;
    private static final int MAX_VALUE_LENGTH = 4096;
    private static final int CHARACTERS_PER_WORD = 100;

    private record Use(String variable, String folder) {}

    private final Variables variables;
    private final FileSurvey files;
    private final Places places;
    private final Map<Use, List<String>> known = new HashMap<>();
    private final Map<Use, List<String>> shortened = new HashMap<>();
    private int depth;

    Expansion(Variables variables, FileSurvey files) {
        this.variables = variables;
        this.files = files;
        this.places = files.places;
    }

    /** Every word that this one may become when it is expanded in {@code folder}. */
    List<String> of(Word word, String folder) {
        return files.upTo(
                MAX_MATCHES,
                unbraced(word)
                        .flatMap(each -> substituted(each, folder).stream())
                        .flatMap(value -> fields(word, value))
                        .flatMap(value ->
                                word.glob() || word.splits() ? matches(value, folder).stream() : Stream.of(value)));
    }

    /** Ways to read the words as a whole. Each value of each word is in at least one. */
    List<List<String>> readings(List<Word> words, String folder) {
        List<Word> all = words.stream().flatMap(this::unbraced).toList();
        List<List<String>> values =
                all.stream().map(word -> substituted(word, folder)).toList();
        int count = values.stream().mapToInt(List::size).max().orElse(1);
        List<List<String>> readings = new ArrayList<>();
        for (int choice = 0; choice < count; choice++) {
            List<String> reading = new ArrayList<>();
            for (int at = 0; at < all.size(); at++) {
                fields(all.get(at), values.get(at).get(choice % values.get(at).size()))
                        .forEach(reading::add);
            }
            files.limits.countWords(reading.stream().mapToInt(Expansion::weight).sum());
            readings.add(reading);
        }
        return readings;
    }

    /** All the values of a text that is one reference, however many they are. */
    List<String> linesOf(String reference, String folder) {
        Matcher whole = Word.REFERENCE.matcher(reference);
        return whole.matches() ? valuesOf(new Use(whole.group(1), folder)) : List.of(Word.UNKNOWN);
    }

    /** The paths that a pattern matches, or else itself. */
    List<String> matches(String pattern, String folder) {
        if (!isWild(pattern)) {
            return List.of(pattern);
        }
        List<String> paths = List.of("");
        for (String name : pattern.split("/", -1)) {
            // Older shells let ".*" match "..".
            paths = files.upTo(
                    MAX_MATCHES,
                    paths.stream()
                            .flatMap(parent -> (!isWild(name)
                                            ? Stream.of(name)
                                            : Stream.concat(
                                                            Stream.of(".."),
                                                            files.namesIn(Places.within(folder, parent)).stream())
                                                    .filter(found -> (name.startsWith(".") || !found.startsWith("."))
                                                            && Glob.nameMatches(name, found)))
                                    .map(found -> parent + found + "/")));
        }
        return paths.isEmpty()
                ? List.of(pattern)
                : paths.stream()
                        .map(path -> path.substring(0, path.length() - 1))
                        .toList();
    }

    static boolean isWild(String text) {
        return text.contains("*") || text.contains("?") || text.contains("[");
    }

    /** A long word counts as several, so that the limit on words also bounds memory. */
    private static int weight(String word) {
        return 1 + word.length() / CHARACTERS_PER_WORD;
    }

    private Stream<Word> unbraced(Word word) {
        List<Word> words = Braces.expand(word);
        if (Braces.areCut(word, words)) {
            files.noteCut();
        }
        files.limits.countWords((words.size() - 1) * weight(word.text()));
        return words.stream();
    }

    private static Stream<String> fields(Word word, String value) {
        return word.splits() ? Stream.of(value.split("\\s+", -1)).filter(field -> !field.isEmpty()) : Stream.of(value);
    }

    /** Never empty. A variable has the same value throughout one result. */
    private List<String> substituted(Word word, String folder) {
        List<String> texts = List.of(word.text());
        if (!word.computed()) {
            return texts;
        }
        Map<String, Long> counts = Word.REFERENCE
                .matcher(word.text())
                .results()
                .collect(Collectors.groupingBy(found -> found.group(1), LinkedHashMap::new, Collectors.counting()));
        for (Map.Entry<String, Long> use : counts.entrySet()) {
            Use variable = new Use(use.getKey(), folder);
            String reference = Word.reference(use.getKey());
            List<String> values = fewValuesOf(variable);
            // The sample of a long list is chosen by whole paths, so it says nothing about a part of one.
            if (valuesOf(variable).size() > MAX_VALUES && !word.text().equals(reference)) {
                files.noteCut();
            }
            texts = files.upTo(
                    2 * MAX_VALUES,
                    texts.stream()
                            .flatMap(text -> values.stream()
                                    .map(value -> fits(word, text.length() + use.getValue() * value.length())
                                            ? value
                                            : Word.UNKNOWN)
                                    .distinct()
                                    .map(value -> text.replace(reference, value))));
            files.limits.countWords(texts.stream().mapToInt(Expansion::weight).sum());
        }
        return texts;
    }

    /** No path is longer, so a longer value matters only if it falls into several words. */
    private boolean fits(Word word, long length) {
        if (length > MAX_VALUE_LENGTH && word.splits()) {
            files.noteCut();
        }
        return length <= MAX_VALUE_LENGTH;
    }

    /** Of a long list, a sample that keeps a path for each rule that covers one. */
    private List<String> fewValuesOf(Use use) {
        List<String> values = valuesOf(use);
        if (values.size() <= MAX_VALUES) {
            return values;
        }
        return shortened.computeIfAbsent(use, absent -> {
            List<Predicate<String>> unmet = new ArrayList<>(files.watchedPaths());
            List<String> sample = new ArrayList<>(List.of(Word.UNKNOWN));
            for (String value : values) {
                String path = places.spelled(Places.within(use.folder(), value));
                if (unmet.removeIf(watched -> watched.test(path))) {
                    sample.add(value);
                }
            }
            sample.addAll(values.subList(0, MAX_VALUES));
            return sample;
        });
    }

    private List<String> valuesOf(Use use) {
        List<String> cached = known.get(use);
        if (cached != null) {
            return cached;
        }
        List<String> inherited = inherited(use).stream().toList();
        List<String> fallback = inherited.isEmpty() ? List.of(Word.UNKNOWN) : inherited;
        if (depth > MAX_DEPTH) {
            files.noteCut();
            return fallback;
        }
        known.put(use, fallback); // for a variable that is set from itself
        depth++;
        Set<String> values = new LinkedHashSet<>(inherited);
        variables.valuesOf(use.variable()).forEach(word -> values.addAll(of(word, use.folder())));
        variables
                .printerOf(use.variable())
                .ifPresent(command -> values.addAll(new PrintedPaths(this, files, use.folder()).of(command)));
        depth--;
        // A list that is known to be empty, such as a search that finds nothing, gives the empty text.
        boolean isSet = !variables.valuesOf(use.variable()).isEmpty()
                || variables.printerOf(use.variable()).isPresent();
        if (values.isEmpty()) {
            values.add(isSet ? "" : Word.UNKNOWN);
        }
        List<String> result = List.copyOf(values);
        known.put(use, result);
        return result;
    }

    private Optional<String> inherited(Use use) {
        return switch (use.variable()) {
            case "_" -> Optional.empty();
            case "PWD", "OLDPWD" -> Optional.of(places.find(use.folder()).real());
            case "HOME" -> Optional.of(places.home());
            default -> places.variable(use.variable());
        };
    }
}
