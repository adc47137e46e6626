package dev.wick.tool.file;

import static java.util.Objects.requireNonNull;

import dev.wick.base.EditDistance;
import dev.wick.os.file.Workspace;
import dev.wick.tool.Slips;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the file that a wrong path was meant to name. It never gives one that the rules hide. */
final class NearestName {
    private static final int MAX_ENTRIES = 20_000;
    private static final int MAX_SUGGESTIONS = 3;
    /** Some models put a space between Chinese and Latin letters, in names too. */
    private static final Pattern STRAY_SPACE = Pattern.compile("(?<=[^\\x00-\\x7F]) | (?=[^\\x00-\\x7F])");

    private NearestName() {}

    /** The path with each missing name replaced by the one that exists and looks just like it, which a model may be unable to type. */
    static Path lookAlike(Path missing, Predicate<Path> hidden) {
        Path at = requireNonNull(missing.getRoot());
        for (Path name : missing) {
            Path next = at.resolve(name);
            if (!Files.exists(next, LinkOption.NOFOLLOW_LINKS)) {
                String looks = looks(name.toString());
                List<String> same = namesIn(at).stream()
                        .filter(other -> looks(other).equals(looks))
                        .toList();
                next = same.size() == 1 ? at.resolve(same.get(0)) : next;
            }
            at = next;
        }
        return hidden.test(at) ? missing : at;
    }

    /** Paths in the workspace with a slightly different spelling, or else with the same name in another folder. */
    static List<Path> suggestions(Workspace workspace, Path missing, Predicate<Path> hidden) {
        Optional<Path> respelled = workspace.contains(missing) ? respelled(missing, hidden) : Optional.empty();
        if (respelled.isPresent()) {
            return List.of(respelled.get());
        }
        String name = looks(String.valueOf(missing.getFileName()));
        List<Path> found = new ArrayList<>();
        Deque<Path> folders = new ArrayDeque<>(List.of(workspace.root()));
        for (int seen = 0; !folders.isEmpty() && seen < MAX_ENTRIES && found.isEmpty(); ) {
            // One level at a time, so that the project's own files come before those of its dependencies.
            for (int left = folders.size(); left > 0 && seen < MAX_ENTRIES; left--) {
                Path folder = folders.remove();
                for (String entry : namesIn(folder)) {
                    Path path = folder.resolve(entry);
                    seen++;
                    if (looks(entry).equalsIgnoreCase(name) && !hidden.test(path)) {
                        found.add(path);
                    } else if (!entry.equals(".git") && Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
                        folders.add(path);
                    }
                }
            }
        }
        return found.stream().limit(MAX_SUGGESTIONS).toList();
    }

    /** Walks down the path. For each name that is missing, it takes the nearest that no rule hides. */
    private static Optional<Path> respelled(Path missing, Predicate<Path> hidden) {
        Path at = requireNonNull(missing.getRoot());
        for (Path name : missing) {
            Optional<Path> next = Optional.of(at.resolve(name));
            if (!Files.exists(next.get())) {
                next = near(name.toString(), namesIn(at)).stream()
                        .map(at::resolve)
                        .filter(hidden.negate())
                        .findFirst();
            }
            if (next.isEmpty()) {
                return Optional.empty();
            }
            at = next.get();
        }
        return Files.exists(at) && !hidden.test(at) ? Optional.of(at) : Optional.empty();
    }

    /** The names that differ by a few letters or only in their extension, nearest first. */
    private static List<String> near(String wanted, List<String> names) {
        String plain = looks(wanted).toLowerCase(Locale.ROOT);
        int allowed = Math.min(3, (plain.length() + 1) / 4);
        Map<String, Integer> distances = new LinkedHashMap<>();
        for (String name : names) {
            String other = looks(name).toLowerCase(Locale.ROOT);
            int distance = Math.abs(other.length() - plain.length()) > allowed
                    ? Integer.MAX_VALUE
                    : EditDistance.between(plain, other);
            if (distance <= allowed || stem(other).equals(stem(plain))) {
                distances.put(name, distance);
            }
        }
        return distances.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
    }

    private static String stem(String name) {
        return name.lastIndexOf('.') > 0 ? name.substring(0, name.lastIndexOf('.')) : name;
    }

    private static String looks(String name) {
        return STRAY_SPACE.matcher(Slips.asItLooks(name).strip()).replaceAll("");
    }

    private static List<String> namesIn(Path folder) {
        String[] names = folder.toFile().list();
        return names == null
                ? List.of()
                : Stream.of(names).limit(MAX_ENTRIES).sorted().toList();
    }
}
