package dev.wick.agent.call;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.hook.HookAnswer;
import dev.wick.agent.hook.Hooks;
import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.policy.Policy;
import dev.wick.policy.Verdict;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Event.ToolFinished.Status;
import dev.wick.protocol.Part;
import dev.wick.protocol.Preview;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.PreparedCall;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Decides whether one call may run: it puts the call to the rules, the hooks and the user, in that order. The user can
 * change the mode at any moment, so a verdict counts only for as long as the policy that gave it is in force.
 */
final class CallPermission {
    private static final int MAX_NOTE_BYTES = 2000;
    private final CallReader reader;
    private final Permissions permissions;
    private final RoleLimits limits;
    /** The hooks that have changed the call. Each may do so once. */
    private final List<Json> rewriters = new ArrayList<>();

    private PreparedCall call;
    private HookAnswer hooksSaid = HookAnswer.NONE;
    private Optional<Output> blocked = Optional.empty();
    private Policy judgedUnder;
    private Verdict verdict;
    private boolean hooksHaveRun;
    private boolean userHasApproved;

    CallPermission(Part.Call asked, CallReader reader, Permissions permissions, RoleLimits limits)
            throws ToolException, IOException {
        this.reader = reader;
        this.call = reader.prepare(asked);
        this.permissions = permissions;
        this.limits = limits;
        this.judgedUnder = permissions.policy();
        this.verdict = judge();
    }

    /** A hook may replace it, up to the end of {@link #refusal}. */
    PreparedCall call() {
        return call;
    }

    HookAnswer hooksSaid() {
        return hooksSaid;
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

    void approveInAdvance() {
        userHasApproved = true;
    }

    /** For the audit. */
    Phrase approvedBy() {
        return !userHasApproved && verdict instanceof Verdict.Allow allow ? allow.by() : phrase("you");
    }

    /** Runs the hooks before the call is announced, so that what is shown is what they have made of it. */
    void settleCall(Hooks hooks, Approvals approvals, Cancellation cancellation) {
        while (!hooksHaveRun && blocked.isEmpty() && !(verdict instanceof Verdict.Deny)) {
            blocked = runHooks(hooks, approvals, cancellation);
        }
    }

    /** The call will not run, and gets this result. */
    void block(Output result) {
        blocked = Optional.of(result);
    }

    /** Empty if nothing stops the call now. Calling it again runs no hook and asks no question a second time. */
    Optional<Output> refusal(Toolbox toolbox, CallDialogs user, Cancellation cancellation) {
        while (blocked.isEmpty()) {
            if (isOutOfDate()) {
                judgedUnder = permissions.policy();
                verdict = judge();
            }
            Optional<Output> refusal;
            if (verdict instanceof Verdict.Deny deny) {
                return refused("This call did not run. " + deny.reason(), phrase("denied"));
            } else if (!hooksHaveRun) {
                refusal = runHooks(toolbox.hooks(), user.approvals(), cancellation);
            } else if (verdict instanceof Verdict.Ask ask && !userHasApproved && !cancellation.isCancelled()) {
                Phrase caution = Phrase.clauses(
                        List.of(ask.caution(), StagedFiles.of(call.targetsOf(Effect.Kind.RUN), toolbox.shell())));
                refusal = ask(
                        new Verdict.Ask(caution, ask.allowedBy(), ask.rules(), ask.readOnly(), ask.dangerous()), user);
            } else {
                return Optional.empty();
            }
            if (refusal.isPresent()) {
                return refusal;
            }
        }
        return blocked;
    }

    private Verdict judge() {
        Verdict given = limits.judge(call, permissions);
        if (hooksSaid.question().isEmpty() || given instanceof Verdict.Deny) {
            return given;
        }
        Phrase caution = phrase("a hook asks: {0}", hooksSaid.question().get());
        if (given instanceof Verdict.Ask ask && !ask.caution().isEmpty()) {
            return new Verdict.Ask(
                    Phrase.clauses(List.of(ask.caution(), caution)),
                    Phrase.NONE,
                    List.of(),
                    ask.readOnly(),
                    ask.dangerous());
        }
        return new Verdict.Ask(caution, Phrase.NONE, List.of(), given.readOnly(), false);
    }

    /** A call that a hook has changed starts again: it is prepared and judged, and the other hooks see it. */
    private Optional<Output> runHooks(Hooks hooks, Approvals approvals, Cancellation cancellation) {
        Hooks.BeforeTool outcome = hooks.beforeTool(call, rewriters, cancellation);
        hooksSaid = hooksSaid.and(outcome.answer());
        hooksHaveRun = outcome.rewrite().isEmpty();
        hooks.stopIfTold(hooksSaid, cancellation);
        if (hooksSaid.refusal().isPresent()) {
            return refused(
                    "This call did not run. The user's hook says: "
                            + hooksSaid.refusal().get().english(),
                    phrase("blocked"));
        }
        if (outcome.rewrite().isPresent()) {
            rewriters.add(outcome.rewrite().get().hook());
            userHasApproved = false;
            approvals.tell(phrase(
                    "A hook changed this call of the model's: {0} {1}",
                    call.name(), HeadAndTail.cut(call.prepared().subject(), MAX_NOTE_BYTES)));
            try {
                call = reader.prepare(outcome.rewrite().get().call());
            } catch (ToolException | IOException | RuntimeException e) {
                return refused(
                        "The user's hook changed this call, and then it could not run. "
                                + ToolRunner.failure(e).text(),
                        phrase("blocked"));
            }
            String arguments = HeadAndTail.cut(call.arguments().toString(), MAX_NOTE_BYTES);
            call = call.noting("The user's hook changed this call to " + call.name() + " " + arguments);
        }
        if (!hooksHaveRun || hooksSaid.question().isPresent()) {
            verdict = judge();
        }
        return Optional.empty();
    }

    private Optional<Output> ask(Verdict.Ask ask, CallDialogs user) {
        Prepared prepared = call.prepared();
        String title =
                prepared.preview() instanceof Preview.Diff ? call.name() + " " + prepared.subject() : call.name();
        Answer answer =
                user.about(call.name()).approve(Phrase.plain(title), ask, prepared.preview(), prepared.effects());
        String advice = answer.reason().isBlank()
                ? "Do not retry it: go on without it, or ask the user what they want."
                : "Reason: " + answer.reason();
        return switch (answer.choice()) {
            case YES, ALL, ALWAYS, WITH_EDITS -> {
                userHasApproved = true;
                yield Optional.empty();
            }
            case NO -> refused("This call was refused and did not run. " + advice, phrase("refused"));
            case ABORT -> refused("The user stopped the turn here, so this call did not run.", phrase("aborted"));
        };
    }

    private static Optional<Output> refused(String text, Phrase brief) {
        return Optional.of(new Output(Status.REFUSED, text, List.of(), brief));
    }
}
