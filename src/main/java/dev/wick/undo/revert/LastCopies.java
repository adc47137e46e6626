package dev.wick.undo.revert;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.os.file.FileStat;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.FileSource;
import dev.wick.protocol.FileSource.Fate;
import dev.wick.undo.scan.Sources;
import dev.wick.undo.store.Change;
import dev.wick.undo.store.GitState;
import dev.wick.undo.store.LoggedChanges;
import dev.wick.undo.store.Stopped;
import dev.wick.undo.store.Version;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keeps a plan from removing the last copy of anything. The rule: if a command's source will not be there after the plan, the
 * files that could hold its content stay as they are. When in doubt, they stay.
 */
final class LastCopies {
    private static final String DOT_GIT = ".git";

    private final Workspace workspace;
    private final Planner planner;
    private final List<LoggedChanges> steps;
    private final Plan plan;
    private final GitState.Reader git = new GitState.Reader();

    /** The files that commands wrote, by their hash and by their size. Made when the first source is lost. */
    private final Map<Object, List<Change>> written = new HashMap<>();

    /** The paths that held each content before a step. */
    private final Map<String, List<String>> formerHolders = new HashMap<>();
    /** Those that have been dealt with, each with the index of its step. */
    private final Set<Map.Entry<Integer, FileSource>> lost = new HashSet<>();

    LastCopies(Workspace workspace, Planner planner, List<LoggedChanges> steps, Plan plan) {
        this.workspace = workspace;
        this.planner = planner;
        this.steps = steps;
        this.plan = plan;
    }

    /** Undo never touches a .git, so the files of a repository stay wherever it is. */
    void keepRepositoriesWhole() {
        for (LoggedChanges step : steps) {
            for (FileSource source : step.details().sources()) {
                String from = Change.parentOf(source.path());
                String to = Change.parentOf(source.movedTo());
                if (Change.nameOf(source.path()).equals(DOT_GIT)
                        && Change.nameOf(source.movedTo()).equals(DOT_GIT)
                        && !from.isEmpty()
                        && !to.isEmpty()) {
                    Phrase reason = phrase(
                            "the git repository {0} was moved to {1}, and undo cannot move its .git. Move the folder back yourself",
                            from, to);
                    plan.pathsWithin(from).forEach(path -> plan.leaveAlone(path, reason));
                    plan.pathsWithin(to).forEach(path -> plan.leaveAlone(path, reason));
                }
            }
        }
        for (Change change : plan.changes()) {
            if (change.before().isFolder() && !change.after().isFolder() && exists(change.path() + "/" + DOT_GIT)) {
                Phrase reason = phrase(
                        "{0} is a git repository, and undo cannot remove its .git. Remove the folder yourself",
                        change.path());
                plan.pathsWithin(change.path()).forEach(path -> plan.leaveAlone(path, reason));
            }
        }
    }

    /** Returns whether it left anything more alone. */
    boolean keep(Cancellation cancellation) throws Stopped {
        boolean kept = false;
        for (int index = 0; index < steps.size(); index++) {
            Set<Long> sizesTried = new HashSet<>();
            for (FileSource source : sourcesOf(steps.get(index))) {
                Stopped.check(cancellation);
                if (source.size() == 0 || lost.contains(Map.entry(index, source)) || !isLost(index, source)) {
                    continue;
                }
                lost.add(Map.entry(index, source));
                for (Change change : holdersOf(index, source, sizesTried)) {
                    if (!isPutBackElsewhere(change)) {
                        kept |= plan.leaveAlone(change.path(), reason(source));
                    }
                }
            }
        }
        return kept;
    }

    /** The changes that may have taken in a source's content. {@code sizesTried} spares the search for a source like an earlier one. */
    private List<Change> holdersOf(int index, FileSource source, Set<Long> sizesTried) {
        indexChanges();
        Stream<Change> own = steps.get(index).changes().stream().filter(Change::writesFile);
        if (source.fate() == Fate.MOVED || source.fate() == Fate.POPPED || source.fate() == Fate.STASH) {
            return own.filter(change -> Change.isWithin(change.path(), source.movedTo()))
                    .toList();
        }
        // A plain copy has the same hash or, where the source was never read, the same size.
        boolean isStored = Version.isHash(source.stamp());
        List<Change> holders =
                new ArrayList<>(written.getOrDefault(isStored ? source.stamp() : source.size(), List.of()));
        if (isStored && holders.stream().anyMatch(copy -> holds(copy.path(), source.stamp()))) {
            return holders;
        }
        boolean isGone = source.fate() == Fate.GONE || !exists(source.path());
        // It may also have been converted, packed or added to another file.
        if ((isGone || (!isStored && source.fate() == Fate.KEPT)) && sizesTried.add(source.size())) {
            own.filter(change -> !change.before().isFile() || (source.size() > 0 && sizeOf(change) >= source.size()))
                    .forEach(holders::add);
            for (LoggedChanges earlier : isGone ? steps.subList(0, index) : List.<LoggedChanges>of()) {
                earlier.changes().stream()
                        .filter(change ->
                                change.writesFile() && !change.before().isFile() && !earlier.isSurelyOwn(change))
                        .forEach(holders::add);
            }
        }
        return holders;
    }

    private void indexChanges() {
        for (LoggedChanges step : written.isEmpty() && formerHolders.isEmpty() ? steps : List.<LoggedChanges>of()) {
            for (Change change : step.changes()) {
                formerHolders
                        .computeIfAbsent(change.before().content(), hash -> new ArrayList<>())
                        .add(change.path());
                if (change.writesFile()) {
                    written.computeIfAbsent(change.after().content(), hash -> new ArrayList<>())
                            .add(change);
                }
                if (change.writesFile() && !step.details().exact()) {
                    written.computeIfAbsent(sizeOf(change), size -> new ArrayList<>())
                            .add(change);
                }
            }
        }
    }

    /** An empty file holds nothing, and one that was only moved is no last copy if the plan moves it back. */
    private boolean isPutBackElsewhere(Change change) {
        String hash = change.after().content();
        return (planner.store().has(hash) && sizeOf(change) == 0)
                || formerHolders.getOrDefault(hash, List.of()).stream()
                        .anyMatch(path -> !path.equals(change.path())
                                && plan.changeTo(path)
                                        .filter(back -> back.after().content().equals(hash))
                                        .isPresent());
    }

    private long sizeOf(Change change) {
        return planner.store().sizeOf(change.after().content());
    }

    private List<FileSource> sourcesOf(LoggedChanges step) {
        List<FileSource> sources = new ArrayList<>(step.details().sources());
        for (Change change : step.changes()) {
            String hash = change.before().content();
            if (change.before().isFile() && !hash.equals(change.after().content()) && plan.leavesAlone(change.path())) {
                // Content that is not stored has no known size, and counts as not empty.
                long size = planner.store().has(hash) ? planner.store().sizeOf(hash) : 1;
                sources.add(new FileSource(
                        change.path(), change.after().isFile() ? Fate.CHANGED : Fate.GONE, hash, size, ""));
            }
        }
        return sources;
    }

    private boolean isLost(int index, FileSource source) {
        if (source.fate() == Fate.STASH) {
            return isStashLost(index, source);
        }
        if (source.path().isEmpty()) {
            return true;
        }
        if (plan.reverses(source.path()) && (source.fate() == Fate.KEPT || Version.isHash(source.stamp()))) {
            return false;
        }
        if (Version.isHash(source.stamp())) {
            return !holds(source.path(), source.stamp());
        }
        Optional<FileStat> now = find(source.path());
        if (source.size() == Sources.FOLDER && source.fate() == Fate.KEPT) {
            return now.isEmpty();
        }
        return now.isEmpty() || !Sources.stampOf(now.get()).equals(source.stamp());
    }

    /** An entry that these very steps put on the stash holds nothing that undo does not bring back. */
    private boolean isStashLost(int index, FileSource stash) {
        List<String> entries = new ArrayList<>(entriesOf(stash));
        steps.subList(0, index).stream()
                .flatMap(step -> step.details().sources().stream())
                .filter(earlier ->
                        earlier.fate() == Fate.STASH && earlier.path().equals(stash.path()))
                .forEach(earlier -> entries.retainAll(entriesOf(earlier)));
        return !entries.isEmpty()
                && !(exists(stash.path())
                        && git.read(workspace.root().resolve(stash.path()))
                                .stash()
                                .containsAll(entries));
    }

    private static List<String> entriesOf(FileSource stash) {
        return stash.stamp().isEmpty() ? List.of() : List.of(stash.stamp().split(" ", -1));
    }

    private static Phrase reason(FileSource source) {
        if (source.fate() == Fate.POPPED || source.fate() == Fate.STASH) {
            return phrase("these changes may have come out of git's stash, which no longer has them");
        }
        if (source.path().isEmpty()) {
            return phrase(
                    "the command may have moved this here from a place that undo does not cover, so it may be the only copy");
        }
        if (source.fate() == Fate.MOVED) {
            return phrase(
                    "this is the only copy of {0}, which was moved here and which undo cannot put back", source.path());
        }
        return phrase("this may be the only copy of what was in {0}, which undo cannot put back", source.path());
    }

    private boolean holds(String path, String hash) {
        try {
            return planner.current(path).content().equals(hash);
        } catch (IOException | InvalidPathException unreadable) {
            return false;
        }
    }

    private boolean exists(String path) {
        return find(path).isPresent();
    }

    private Optional<FileStat> find(String path) {
        try {
            return FileStat.find(workspace.root().resolve(path));
        } catch (InvalidPathException damaged) {
            return Optional.empty();
        }
    }
}
