package dev.wick.front.tui.dialog;

import static dev.wick.base.Phrase.phrase;

import dev.wick.os.Environment;
import dev.wick.os.device.Multiplexer;
import dev.wick.os.device.Receipts;
import dev.wick.protocol.Command;
import dev.wick.protocol.Question;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens a dialog for a session's oldest question, and keeps a key that was meant for one question from answering the next. */
public final class Dialogs {
    private final Environment environment;
    private final Approval.Typing typing;
    private final Consumer<Command> session;
    private @Nullable ApprovalPane open;

    /** Behind tmux or mosh nothing tells whether the user has seen that, so the next dialog needs Tab. */
    private boolean lastWasAnsweredElsewhere;

    private long lastAnsweredAt = Long.MIN_VALUE / 2;

    public Dialogs(Environment environment, Approval.Typing typing, Consumer<Command> session) {
        this.environment = environment;
        this.typing = typing;
        this.session = session;
    }

    public Optional<ApprovalPane> open() {
        return Optional.ofNullable(open);
    }

    /** For when the screen moves to another session. */
    public void forget() {
        open = null;
        lastWasAnsweredElsewhere = false;
    }

    /** {@code isReviewing} says whether y and n already mean something else. */
    public void follow(List<Question> questions, boolean isReviewing, long now) {
        if (open != null
                && (questions.isEmpty()
                        || !questions.get(0).equals(open.approval().question()))) {
            lastAnsweredAt = now;
            lastWasAnsweredElsewhere = !open.approval().close();
            open = null;
        }
        if (open == null && !questions.isEmpty()) {
            open = new ApprovalPane(approvalOf(questions.get(0), isReviewing, now));
        }
        open().ifPresent(pane -> pane.setQueued(questions.size() - 1));
    }

    private Approval approvalOf(Question question, boolean isReviewing, long now) {
        Approval approval =
                new Approval(question, typing, answer -> session.accept(new Command.Respond(question.id(), answer)));
        long needsTabUntil = Multiplexer.needsTabUntil(environment, question.dangerous(), lastAnsweredAt);
        if (lastWasAnsweredElsewhere) {
            approval.withholdFocus(phrase("The last question was answered elsewhere."), Receipts.NEVER);
        } else if (isReviewing) {
            approval.withholdFocus(phrase("Until then, keys go to the review."), Receipts.NEVER);
        } else if (now < needsTabUntil) {
            approval.withholdFocus(Multiplexer.whyTabIsNeeded(), needsTabUntil);
        }
        return approval;
    }
}
