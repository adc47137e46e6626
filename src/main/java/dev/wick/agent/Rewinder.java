package dev.wick.agent;

import dev.wick.protocol.Answer;
import dev.wick.protocol.Cancellation;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.TurnEnded.Outcome;
import dev.wick.protocol.Question;
import dev.wick.session.EventBus;
import dev.wick.undo.Checkpoints;
import dev.wick.undo.Reversal;
import java.util.List;
import java.util.Optional;

/** /undo, /redo and /rewind. A change to files is always shown and asked about first, in any mode. */
record Rewinder(EventBus bus, Checkpoints checkpoints, Approvals approvals) {
    Event.TurnEnded undo(Cancellation cancellation) {
        return offer(
                checkpoints.undo(false),
                "The agent has changed no file that could be undone. " + Checkpoints.NOT_COVERED,
                cancellation);
    }

    Event.TurnEnded redo(Cancellation cancellation) {
        return offer(checkpoints.redo(), "Nothing has been undone.", cancellation);
    }

    Event.TurnEnded rewind(Command.Rewind rewind, Cancellation cancellation) {
        Optional<Event.UserSaid> message = bus.event(rewind.seq(), Event.UserSaid.class);
        Optional<Reversal> files = rewind.files() ? checkpoints.undoSince(rewind.seq()) : Optional.empty();
        if (!rewind.conversation() || message.isEmpty()) {
            return offer(files, "The agent has changed no file since then.", cancellation);
        }
        if (files.isPresent() && !isAccepted(files.get(), cancellation)) {
            return ended("Nothing was changed.");
        }
        String account = files.map(checkpoints::apply).orElse("The files are as they were.");
        bus.publish(new Event.Rewound(rewind.seq()));
        bus.publish(new Event.QueueChanged(List.of(), List.of(message.get().text())));
        return ended("Rewound, with your message back in the draft. " + account);
    }

    private Event.TurnEnded offer(Optional<Reversal> reversal, String ifNone, Cancellation cancellation) {
        if (reversal.isEmpty() || !isAccepted(reversal.get(), cancellation)) {
            return ended(reversal.isEmpty() ? ifNone : "Nothing was changed.");
        }
        String account = checkpoints.apply(reversal.get());
        bus.publish(new Event.ContextAdded(
                Event.ContextAdded.Source.UNDO, account, "The user changed the workspace. " + account));
        return ended("");
    }

    private boolean isAccepted(Reversal reversal, Cancellation cancellation) {
        return approvals
                        .ask(
                                Question.of(Question.Kind.CONFIRMATION, reversal.title(), "", reversal.preview()),
                                cancellation)
                        .choice()
                == Answer.Choice.YES;
    }

    private static Event.TurnEnded ended(String message) {
        return new Event.TurnEnded(Outcome.DONE, message);
    }
}
