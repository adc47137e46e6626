package dev.wick.undo.revert;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import dev.wick.undo.scan.Scanner;
import dev.wick.undo.store.Change;
import dev.wick.undo.store.LoggedChanges;
import dev.wick.undo.store.Timeline;
import java.util.List;
import java.util.Optional;

/** A worked-out undo or redo, ready to be shown and then applied. */
public final class Reversal {
    public static final Phrase NOT_COVERED = phrase(
            "Not covered: background processes, and what commands do to .git, ignored files and files over {0} MB.",
            Scanner.MAX_FILE_BYTES >> 20);

    /** {@code summary} says what was done, for the user and the model. */
    public record Outcome(boolean whole, Phrase summary) {}
    /** What is to be reversed. {@code moved} are the numbers of the steps that will then be undone, or in force again. */
    public record Request(
            Phrase title,
            Event.FilesChanged.Cause cause,
            List<LoggedChanges> steps,
            List<Long> moved,
            Optional<Selection> part,
            boolean onlySure) {
        public Request(Phrase title, Event.FilesChanged.Cause cause, List<LoggedChanges> steps, List<Long> moved) {
            this(title, cause, steps, moved, Optional.empty(), false);
        }

        /** The same request, without the changes that only happened while a command ran. */
        Request surePart() {
            return new Request(title, cause, steps, moved, part, true);
        }

        Request without(OtherSessions others) {
            return new Request(
                    title, cause, steps.stream().map(others::takenOutOf).toList(), moved, part, onlySure);
        }

        /** Whether it takes back calls that the user has not looked through, so that some of the changes may not be the agent's. */
        boolean mayHoldOthersWork() {
            return cause == Event.FilesChanged.Cause.UNDO
                    && !moved.isEmpty()
                    && !(part.isPresent() && part.get().isReviewed);
        }

        /** The steps stay in force, since the rest of their changes does. */
        public static Request ofPart(Phrase title, List<LoggedChanges> steps, Selection part) {
            return new Request(title, Event.FilesChanged.Cause.UNDO, steps, Timeline.NO_STEP, Optional.of(part), false);
        }
    }

    /** A question for the user, and what is to be done if it is the last that gets a yes. */
    public record Stage(Phrase title, Preview preview, Reversal reversal) {}

    private final Request request;
    private List<Stage> stages;
    private final Plan plan;
    private final Preview preview;

    Reversal(Request request, Plan plan, Preview preview) {
        this.request = request;
        this.plan = plan;
        this.preview = preview;
        this.stages = List.of(new Stage(request.title(), preview, this));
    }

    /** First what is surely the agent's, and then what only changed while a command ran. If there is one kind, there is one question. */
    public List<Stage> stages() {
        return stages;
    }

    void askIn(List<Stage> others) {
        stages = others;
    }

    public Phrase title() {
        return request.title();
    }

    public Preview preview() {
        return preview;
    }

    /** The paths that it will change, relative to the workspace. */
    public List<String> paths() {
        return plan.changes().stream().map(Change::path).toList();
    }

    /** Whether all that it will touch was written by this agent's own file tools. */
    public boolean touchesOnlyWritesOf(String agent) {
        return request.steps().stream()
                .filter(step -> !step.details().exact() || !step.agent().equals(agent))
                .flatMap(step -> step.changes().stream())
                .allMatch(change -> plan.changeTo(change.path()).isEmpty());
    }

    /** Whether it takes back only some of what was done together, so that the model cannot guess what is left. */
    public boolean isPartial() {
        return request.part().isPresent();
    }

    public Request request() {
        return request;
    }

    public Plan plan() {
        return plan;
    }
}
