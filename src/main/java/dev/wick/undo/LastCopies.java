package dev.wick.undo;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.base.Untranslated;
import dev.wick.os.file.FileStat;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.FileSource;
import dev.wick.protocol.FileSource.Fate;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps a plan from removing the last copy of anything. If a step's source will not be there after the plan, the files
 * that the step may have made from it stay as they are.
 */
final class LastCopies {
    private static final String DOT_GIT = ".git";
    /** How older logs end the name of a file that was skipped. */
    @Untranslated
    private static final String OLD_REASON = " \\((ignored|too large)\\)$";

    private final Workspace workspace;
    private final Planner planner;
    private final List<Step> steps;
    private final Plan plan;
    private final Map<Integer, Heirs> heirs = new HashMap<>();
    /** Those that have been dealt with, each with the index of its step. */
    private final Set<Map.Entry<Integer, FileSource>> lost = new HashSet<>();

    LastCopies(Workspace workspace, Planner planner, List<Step> steps, Plan plan) {
        this.workspace = workspace;
        this.planner = planner;
        this.steps = steps;
        this.plan = plan;
    }

    /** Undo never touches a .git, so the files of a repository stay wherever it is. */
    void keepRepositoriesWhole() {
        for (Step step : steps) {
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
            for (FileSource source : sourcesOf(steps.get(index))) {
                Stopped.check(cancellation);
                if (!lost.contains(Map.entry(index, source)) && isLost(source)) {
                    lost.add(Map.entry(index, source));
                    kept |= keepHeirs(index, source);
                }
            }
        }
        return kept;
    }

    private boolean keepHeirs(int index, FileSource source) {
        boolean kept = false;
        Phrase reason = reason(source);
        for (String path : heirsOf(index, source)) {
            if (plan.changeTo(path)
                    .filter(change -> !change.before().isFolder())
                    .isPresent()) {
                kept |= plan.leaveAlone(path, reason);
            }
        }
        return kept;
    }

    private List<FileSource> sourcesOf(Step step) {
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
        if (step.details().started() == 0) {
            // Older logs have only the names of what was not recorded.
            for (String skipped : step.skipped().stream().map(Phrase::english).toList()) {
                String path = skipped.replaceFirst(OLD_REASON, "");
                if (!path.equals(skipped) && !exists(path)) {
                    sources.add(new FileSource(path, Fate.GONE, "", Sources.FOLDER, ""));
                }
            }
        }
        return sources;
    }

    private boolean isLost(FileSource source) {
        if (source.fate() == Fate.POPPED) {
            // An entry that these very steps put on the stash holds nothing that undo does not bring back.
            long firstSecond = steps.get(0).details().started() / 1000;
            return !source.stamp().matches("\\d{1,12}")
                    || Long.parseLong(source.stamp()) < firstSecond
                    || !stashGrewBefore(source);
        }
        if (source.path().isEmpty()) {
            return true;
        }
        if (plan.reverses(source.path()) && (source.fate() == Fate.KEPT || Sources.isHash(source.stamp()))) {
            return false;
        }
        if (Sources.isHash(source.stamp())) {
            return !holds(source.path(), source.stamp());
        }
        Optional<FileStat> now = find(source.path());
        if (source.size() == Sources.FOLDER && source.fate() == Fate.KEPT) {
            return now.isEmpty();
        }
        return now.isEmpty() || !Sources.stampOf(now.get()).equals(source.stamp());
    }

    private boolean stashGrewBefore(FileSource popped) {
        return steps.stream()
                .takeWhile(step -> !step.details().sources().contains(popped))
                .anyMatch(step -> !step.details().warnings().isEmpty());
    }

    private List<String> heirsOf(int index, FileSource source) {
        Heirs own = heirsAt(index);
        List<String> paths = new ArrayList<>(
                switch (source.fate()) {
                    case MOVED, POPPED -> own.within(source.movedTo());
                    case GONE -> own.possible(source);
                    case CHANGED -> own.likely(source);
                    case KEPT -> source.size() == Sources.FOLDER ? own.possible(source) : own.likely(source);
                });
        if (source.fate() == Fate.GONE || source.fate() == Fate.CHANGED) {
            // One call may make the copy, and a later one remove the source.
            for (int earlier = 0; earlier < index; earlier++) {
                paths.addAll(heirsAt(earlier).likely(source));
            }
        }
        return paths;
    }

    private Heirs heirsAt(int index) {
        return heirs.computeIfAbsent(index, key -> new Heirs(steps.get(key).changes(), planner.store()));
    }

    private static Phrase reason(FileSource source) {
        if (source.fate() == Fate.POPPED) {
            return phrase("these changes came out of git's stash, which no longer has them");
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
