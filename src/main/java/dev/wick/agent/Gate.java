package dev.wick.agent;

import dev.wick.base.Cancellation;
import dev.wick.policy.Policy;
import dev.wick.policy.Verdict;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Event.ToolFinished.Status;
import dev.wick.protocol.Preview;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import java.util.List;
import java.util.Optional;

/**
 * Decides whether one call may run: it puts the call to the rules, the hooks and the user, in that order. The user can
 * change the mode at any moment, so a verdict counts only for as long as the policy that gave it is in force.
 */
final class Gate {
    private final PreparedCall call;
    private final Permissions permissions;
    private final boolean roleIsReadOnly;
    private Policy judgedUnder;
    private Verdict verdict;
    private boolean hooksHaveRun;
    private boolean userHasApproved;

    Gate(PreparedCall call, Permissions permissions, boolean roleIsReadOnly) {
        this.call = call;
        this.permissions = permissions;
        this.roleIsReadOnly = roleIsReadOnly;
        this.judgedUnder = permissions.policy();
        this.verdict = judge();
    }

    PreparedCall call() {
        return call;
    }

    boolean isReadOnly() {
        return verdict.readOnly();
    }

    boolean mayRunWithOthers() {
        boolean freeRead = verdict instanceof Verdict.Allow && verdict.readOnly();
        return (freeRead && !call.prepared().effects().isEmpty()) || call.has(Effect.Kind.DELEGATE);
    }

    boolean isOutOfDate() {
        return !permissions.policy().equals(judgedUnder);
    }

    /** For the audit. */
    String approvedBy() {
        return !userHasApproved && verdict instanceof Verdict.Allow allow ? allow.by() : "you";
    }

    /** Empty if nothing stops the call now. Calling it again runs no hook and asks no question a second time. */
    Optional<Output> refusal(Hooks hooks, CallDialogs user, Cancellation cancellation) {
        while (true) {
            if (isOutOfDate()) {
                judgedUnder = permissions.policy();
                verdict = judge();
            }
            Optional<Output> refusal;
            if (verdict instanceof Verdict.Deny deny) {
                return refused("This call did not run. " + deny.reason(), "denied");
            } else if (!hooksHaveRun) {
                refusal = runHooks(hooks, cancellation);
            } else if (verdict instanceof Verdict.Ask ask && !userHasApproved && !cancellation.isCancelled()) {
                refusal = ask(ask, user);
            } else {
                return Optional.empty();
            }
            if (refusal.isPresent()) {
                return refusal;
            }
        }
    }

    private Verdict judge() {
        Verdict given = permissions.judge(call.name(), call.prepared().effects());
        if (roleIsReadOnly && !given.readOnly() && !(given instanceof Verdict.Deny)) {
            return new Verdict.Deny("Your role is read-only. Report what should change instead.");
        }
        return given;
    }

    private Optional<Output> runHooks(Hooks hooks, Cancellation cancellation) {
        hooksHaveRun = true;
        return hooks.beforeTool(call, cancellation)
                .objection()
                .flatMap(reason -> refused("This call did not run. The user's hook says: " + reason, "blocked"));
    }

    private Optional<Output> ask(Verdict.Ask ask, CallDialogs user) {
        Prepared prepared = call.prepared();
        String title =
                prepared.preview() instanceof Preview.Diff ? call.name() + " " + prepared.subject() : call.name();
        Answer answer = user.approve(title, ask, prepared.preview(), prepared.effects());
        String advice = answer.reason().isBlank()
                ? "Do not retry it: go on without it, or ask the user what they want."
                : "Reason: " + answer.reason();
        return switch (answer.choice()) {
            case YES, ALL, ALWAYS, WITH_EDITS -> {
                userHasApproved = true;
                yield Optional.empty();
            }
            case NO -> refused("This call was refused and did not run. " + advice, "refused");
            case ABORT -> refused("The user stopped the turn here, so this call did not run.", "aborted");
        };
    }

    private static Optional<Output> refused(String text, String brief) {
        return Optional.of(new Output(Status.REFUSED, text, List.of(), brief));
    }
}
