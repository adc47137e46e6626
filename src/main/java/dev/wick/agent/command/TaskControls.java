package dev.wick.agent.command;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.Loop;
import dev.wick.agent.TurnRecord;
import dev.wick.agent.call.Toolbox;
import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.base.Scope;
import dev.wick.base.Threads;
import dev.wick.base.Untranslated;
import dev.wick.protocol.Answer;
import dev.wick.protocol.CheckResult;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.TurnEnded.Outcome;
import dev.wick.protocol.Message;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.session.Session;
import dev.wick.session.StoredSessions;
import dev.wick.worktree.Landing;
import dev.wick.worktree.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A session's part in its task: it has the tree ready for each turn, and carries out /land, /drop and /rename. */
final class TaskControls {
    private static final int TITLE_CHARS = 72;

    /** Runs a command of the user's own, visibly. */
    interface UserShell {
        Event.TurnEnded run(String command, Cancellation cancellation);
    }

    private interface Work {
        Event.TurnEnded on(Task task) throws IOException;
    }

    private final Session session;
    private final Workplace place;
    private final Loop loop;
    private final Toolbox toolbox;
    private final UserShell shell;

    TaskControls(Session session, Workplace place, Loop loop, Toolbox toolbox, UserShell shell) {
        this.session = session;
        this.place = place;
        this.loop = loop;
        this.toolbox = toolbox;
        this.shell = shell;
    }

    /** Runs work in the session's folder. Meanwhile no other process lands or removes it. */
    Event.TurnEnded occupy(Cancellation cancellation, Supplier<Event.TurnEnded> work) {
        try (Scope scope = new Scope()) {
            enter(scope);
            if (place.task().isEmpty()) {
                return work.get();
            }
            prepare(place.task().get(), cancellation);
            TurnRecord record = new TurnRecord(session.bus());
            Event.TurnEnded ending = work.get();
            afterTurn(place.task().get(), record, cancellation);
            return ending;
        } catch (IOException e) {
            return failed(e, cancellation);
        }
    }

    private void enter(Scope scope) {
        try {
            place.occupancy().sessions().stream()
                    .findFirst()
                    .ifPresent(other -> session.bus()
                            .publish(Event.warning(phrase(
                                    "Session {0} is working in this folder too, so your changes may mix. /task TEXT, or wick -w NAME, gives a task its own tree.",
                                    other))));
            scope.add(place.occupancy().enter(session.id()));
        } catch (IOException e) {
            // The session's log is on the same disk, and the turn reports that.
        }
    }

    private void prepare(Task task, Cancellation cancellation) throws IOException {
        if (task.open(cancellation)) {
            tell(
                    phrase("The task has a new tree, made from the checkout as it is now."),
                    "Your worktree was made anew from the user's checkout. Files may differ from what you saw.");
        }
        if (!task.needsSetUp()) {
            return;
        }
        if (place.setUp().isEmpty()) {
            task.noteReady();
            return;
        }
        session.bus().publish(Event.info(phrase("Setting up the tree: {0}", place.setUp())));
        task.setUp(() -> {
            shell.run(place.setUp(), cancellation);
            return !cancellation.isCancelled();
        });
    }

    private void afterTurn(Task task, TurnRecord record, Cancellation cancellation) {
        try {
            task.noteWritten(record.written());
            if (session.conversation().check().filter(CheckResult::holds).isPresent()) {
                task.noteChecked();
            }
            Optional<String> first = session.conversation().firstMessage();
            if (first.isPresent()) {
                task.setTitle(titleOf(first.get()), false);
            }
            Preview.Diff diff = task.changes(cancellation);
            if (!diff.files().isEmpty()) {
                session.bus()
                        .publish(Event.info(phrase(
                                "task {0} +{1} -{2} · {3}",
                                task.name(),
                                diff.added(),
                                diff.removed(),
                                toolbox.hasScreen() ? "/land" : landLine(task))));
            }
        } catch (IOException e) {
            if (!cancellation.isCancelled()) {
                session.bus().publish(Event.warning(IoErrors.describe(e)));
            }
        }
    }

    @Untranslated
    private static String landLine(Task task) {
        return "wick land " + task.name();
    }

    /** {@code resolve} gives the model a message, as the next turn. */
    Event.TurnEnded land(boolean commits, Consumer<Command.Say> resolve, Cancellation cancellation) {
        return onTask(cancellation, task -> {
            Landing landing = Landing.plan(task, commits, cancellation);
            if (!landing.conflicts().isEmpty()) {
                return offerToResolve(landing, resolve, cancellation);
            }
            Optional<CheckResult> check = session.conversation().lastCheck();
            List<Phrase> warnings = new ArrayList<>(List.of(landing.unresolvedText()));
            boolean isEdited = landing.hasChangedSinceCheck();
            if (check.filter(CheckResult::holds).isEmpty()) {
                check.ifPresent(result -> result.findings().forEach(finding -> warnings.add(finding.text())));
            } else if (landing.hasCheckoutMoved() || isEdited) {
                String command = check.get().line();
                Phrase moved = isEdited
                        ? phrase("the task's files have changed since this passed")
                        : phrase("the checkout has changed since this passed");
                if (!command.isEmpty()
                        && agrees(
                                phrase("Check the merged result first?"),
                                moved,
                                new Preview.Command(command),
                                cancellation)) {
                    return passesAfterUpdate(landing, command, cancellation)
                            ? land(commits, resolve, cancellation)
                            : new Event.TurnEnded(
                                    Outcome.FAILED,
                                    phrase(
                                            "The merged result fails its check, so it has not landed. Tell the model to fix it."));
                }
                warnings.add(phrase("The merged result has not been checked."));
            }
            warnings.removeIf(Phrase::isEmpty);
            Preview.Diff diff = new Preview.Diff(warnings, landing.changes(cancellation), List.of());
            Phrase title = commits ? phrase("Land and commit {0}?", task.name()) : phrase("Land {0}?", task.name());
            if (!agrees(
                    title,
                    Phrase.NONE,
                    diff.files().isEmpty() ? Preview.text(phrase("No file of the checkout would change.")) : diff,
                    cancellation)) {
                return unchanged();
            }
            toolbox.processes().stopAll();
            return new Event.TurnEnded(
                    Outcome.DONE, Phrase.sentences(landing.apply(cancellation), phrase("/undo takes it back.")));
        });
    }

    private Event.TurnEnded offerToResolve(Landing landing, Consumer<Command.Say> resolve, Cancellation cancellation)
            throws IOException {
        if (!agrees(
                phrase("Let the model resolve it?"), Phrase.NONE, Preview.text(landing.conflictText()), cancellation)) {
            return unchanged();
        }
        List<String> conflicts = landing.updateTree(cancellation);
        resolve.accept(Command.Say.with(
                "", Resources.text("prompts/resolve.md").strip().replace("{files}", String.join(", ", conflicts))));
        return new Event.TurnEnded(Outcome.DONE, Phrase.NONE);
    }

    private boolean passesAfterUpdate(Landing landing, String command, Cancellation cancellation) throws IOException {
        boolean isClean = landing.updateTree(cancellation).isEmpty();
        TurnRecord record = new TurnRecord(session.bus());
        Message.ToolResult result =
                loop.tools().runCheck(command, loop.requester().roomForResults(), cancellation);
        Optional<CheckResult> checked = record.result(session.conversation().todo());
        checked.ifPresent(found -> session.bus().publish(new Event.TurnChecked(found)));
        tell(
                phrase("The checkout's changes are now in the task's tree."),
                "The latest changes of the user's checkout were merged into your worktree, and the check was run.\n$ "
                        + command + "\n" + result.text());
        boolean passes = isClean && checked.filter(CheckResult::holds).isPresent();
        if (passes) {
            landing.task().noteChecked();
        }
        return passes;
    }

    Event.TurnEnded drop(Cancellation cancellation) {
        return onTask(cancellation, task -> {
            task.requireOpen(task.record());
            Preview preview;
            try {
                Preview.Diff diff = task.changes(cancellation);
                preview = diff.files().isEmpty()
                        ? Preview.text(phrase("It has changed no file that git would store."))
                        : diff;
            } catch (IOException e) {
                preview = Preview.text(IoErrors.describe(e));
            }
            Question question = Question.of(
                    Question.Kind.CONFIRMATION,
                    phrase("Drop {0}?", task.name()),
                    phrase("this work is deleted for good"),
                    preview);
            if (!agrees(question.asDangerous(), cancellation)) {
                return unchanged();
            }
            toolbox.processes().stopAll();
            task.drop(cancellation);
            return new Event.TurnEnded(Outcome.DONE, phrase("The task {0} was dropped.", task.name()));
        });
    }

    /** Whether the last thing that happened to the task is a landing. */
    boolean isLanded() {
        try {
            return place.task().isPresent() && place.task().get().hasLandingOnTop();
        } catch (IOException unreadable) {
            return false;
        }
    }

    Event.TurnEnded takeBack(Cancellation cancellation) {
        return onTask(cancellation, task -> {
            Preview.Diff diff = new Preview.Diff(List.of(), Landing.changesOfTakingBack(task, cancellation), List.of());
            return agrees(phrase("Take back the landing of {0}?", task.name()), Phrase.NONE, diff, cancellation)
                    ? new Event.TurnEnded(Outcome.DONE, Landing.takeBack(task, cancellation))
                    : unchanged();
        });
    }

    /** It does not wait, since a landing of another task may hold the lock. */
    void rename(String text) {
        String title = titleOf(session.bus().concealed(text));
        Threads.start("rename", () -> {
            try {
                StoredSessions.setTitle(session.bus().file(), title);
                if (place.task().isPresent()) {
                    place.task().get().setTitle(title, true);
                }
                session.bus().publish(Event.info(phrase("The title is now \"{0}\".", title)));
            } catch (IOException e) {
                session.bus().publish(Event.warning(IoErrors.describe(e)));
            }
        });
    }

    private static String titleOf(String message) {
        int[] start = message.strip()
                .lines()
                .findFirst()
                .orElse("")
                .codePoints()
                .filter(c -> !Character.isISOControl(c))
                .limit(TITLE_CHARS)
                .toArray();
        return new String(start, 0, start.length);
    }

    private Event.TurnEnded onTask(Cancellation cancellation, Work work) {
        try {
            return place.task().isPresent()
                    ? work.on(place.task().get())
                    : new Event.TurnEnded(
                            Outcome.DONE,
                            phrase("This session is no task. /task TEXT starts one, and /sessions lists them."));
        } catch (IOException e) {
            return failed(e, cancellation);
        }
    }

    private boolean agrees(Phrase title, Phrase caution, Preview preview, Cancellation cancellation) {
        return agrees(Question.of(Question.Kind.CONFIRMATION, title, caution, preview), cancellation);
    }

    private boolean agrees(Question question, Cancellation cancellation) {
        return !cancellation.isCancelled()
                && loop.approvals().ask(question, cancellation).choice() == Answer.Choice.YES;
    }

    private void tell(Phrase label, @Untranslated String text) {
        session.bus().publish(new Event.ContextAdded(Event.ContextAdded.Source.UNDO, label, text));
    }

    private static Event.TurnEnded unchanged() {
        return new Event.TurnEnded(Outcome.DONE, phrase("Nothing was changed."));
    }

    private static Event.TurnEnded failed(IOException cause, Cancellation cancellation) {
        return new Event.TurnEnded(
                cancellation.isCancelled() ? Outcome.INTERRUPTED : Outcome.FAILED, IoErrors.describe(cause));
    }
}
