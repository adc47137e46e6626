package dev.wick.undo;

import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import java.util.List;

/** A worked-out undo or redo, ready to be shown and then applied. */
public final class Reversal {
    /** What is to be reversed. {@code moved} are the numbers of the steps that will then be undone, or in force again. */
    record Request(String title, Event.FilesChanged.Cause cause, List<Step> steps, List<Long> moved) {}

    private final Request request;
    private final Plan plan;
    private final Preview preview;

    Reversal(Request request, Plan plan, Preview preview) {
        this.request = request;
        this.plan = plan;
        this.preview = preview;
    }

    public String title() {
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

    Request request() {
        return request;
    }

    Plan plan() {
        return plan;
    }
}
