package dev.wick.policy;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.policy.rule.Places;
import dev.wick.policy.rule.Rule;
import dev.wick.policy.shell.ShellLimits;
import dev.wick.policy.shell.Word;
import dev.wick.protocol.ClaudeCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Applies the rules and the guard to the files that one command line reaches, and bounds the looking that this takes. */
final class FileSurvey {
    private static final int MAX_WALKED = 500_000;
    private static final int MAX_LISTED = 100_000;

    /** Which of the files below a folder a program reaches. */
    enum Reach {
        TRACKED,
        ALL,
        THROUGH_LINKS
    }

    private record Named(String kind, String path, boolean onlyIfPresent) {}

    private record Below(String kind, String folder, Reach reach) {}

    final Places places;
    final ShellLimits limits = new ShellLimits();
    private final Assessment assessment;
    private final Set<Record> checked = new HashSet<>();
    private final Map<String, List<String>> listings = new HashMap<>();
    private final Map<String, List<String>> tracked = new HashMap<>();
    private int walked;
    private int listed;

    FileSurvey(Assessment assessment) {
        this.assessment = assessment;
        this.places = assessment.places;
    }

    Places.Place find(String folder, String path) {
        limits.countLookup();
        return places.find(Places.within(folder, path));
    }

    List<String> namesIn(String folder) {
        List<String> names = listings.computeIfAbsent(folder, absent -> {
            limits.countLookup();
            return places.namesIn(folder);
        });
        limits.countWords(1 + names.size() / 10); // a name costs far less than a word that is judged
        return names;
    }

    List<String> tracked(String folder) {
        return tracked.computeIfAbsent(folder, places::tracked);
    }

    /** As {@link Places#walk}, but all of a line's walks share one limit. */
    void walk(String folder, Predicate<Places.Entry> visitor) {
        if (walked < MAX_WALKED) {
            places.walk(folder, entry -> ++walked < MAX_WALKED && visitor.test(entry));
        }
        assessment.isCutShort |= walked >= MAX_WALKED;
    }

    /** Whether one more path that a command prints may be kept in memory. */
    boolean takeRoomForPath() {
        assessment.isCutShort |= ++listed > MAX_LISTED;
        return listed <= MAX_LISTED;
    }

    /** Says that some of a word's values were left unchecked. */
    void noteCut() {
        assessment.isCutShort = true;
    }

    /** Up to one more than {@code limit} values, so that callers can tell that there were too many. */
    <T> List<T> upTo(int limit, Stream<T> values) {
        List<T> first = values.limit(limit + 1L).toList();
        assessment.isCutShort |= first.size() > limit;
        return first;
    }

    /** The names of what is withheld below these real paths, unless the line names it. Other people's code is not looked at. */
    Set<String> secretsBelow(Collection<String> tops, Cancellation cancellation) {
        List<String> skipped =
                new ArrayList<>(ClaudeCode.table("dependencyFolders").items(Json::text));
        skipped.add(".git");
        Set<String> names = new TreeSet<>();
        for (String top : tops) {
            boolean isApproved = assessment.holdsSecrets(top); // the line names a folder of keys, which has been judged
            places.walk(top, entry -> {
                String path = Places.within(top, entry.path());
                boolean isSecret = !isApproved
                        && (entry.isLink() || assessment.holdsSecrets(path))
                        && !assessment.named.contains(path)
                        && assessment.isWithheld(places.find(path));
                if (isSecret) {
                    names.add(Places.nameOf(path) + (places.find(path).isFolder() ? "/" : ""));
                }
                return !isSecret && !skipped.contains(Places.nameOf(path)) && !cancellation.isCancelled();
            });
        }
        return names;
    }

    /** Whether a walk or a list has been cut short. */
    boolean isCutShort() {
        return walked >= MAX_WALKED || listed > MAX_LISTED;
    }

    boolean isGuarded(String absolutePath) {
        return assessment.guardOf(absolutePath) != Places.Guard.NONE;
    }

    /** A test on absolute paths for the guard, and one for each rule that denies or asks. */
    List<Predicate<String>> watchedPaths() {
        List<Predicate<String>> tests = new ArrayList<>(assessment.rules.restrictions(Rule.READ, places));
        tests.addAll(assessment.rules.restrictions(Rule.WRITE, places));
        tests.add(this::isGuarded);
        return tests;
    }

    /** {@code onlyIfPresent} is for a word that may be no path at all. One in an unknown folder counts as present. */
    void restrictNamed(String kind, String folder, String path, boolean onlyIfPresent) {
        if (!checked.add(new Named(kind, Places.within(folder, path), onlyIfPresent))) {
            return;
        }
        Places.Place place = find(folder, path);
        assessment.mayChange.add(place.real());
        if (!onlyIfPresent || place.exists() || place.spelled().contains(Word.UNKNOWN + "/")) {
            assessment.restrict(kind, place);
        }
    }

    /** A search reads below the paths that exist, or else below its folder. */
    void restrictSearch(String folder, List<String> paths, Reach reach) {
        if (assessment.rules.restrictions(Rule.READ, places).isEmpty()) {
            return;
        }
        searched(folder, paths).forEach(place -> restrictBelow(Rule.READ, place, reach));
    }

    /** Applies each rule that covers some file in a folder. */
    void restrictBelow(String kind, Places.Place top, Reach reach) {
        List<Predicate<String>> unmet = new ArrayList<>(assessment.rules.restrictions(kind, places));
        Consumer<String> check = path -> {
            if (unmet.removeIf(rule -> rule.test(path))) {
                assessment.restrict(kind, places.find(path));
            }
        };
        Deque<Places.Place> open = new ArrayDeque<>(List.of(top));
        while (!open.isEmpty() && !unmet.isEmpty()) {
            Places.Place place = open.remove();
            check.accept(place.real());
            if (!place.isFolder() || !checked.add(new Below(kind, place.real(), reach))) {
                continue;
            }
            if (reach == Reach.TRACKED) {
                tracked(place.real()).forEach(file -> check.accept(Places.within(place.real(), file)));
                continue;
            }
            walk(place.real(), entry -> {
                String path = Places.within(place.real(), entry.path());
                check.accept(path);
                if (entry.isLink() && reach == Reach.THROUGH_LINKS) {
                    open.add(places.find(path));
                }
                return !unmet.isEmpty();
            });
        }
    }

    /** Applies the rules and the guard to what the copy of a folder's content would write. */
    void restrictCopy(Places.Place source, Places.Place copy) {
        if (!source.isFolder()) {
            return;
        }
        List<Predicate<String>> rules = assessment.rules.restrictions(Rule.WRITE, places);
        walk(source.real(), entry -> {
            String path = copy.real() + "/" + entry.path();
            if (!isGuarded(path) && rules.stream().noneMatch(rule -> rule.test(path))) {
                return true;
            }
            Places.Place place = places.find(path);
            // The copy of a project brings its own .git along, which changes no settings that are in use.
            boolean inUse = place.exists()
                    || places.folders().contains(copy.real())
                    || copy.real().equals(places.home());
            if (inUse || assessment.guardOf(path) != Places.Guard.SETTINGS) {
                assessment.restrict(Rule.WRITE, place);
            }
            return false;
        });
    }

    /** Whether every link below the paths leads to something that is free to read. With no path that exists, below the folder. */
    boolean linksStayFree(String folder, List<String> paths) {
        Deque<Places.Place> open = new ArrayDeque<>(searched(folder, paths));
        Set<String> seen = new HashSet<>();
        while (!open.isEmpty()) {
            Places.Place place = open.remove();
            if (!assessment.isFreeToRead(place)) {
                return false;
            }
            if (place.isFolder() && seen.add(place.real())) {
                walk(place.real(), entry -> {
                    if (entry.isLink()) {
                        open.add(places.find(Places.within(place.real(), entry.path())));
                    }
                    return true;
                });
            }
        }
        return walked < MAX_WALKED;
    }

    /** Whether the workspace has a file of one of these names in the folder, or in one above it. */
    boolean hasAtOrAbove(String folder, List<String> names) {
        for (String name : names) {
            Places.Place at = find(folder, ".");
            for (String below = ""; at.inside() && !at.real().equals(below); at = find(below, "..")) {
                below = at.real();
                if (find(below, name).exists()) {
                    return true;
                }
            }
        }
        return false;
    }

    List<Places.Place> searched(String folder, List<String> paths) {
        List<Places.Place> named = paths.stream()
                .map(path -> find(folder, path))
                .filter(Places.Place::exists)
                .toList();
        return named.isEmpty() ? List.of(find(folder, ".")) : named;
    }
}
