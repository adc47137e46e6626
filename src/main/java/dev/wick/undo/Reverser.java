package dev.wick.undo;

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
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Plans, shows and carries out an undo or a redo. */
record Reverser(Planner planner, Restorer restorer, ObjectStore store, Log log) {
    private static final int MAX_WARNINGS = 30;

    /** {@code summary} is for the user and the model. */
    record Result(List<Change> done, Checkpoints.Outcome outcome) {}

    Reversal preview(Reversal.Request request, Cancellation cancellation) throws IOException {
        Set<String> spared = new TreeSet<>();
        Plan plan = plan(request, spared, cancellation);
        List<Phrase> notes = new ArrayList<>();
        if (plan.changes().isEmpty()
                && request.cause() == Cause.UNDO
                && request.part().isEmpty()) {
            notes.add(phrase("No file will change. After yes, /undo goes on to the turn before."));
        }
        notes.add(Checkpoints.NOT_COVERED);
        ChangeList list = new ChangeList(store, Diff.PREVIEW_BYTES);
        return new Reversal(
                request, plan, list.of(plan.changes(), warnings(request, plan, spared), notes, cancellation));
    }

    /** What the agent changed, as it stands in the files now: the opposite of what {@code request} would do. */
    Preview.Diff forwards(Reversal.Request request, int maxBytes, Cancellation cancellation) throws IOException {
        Plan plan = plan(request, new HashSet<>(), cancellation);
        List<Change> changes = plan.changes().stream()
                .filter(change -> !change.before().isFolder() && !change.after().isFolder())
                .map(Change::opposite)
                .toList();
        return new ChangeList(store, maxBytes).of(changes, bounded(plan.explanations()), List.of(), cancellation);
    }

    /** Changes nothing unless the plan is still the one that was shown, and the log has taken it. */
    Result apply(Reversal reversal, String agent, Cancellation cancellation) throws IOException {
        Reversal.Request request = reversal.request();
        String command = request.cause() == Cause.UNDO ? "/undo" : "/redo";
        List<Change> changes = reversal.plan().changes();
        requireSame(changes, plan(request, new HashSet<>(), cancellation).changes(), command);
        long started = System.currentTimeMillis();
        log.save();
        log.publish(agent, new Event.ReversalStarted(request.cause(), Change.toDeltas(changes)));
        log.save();
        List<Change> done = new ArrayList<>();
        Phrase failure = Phrase.NONE;
        try {
            restorer.apply(changes, done::add, cancellation);
        } catch (IOException e) {
            failure = IoErrors.describe(e);
        }
        boolean whole = failure.isEmpty();
        Details details = new Details(started, true, !whole, List.of(), List.of());
        log.publish(
                agent,
                new Event.FilesChanged(
                        request.cause(),
                        whole ? request.moved() : List.of(),
                        Change.toDeltas(done),
                        List.of(),
                        details));
        List<Phrase> lines = new ArrayList<>(List.of(summary(request.cause(), done)));
        if (!whole) {
            String opposite = request.cause() == Cause.UNDO ? "/redo" : "/undo";
            lines.add(phrase(
                    "It stopped after {0} of {1} changes ({2}). {3} finishes it, and {4} takes this part back.",
                    done.size(), changes.size(), failure, command, opposite));
        }
        lines.addAll(bounded(reversal.plan().explanations()));
        return new Result(done, new Checkpoints.Outcome(whole, Phrase.join("\n", lines)));
    }

    private static Phrase summary(Cause cause, List<Change> done) {
        if (done.isEmpty()) {
            return cause == Cause.UNDO ? phrase("The undo changed no file.") : phrase("The redo changed no file.");
        }
        Phrase files =
                ChangeList.listed(done.stream().map(Change::path).sorted().toList());
        return cause == Cause.UNDO
                ? phrase("Undid the changes to {0}.", files)
                : phrase("Redid the changes to {0}.", files);
    }

    private Plan plan(Reversal.Request request, Set<String> spared, Cancellation cancellation) throws IOException {
        Plan plan = new Plan();
        OptionalLong firstCommand = request.steps().stream()
                .filter(step -> !step.details().exact() && step.details().started() > 0)
                .mapToLong(step -> step.details().started())
                .min();
        OtherWicks others = new OtherWicks(
                firstCommand.isPresent() ? log.changesOfOthersSince(firstCommand.getAsLong()) : List.of());
        request.part().ifPresent(part -> part.holdTheRest(request.steps(), plan));
        planner.reverse(
                request.steps().stream()
                        .map(step -> others.without(step, plan, spared))
                        .toList(),
                plan,
                cancellation);
        request.part().ifPresent(part -> part.narrow(plan, store));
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

    private static List<Phrase> warnings(Reversal.Request request, Plan plan, Set<String> spared) {
        Set<Phrase> warnings = new LinkedHashSet<>();
        Set<Phrase> skipped = new LinkedHashSet<>();
        Set<String> doubtful = new TreeSet<>();
        for (Step step : request.steps()) {
            warnings.addAll(step.details().warnings());
            skipped.addAll(step.skipped());
            if (request.cause() == Cause.UNDO
                    && !request.moved().isEmpty()
                    && !step.details().exact()
                    && !request.isReviewed()) {
                step.changes().stream()
                        .map(Change::path)
                        .filter(path -> plan.changeTo(path).isPresent())
                        .forEach(doubtful::add);
            }
        }
        List<Phrase> lines = new ArrayList<>(bounded(List.copyOf(warnings)));
        lines.addAll(bounded(plan.explanations()));
        if (!spared.isEmpty()) {
            lines.add(phrase("What another wick wrote meanwhile stays: {0}", ChangeList.listed(spared)));
        }
        if (!skipped.isEmpty()) {
            lines.add(phrase("Skipped: {0}", ChangeList.listed(skipped)));
        }
        if (!doubtful.isEmpty()) {
            lines.add(phrase(
                    "Changed while a command ran, so anything that you saved then is in here too: {0}",
                    ChangeList.listed(doubtful)));
        }
        return lines;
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
