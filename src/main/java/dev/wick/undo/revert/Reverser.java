package dev.wick.undo.revert;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.IoFailure;
import dev.wick.base.Phrase;
import dev.wick.os.file.Diff;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.FilesChanged.Cause;
import dev.wick.protocol.Event.FilesChanged.Details;
import dev.wick.protocol.Preview;
import dev.wick.undo.store.Change;
import dev.wick.undo.store.LoggedChanges;
import dev.wick.undo.store.ObjectStore;
import dev.wick.undo.store.Stopped;
import dev.wick.undo.store.UndoEvents;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Plans, shows and carries out an undo or a redo. */
public record Reverser(Planner planner, Restorer restorer, ObjectStore store, UndoEvents log) {
    private static final int MAX_WARNINGS = 30;

    /** {@code summary} is for the user and the model. */
    public record Result(List<Change> done, Reversal.Outcome outcome) {}

    public Reversal preview(Reversal.Request asked, Cancellation cancellation) throws IOException {
        Reversal.Request request = asked.without(new OtherSessions(log, asked.steps()));
        Plan whole = plan(request, cancellation);
        List<Phrase> doubts = doubtsAbout(request, whole);
        Reversal all = new Reversal(
                request, whole, show(request, whole.changes(), doubts, whole.explanations(), cancellation));
        if (doubts.isEmpty()) {
            return all;
        }
        Plan sure = plan(request.surePart(), cancellation);
        List<Change> rest = new ArrayList<>();
        for (Change change : whole.changes()) {
            rest.add(new Change(
                    change.path(),
                    sure.changeTo(change.path()).map(Change::after).orElse(change.before()),
                    change.after()));
        }
        rest.removeIf(Change::isEmpty);
        if (!sure.changes().isEmpty() && !rest.isEmpty()) {
            Preview shown = show(
                    request,
                    sure.changes(),
                    List.of(),
                    sure.explanations(path -> whole.changeTo(path).isEmpty()),
                    cancellation);
            List<Phrase> warnings = new ArrayList<>(doubts);
            warnings.addAll(bounded(whole.explanations(path -> !sure.isExplained(path))));
            Preview second = list(Diff.PREVIEW_BYTES).of(rest, warnings, List.of(), cancellation);
            all.askIn(List.of(
                    new Reversal(request.surePart(), sure, shown).stages().get(0),
                    new Reversal.Stage(phrase("Take these back too?"), second, all)));
        }
        return all;
    }

    public ChangeList list(int maxBytes) {
        return new ChangeList(store, planner.workspace().encoding(), maxBytes);
    }

    private Preview show(
            Reversal.Request request,
            List<Change> changes,
            List<Phrase> doubts,
            List<Phrase> explanations,
            Cancellation cancellation)
            throws Stopped {
        List<Phrase> warnings = new ArrayList<>();
        Set<Phrase> skipped = new LinkedHashSet<>();
        for (LoggedChanges step : request.steps()) {
            warnings.addAll(step.details().warnings());
            skipped.addAll(step.skipped());
        }
        List<Phrase> lines = new ArrayList<>(bounded(onceEach(warnings)));
        lines.addAll(bounded(explanations));
        if (!skipped.isEmpty()) {
            lines.add(phrase("Skipped: {0}", ChangeList.listed(skipped)));
        }
        Set<String> parted = planner.hardLinksToPart(changes);
        if (!parted.isEmpty()) {
            lines.add(
                    phrase("These have hard links, which keep their present content: {0}", ChangeList.listed(parted)));
        }
        lines.addAll(doubts);
        List<Phrase> notes = new ArrayList<>();
        if (changes.isEmpty() && request.cause() == Cause.UNDO && request.part().isEmpty()) {
            notes.add(phrase("No file will change. After yes, /undo goes on to the turn before."));
        }
        notes.add(Reversal.NOT_COVERED);
        return list(Diff.PREVIEW_BYTES).of(changes, lines, notes, cancellation);
    }

    /** Makes one sentence of those that differ only in their last value. */
    private static List<Phrase> onceEach(List<Phrase> sentences) {
        Map<Phrase, Set<Phrase>> lastValues = new LinkedHashMap<>();
        for (Phrase sentence : sentences) {
            List<Phrase> values = sentence.parts();
            int shared = sentence.kind() == Phrase.Kind.PATTERN ? Math.max(0, values.size() - 1) : values.size();
            lastValues
                    .computeIfAbsent(
                            new Phrase(sentence.kind(), sentence.text(), values.subList(0, shared)),
                            start -> new LinkedHashSet<>())
                    .addAll(values.subList(shared, values.size()));
        }
        List<Phrase> joined = new ArrayList<>();
        lastValues.forEach((start, last) -> {
            List<Phrase> values = new ArrayList<>(start.parts());
            if (!last.isEmpty()) {
                values.add(ChangeList.listed(last));
            }
            joined.add(new Phrase(start.kind(), start.text(), List.copyOf(values)));
        });
        return joined;
    }

    /** Names the files of the plan that changed during a command which did not name them, and those commands. */
    private static List<Phrase> doubtsAbout(Reversal.Request request, Plan plan) {
        Map<String, Set<String>> byCommand = new LinkedHashMap<>();
        for (LoggedChanges step : request.mayHoldOthersWork() ? request.steps() : List.<LoggedChanges>of()) {
            for (Change change : step.changes()) {
                if (!step.isSurelyOwn(change) && plan.changeTo(change.path()).isPresent()) {
                    byCommand
                            .computeIfAbsent(step.details().command(), line -> new TreeSet<>())
                            .add(change.path());
                }
            }
        }
        List<Phrase> doubts = new ArrayList<>();
        byCommand.forEach((command, paths) -> doubts.add(phrase(
                "Changed while a command ran, by it or by you or another session: {0}",
                Phrase.join(" ", List.of(ChangeList.listed(paths), command.isEmpty() ? "" : "($ " + command + ")")))));
        return onceEach(doubts);
    }

    /** What the agent changed, as it stands in the files now: the opposite of what {@code request} would do. */
    public Preview.Diff forwards(Reversal.Request request, int maxBytes, Cancellation cancellation) throws IOException {
        Plan plan = plan(request.without(new OtherSessions(log, request.steps())), cancellation);
        List<Change> changes = plan.changes().stream()
                .filter(change -> !change.before().isFolder() && !change.after().isFolder())
                .map(Change::opposite)
                .toList();
        return list(maxBytes).of(changes, bounded(plan.explanations()), List.of(), cancellation);
    }

    /** Changes nothing unless the plan is still the one that was shown, and the log has taken it. */
    public Result apply(Reversal reversal, String agent, Cancellation cancellation) throws IOException {
        Reversal.Request request = reversal.request();
        String command = request.cause() == Cause.UNDO ? "/undo" : "/redo";
        List<Change> changes = reversal.plan().changes();
        Plan plan = plan(request, cancellation);
        requireSame(changes, plan.changes(), command);
        long started = System.currentTimeMillis();
        log.save();
        log.publish(agent, new Event.ReversalStarted(request.cause(), Change.toDeltas(changes)));
        log.save();
        List<Change> done = new ArrayList<>();
        Phrase failure = Phrase.NONE;
        try {
            restorer.apply(plan, request.steps(), done::add, cancellation);
            failure = done.size() == changes.size() ? Phrase.NONE : phrase("the others are named below");
        } catch (IOException e) {
            failure = IoErrors.describe(e);
        }
        boolean whole = failure.isEmpty();
        Details details = Details.ofWrites(started, !whole);
        log.publish(
                agent,
                new Event.FilesChanged(
                        request.cause(),
                        whole ? request.moved() : List.of(),
                        Change.toDeltas(done),
                        List.of(),
                        details));
        List<Phrase> lines = new ArrayList<>(List.of(summary(request.cause(), done, plan)));
        if (!whole) {
            String opposite = request.cause() == Cause.UNDO ? "/redo" : "/undo";
            lines.add(phrase(
                    "It made only {0} of {1} changes ({2}). {3} finishes it, and {4} takes this part back.",
                    done.size(), changes.size(), failure, command, opposite));
        }
        lines.addAll(bounded(plan.explanations()));
        return new Result(done, new Reversal.Outcome(whole, Phrase.join("\n", lines)));
    }

    private static Phrase summary(Cause cause, List<Change> done, Plan plan) {
        if (done.isEmpty()) {
            return cause == Cause.UNDO ? phrase("The undo changed no file.") : phrase("The redo changed no file.");
        }
        List<String> paths = done.stream().map(Change::path).sorted().toList();
        if (cause != Cause.UNDO) {
            return phrase("Redid the changes to {0}.", ChangeList.listed(paths));
        }
        List<String> wholes =
                paths.stream().filter(path -> plan.hunksTakenFrom(path) == 0).toList();
        List<Phrase> lines = new ArrayList<>(List.of(
                wholes.isEmpty() ? Phrase.NONE : phrase("Undid the changes to {0}.", ChangeList.listed(wholes))));
        paths.stream()
                .filter(path -> plan.hunksTakenFrom(path) > 0)
                .forEach(path -> lines.add(Phrase.count(
                        plan.hunksTakenFrom(path),
                        "Took back {0} hunk of {1}. Its other changes stay.",
                        "Took back {0} hunks of {1}. Its other changes stay.",
                        path)));
        return Phrase.join("\n", bounded(lines));
    }

    private Plan plan(Reversal.Request request, Cancellation cancellation) throws IOException {
        Plan plan = new Plan();
        request.part().ifPresent(part -> part.holdTheRest(request.steps(), plan));

        BiPredicate<LoggedChanges, Change> isTaken = (step, change) -> step.isSurelyOwn(change) || !request.onlySure();
        Set<String> taken = new HashSet<>();
        for (LoggedChanges step : request.steps()) {
            step.changes().stream()
                    .filter(change -> isTaken.test(step, change))
                    .forEach(change -> taken.add(change.path()));
        }
        // A change that is not taken back stays like an edit of the user's, in the same file too.
        List<LoggedChanges> steps = new ArrayList<>();
        for (LoggedChanges step : request.steps()) {
            step.changes().stream()
                    .map(Change::path)
                    .filter(path -> !taken.contains(path))
                    .forEach(plan::hold);
            steps.add(step.with(step.changes().stream()
                    .filter(change -> isTaken.test(step, change) || !taken.contains(change.path()))
                    .toList()));
        }
        planner.reverse(steps, plan, cancellation);
        request.part()
                .ifPresent(part -> part.narrow(plan, store, planner.workspace().encoding()));
        return plan;
    }

    private static void requireSame(List<Change> shown, List<Change> now, String command) throws IOException {
        if (shown.equals(now)) {
            return;
        }
        Set<Change> both = new HashSet<>(shown);
        both.retainAll(new HashSet<>(now));
        List<String> paths = Stream.concat(shown.stream(), now.stream())
                .filter(change -> !both.contains(change))
                .map(Change::path)
                .distinct()
                .toList();
        throw new IoFailure(phrase(
                "the preview is out of date for {0}. Use {1} again to see a new one",
                ChangeList.listed(paths), command));
    }

    private static List<Phrase> bounded(List<Phrase> lines) {
        if (lines.size() <= MAX_WARNINGS) {
            return lines;
        }
        List<Phrase> first = new ArrayList<>(lines.subList(0, MAX_WARNINGS));
        first.add(Phrase.count(
                lines.size() - MAX_WARNINGS,
                "There is {0} more note like these.",
                "There are {0} more notes like these."));
        return first;
    }
}
