package dev.wick.agent.command;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.call.Approvals;
import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.IoErrors;
import dev.wick.base.Phrase;
import dev.wick.os.SecretFiles;
import dev.wick.policy.rule.Places;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.TurnEnded.Outcome;
import dev.wick.protocol.Question;
import dev.wick.protocol.RejectedChange;
import dev.wick.session.EventBus;
import dev.wick.undo.Reversals;
import dev.wick.undo.revert.Reversal;
import dev.wick.undo.store.Stopped;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** /undo, /redo, /rewind and the end of /review. A change to files is always shown and asked about first, in any mode. */
record Rewinder(EventBus bus, Reversals reversals, Approvals approvals) {
    private static final Phrase UNCHANGED = phrase("Nothing was changed.");
    private static final int DIFF_BYTES_FOR_MODEL = 6000;

    private interface Work {
        Event.TurnEnded run() throws IOException;
    }

    Event.TurnEnded undo(Cancellation cancellation) {
        return attempt(() -> {
            Optional<Reversal> latest = reversals.undo(cancellation);
            Phrase notCovered = latest.isEmpty() ? reversals.notCovered(cancellation) : Phrase.NONE;
            return offer(
                    latest,
                    Phrase.sentences(phrase("The agent has changed no file that could be undone."), notCovered),
                    cancellation);
        });
    }

    Event.TurnEnded undoPath(String path, Cancellation cancellation) {
        Phrase ifNone =
                phrase("The agent has made no change to {0} that could be undone. /diff lists its changes.", path);
        return attempt(() -> offer(reversals.undoPath(path, cancellation), ifNone, cancellation));
    }

    Event.TurnEnded review(Command.Review review, Cancellation cancellation) {
        Event.TurnEnded ending = attempt(() -> finishReview(review, cancellation));
        if (!review.comments().isEmpty()) {
            bus.publish(new Event.QueueChanged(List.of(), List.of(review.comments())));
        }
        return ending;
    }

    private Event.TurnEnded finishReview(Command.Review review, Cancellation cancellation) throws IOException {
        List<String> unfinished = new ArrayList<>(review.unfinished());
        if (!review.rejected().isEmpty()) {
            Reversal reversal =
                    reversals.undoRejected(review.rejected(), cancellation).orElseThrow();
            if (accepted(reversal, cancellation).isEmpty()) {
                return ended(UNCHANGED);
            }
            Reversal.Outcome outcome = apply(reversal, cancellation);
            Set<String> done = new HashSet<>(outcome.whole() ? reversal.paths() : List.of());
            review.rejected().stream()
                    .map(RejectedChange::path)
                    .filter(path -> !done.contains(path))
                    .forEach(unfinished::add);
        }
        bus.publish(new Event.Reviewed(review.upTo(), unfinished));
        if (!unfinished.isEmpty()) {
            return ended(Phrase.count(
                    unfinished.size(), "/review goes on with {0} file.", "/review goes on with {0} files."));
        }
        return ended(review.rejected().isEmpty() ? phrase("All changes are kept.") : Phrase.NONE);
    }

    Event.TurnEnded redo(Cancellation cancellation) {
        return attempt(() -> offer(reversals.redo(cancellation), phrase("Nothing has been undone."), cancellation));
    }

    Event.TurnEnded rewind(Command.Rewind rewind, Cancellation cancellation) {
        return attempt(() -> goBack(rewind, cancellation));
    }

    private Event.TurnEnded goBack(Command.Rewind rewind, Cancellation cancellation) throws IOException {
        Optional<Event.UserSaid> message = bus.event(rewind.seq(), Event.UserSaid.class);
        Optional<Reversal> files = rewind.files() ? reversals.undoSince(rewind.seq(), cancellation) : Optional.empty();
        if (!rewind.conversation() || message.isEmpty()) {
            return offer(files, phrase("The agent has changed no file since then."), cancellation);
        }
        Phrase summary = phrase("The files are as they were.");
        if (files.isPresent()) {
            Optional<Reversal> accepted = accepted(files.get(), cancellation);
            if (accepted.isEmpty()) {
                return ended(UNCHANGED);
            }
            Reversal.Outcome outcome = reversals.apply(accepted.get(), Entry.MAIN_AGENT, cancellation);
            if (!outcome.whole()) {
                tell(outcome, "");
                return new Event.TurnEnded(Outcome.FAILED, phrase("The conversation was not rewound."));
            }
            summary = outcome.summary();
        }
        bus.publish(new Event.Rewound(rewind.seq()));
        bus.publish(new Event.QueueChanged(List.of(), List.of(message.get().text())));
        return ended(phrase("Rewound, with your message back in the draft. {0}", summary));
    }

    private Event.TurnEnded offer(Optional<Reversal> reversal, Phrase ifNone, Cancellation cancellation)
            throws IOException {
        if (reversal.isEmpty()) {
            return ended(ifNone);
        }
        Optional<Reversal> accepted = accepted(reversal.get(), cancellation);
        if (accepted.isEmpty()) {
            return ended(UNCHANGED);
        }
        apply(accepted.get(), cancellation);
        return ended(Phrase.NONE);
    }

    private Reversal.Outcome apply(Reversal reversal, Cancellation cancellation) throws IOException {
        Reversal.Outcome outcome = reversals.apply(reversal, Entry.MAIN_AGENT, cancellation);
        String diff =
                "\nThe user rejected only a part of your changes, and the rest stays. This diff took that part back:\n"
                        + HeadAndTail.cut(reversal.preview().text(), DIFF_BYTES_FOR_MODEL);
        boolean holdsSecrets = reversal.paths().stream().map(Places::nameOf).anyMatch(SecretFiles::isNamedAsOne);
        tell(outcome, reversal.isPartial() && outcome.whole() && !holdsSecrets ? diff : "");
        return outcome;
    }

    private void tell(Reversal.Outcome outcome, String details) {
        bus.publish(new Event.ContextAdded(
                Event.ContextAdded.Source.UNDO,
                outcome.summary(),
                "The user changed the workspace. " + outcome.summary().english() + details));
    }

    /** A no ends the questions, and what had a yes before it is done. After an abort nothing is. */
    private Optional<Reversal> accepted(Reversal offered, Cancellation cancellation) {
        Optional<Reversal> accepted = Optional.empty();
        for (Reversal.Stage stage : offered.stages()) {
            Question question = Question.of(Question.Kind.CONFIRMATION, stage.title(), Phrase.NONE, stage.preview());
            Answer.Choice choice = approvals.ask(question, cancellation).choice();
            if (choice != Answer.Choice.YES) {
                return choice == Answer.Choice.NO ? accepted : Optional.empty();
            }
            accepted = Optional.of(stage.reversal());
        }
        return accepted;
    }

    private static Event.TurnEnded attempt(Work work) {
        try {
            return work.run();
        } catch (Stopped e) {
            return new Event.TurnEnded(Outcome.INTERRUPTED, UNCHANGED);
        } catch (IOException e) {
            return new Event.TurnEnded(Outcome.FAILED, phrase("Nothing was changed: {0}.", IoErrors.describe(e)));
        }
    }

    private static Event.TurnEnded ended(Phrase message) {
        return new Event.TurnEnded(Outcome.DONE, message);
    }
}
