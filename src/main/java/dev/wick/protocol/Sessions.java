package dev.wick.protocol;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.ExplainedException;
import dev.wick.base.Phrase;
import dev.wick.base.Scope;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Lets a front end move between sessions. Unless a method says otherwise, it is about those of one workspace. */
public interface Sessions {
    /**
     * One line of a list of sessions.
     *
     * @param title the user's, or the start of the first message
     * @param modified in epoch milliseconds
     * @param live whether a process has it open
     * @param unseen whether it ended after its user had gone away
     * @param check of its latest changes, if its log ends with one
     */
    record Summary(
            String id,
            Phrase title,
            Path folder,
            long modified,
            Standing standing,
            boolean live,
            boolean unseen,
            Optional<CheckResult> check,
            Optional<TaskState> task) {
        /** One that no process has open, and of whose work nothing is known. */
        public static Summary stored(String id, Phrase title, Path folder, long modified, Standing standing) {
            return new Summary(id, title, folder, modified, standing, false, false, Optional.empty(), Optional.empty());
        }

        public Summary with(Standing now, boolean isLive, boolean isUnseen) {
            return new Summary(id, title, folder, modified, now, isLive, isUnseen, check, task);
        }

        public Summary in(Path project, Optional<TaskState> itsTask) {
            return new Summary(id, title, project, modified, standing, live, unseen, check, itsTask);
        }

        /** The size of an idle task's change, or what has become of it. Any other session has its standing. */
        public Phrase state() {
            return task.filter(any -> standing == Standing.DONE)
                    .map(TaskState::size)
                    .orElse(standing.label());
        }

        /** Empty while it works. A turn that did not reach its end has no tick, whatever has passed in it. */
        public Optional<CheckResult.Finding> verdict() {
            if (standing == Standing.WORKING || standing == Standing.WAITING) {
                return Optional.empty();
            }
            return check.map(result -> standing != Standing.DONE && result.holds()
                    ? new CheckResult.Finding(Event.Noticed.Level.WARNING, phrase("not finished"))
                    : result.inBrief());
        }

        public String project() {
            return String.valueOf(folder.getNameCount() == 0 ? folder : folder.getFileName());
        }
    }

    /** {@code size} is that of the task's change, or a word if its tree has gone. */
    record TaskState(String name, Path tree, Phrase size) {}

    /** What a session is doing, or how its last turn ended. */
    enum Standing {
        WAITING,
        WORKING,
        /** Its process does not answer, as after Ctrl+Z. */
        SUSPENDED,
        DONE,
        FAILED,
        INTERRUPTED;

        public Phrase label() {
            return switch (this) {
                case WAITING -> phrase("waiting");
                case WORKING -> phrase("working");
                case SUSPENDED -> phrase("suspended");
                case DONE -> phrase("done");
                case FAILED -> phrase("failed");
                case INTERRUPTED -> phrase("interrupted");
            };
        }

        /** As the list of one folder's sessions has it. */
        public Phrase whileLive() {
            return switch (this) {
                case WAITING, WORKING -> phrase("live, {0}", label());
                case SUSPENDED -> label();
                case DONE, FAILED, INTERRUPTED -> phrase("live");
            };
        }
    }

    /** A session that cannot be opened. The message names the cause and the remedy. */
    final class Unavailable extends ExplainedException {
        private static final long serialVersionUID = 1L;

        public Unavailable(Phrase message) {
            super(message);
        }

        public Unavailable(Phrase message, Throwable cause) {
            super(message);
            initCause(cause);
        }
    }

    /** What outlasts /new. Yes-to-all does not. */
    record Kept(Event.ModelSelected model, Mode mode, boolean planning) {
        public static Kept of(SessionState state) {
            return new Kept(state.model(), state.mode().mode(), state.mode().planning());
        }
    }

    /** Newest first. */
    List<Summary> list();

    /** The recent sessions of every folder: those that wait first, then those that ended unseen, then the newest. */
    List<Summary> everywhere();

    /** The folder of the one session whose id starts so, wherever it is. */
    Optional<Path> folderOf(String id);

    /** The sessions of another folder, on the same terms. */
    Sessions in(Path folder) throws Unavailable;

    /** Gives {@code listener} the ids of all sessions that wait for an answer whenever that changes, until {@code scope} closes. */
    default void watchWaiting(Scope scope, Consumer<Set<String>> listener) {}

    Port create() throws Unavailable;

    /** A new session that goes on with the model, effort and mode of another. */
    Port create(Kept kept) throws Unavailable;

    /** Like that, in a new tree that is named after {@code text}. */
    Port createTask(Kept kept, String text) throws Unavailable;

    /** A resumed session keeps its server and its sandbox, unless the user gave the flags for this very session, which {@code overrides} says. */
    Port resume(String id, boolean overrides) throws Unavailable;

    /** Opens a copy, and leaves the original as it is. */
    Port fork(String id) throws Unavailable;
}
