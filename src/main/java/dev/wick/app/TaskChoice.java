package dev.wick.app;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.Scope;
import dev.wick.os.Environment;
import dev.wick.protocol.Event;
import dev.wick.protocol.Sessions.Unavailable;
import dev.wick.session.Session;
import dev.wick.worktree.Repository;
import dev.wick.worktree.Task;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Decides in which task's tree a session of one project works, if in any, and opens that tree. */
record TaskChoice(Path project, Environment environment) {
    /** The task that -w names. It need not exist yet. */
    Task named(String name) throws Unavailable {
        try {
            return Repository.of(project, environment).task(name);
        } catch (IOException e) {
            throw new Unavailable(IoErrors.describe(e), e);
        }
    }

    Task newFor(String text) throws Unavailable {
        try {
            return Repository.of(project, environment).newTask(text);
        } catch (IOException e) {
            throw new Unavailable(IoErrors.describe(e), e);
        }
    }

    /** A stored session keeps its task. When {@code scope} closes, a tree with no change goes away. */
    Optional<Task> forSession(Session session, Optional<Task> given, Scope scope) throws Unavailable {
        Optional<Event.TaskSet> stored = session.conversation().task();
        if (stored.isEmpty() && given.isEmpty()) {
            return given;
        }
        Task task = given.isPresent() ? given.get() : named(stored.orElseThrow().name());
        try {
            // The landing of a resumed task can still be taken back. Its next turn makes a new tree.
            if (stored.isEmpty() || !task.record().isLanded()) {
                task.open(new Cancellation());
            }
        } catch (IOException e) {
            throw new Unavailable(IoErrors.describe(e), e);
        }
        scope.onClose(() -> dropIfUnchanged(task));
        Event.TaskSet set = new Event.TaskSet(
                task.name(), task.tree().toString(), task.folder().toString());
        if (!stored.equals(Optional.of(set))) {
            session.bus().publish(set);
        }
        return Optional.of(task);
    }

    private static void dropIfUnchanged(Task task) {
        try {
            task.dropIfUnchanged();
        } catch (IOException mayHoldWork) {
            // It stays, and wick doctor lists it.
        }
    }
}
