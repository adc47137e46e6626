package dev.wick.agent;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.TurnEnded.Outcome;
import dev.wick.protocol.Question;
import dev.wick.session.EventBus;
import dev.wick.undo.Checkpoints;
import dev.wick.undo.Reversal;
import dev.wick.undo.Stopped;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** /undo, /redo and /rewind. A change to files is always shown and asked about first, in any mode. */
record Rewinder(EventBus bus, Checkpoints checkpoints, Approvals approvals) {
    private static final String UNCHANGED = "Nothing was changed.";

    private interface Work {
        Event.TurnEnded run() throws IOException;
    }

    Event.TurnEnded undo(Cancellation cancellation) {
        String ifNone = "The agent has changed no file that could be undone. " + Checkpoints.NOT_COVERED;
        return attempt(() -> offer(checkpoints.undo(cancellation), ifNone, cancellation));
    }

    Event.TurnEnded redo(Cancellation cancellation) {
        return attempt(() -> offer(checkpoints.redo(cancellation), "Nothing has been undone.", cancellation));
    }

    Event.TurnEnded rewind(Command.Rewind rewind, Cancellation cancellation) {
        return attempt(() -> goBack(rewind, cancellation));
    }

    private Event.TurnEnded goBack(Command.Rewind rewind, Cancellation cancellation) throws IOException {
        Optional<Event.UserSaid> message = bus.event(rewind.seq(), Event.UserSaid.class);
        Optional<Reversal> files =
                rewind.files() ? checkpoints.undoSince(rewind.seq(), cancellation) : Optional.empty();
        if (!rewind.conversation() || message.isEmpty()) {
            return offer(files, "The agent has changed no file since then.", cancellation);
        }
        String account = "The files are as they were.";
        if (files.isPresent()) {
            if (!isAccepted(files.get(), cancellation)) {
                return ended(UNCHANGED);
            }
            Checkpoints.Outcome outcome = checkpoints.apply(files.get(), Entry.MAIN_AGENT, cancellation);
            if (!outcome.whole()) {
                tell(outcome);
                return new Event.TurnEnded(Outcome.FAILED, "The conversation was not rewound.");
            }
            account = outcome.account();
        }
        bus.publish(new Event.Rewound(rewind.seq()));
        bus.publish(new Event.QueueChanged(List.of(), List.of(message.get().text())));
        return ended("Rewound, with your message back in the draft. " + account);
    }

    private Event.TurnEnded offer(Optional<Reversal> reversal, String ifNone, Cancellation cancellation)
            throws IOException {
        if (reversal.isEmpty()) {
            return ended(ifNone);
        }
        if (!isAccepted(reversal.get(), cancellation)) {
            return ended(UNCHANGED);
        }
        tell(checkpoints.apply(reversal.get(), Entry.MAIN_AGENT, cancellation));
        return ended("");
    }

    private void tell(Checkpoints.Outcome outcome) {
        bus.publish(new Event.ContextAdded(
                Event.ContextAdded.Source.UNDO,
                outcome.account(),
                "The user changed the workspace. " + outcome.account()));
    }

    private boolean isAccepted(Reversal reversal, Cancellation cancellation) {
        Question question = Question.of(Question.Kind.CONFIRMATION, reversal.title(), "", reversal.preview());
        return approvals.ask(question, cancellation).choice() == Answer.Choice.YES;
    }

    private static Event.TurnEnded attempt(Work work) {
        try {
            return work.run();
        } catch (Stopped e) {
            return new Event.TurnEnded(Outcome.INTERRUPTED, UNCHANGED);
        } catch (IOException e) {
            return new Event.TurnEnded(Outcome.FAILED, "Nothing was changed: " + IoErrors.describe(e) + ".");
        }
    }

    private static Event.TurnEnded ended(String message) {
        return new Event.TurnEnded(Outcome.DONE, message);
    }
}
