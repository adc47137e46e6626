package dev.wick.agent.call;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.policy.Verdict;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.session.EventBus;
import dev.wick.tool.Prepared;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The user, as one running call can reach them. {@code screen} is empty in a headless run. */
record CallDialogs(
        Question.Call call,
        String tool,
        Approvals approvals,
        Permissions permissions,
        Optional<EventBus> screen,
        Cancellation cancellation)
        implements Prepared.Person {
    /** For the same call, after a hook has given it to another tool. */
    CallDialogs about(String otherTool) {
        return new CallDialogs(call, otherTool, approvals, permissions, screen, cancellation);
    }

    /** If the user has edited the offered rules and they do not fit, nothing is saved and the question is asked again. */
    Answer approve(Phrase title, Verdict.Ask verdict, Preview preview, List<Effect> effects) {
        Phrase caution = verdict.caution();
        while (true) {
            Answer answer = askToApprove(title, caution, verdict, preview, effects);
            if (answer.choice() != Answer.Choice.ALWAYS || verdict.rules().isEmpty()) {
                return answer;
            }
            List<String> edited = answer.reason()
                    .lines()
                    .map(String::strip)
                    .filter(rule -> !rule.isEmpty())
                    .toList();
            Optional<Phrase> fault = edited.isEmpty() ? Optional.empty() : permissions.faultOf(edited, tool, effects);
            if (fault.isEmpty()) {
                approvals.remember(edited.isEmpty() ? verdict.rules() : edited);
                return answer;
            }
            caution = Phrase.clauses(List.of(phrase("Nothing was saved or run: {0}", fault.get()), verdict.caution()));
        }
    }

    /** If yes-to-all is switched on while it waits its turn, it is approved with the rest unless it is dangerous. */
    private Answer askToApprove(
            Phrase title, Phrase caution, Verdict.Ask verdict, Preview preview, List<Effect> effects) {
        return approvals.ask(
                new Question(
                        "",
                        Question.Kind.APPROVAL,
                        signed(title),
                        caution,
                        verdict.allowedBy(),
                        preview,
                        verdict.rules(),
                        verdict.dangerous(),
                        call),
                cancellation,
                () -> permissions.judge(tool, effects) instanceof Verdict.Allow);
    }

    @Override
    public Optional<String> ask(Phrase question, List<String> options) {
        Answer answer = approvals.ask(
                new Question(
                        "",
                        Question.Kind.OPEN,
                        signed(phrase("question")),
                        Phrase.NONE,
                        Phrase.NONE,
                        new Preview.Text(question),
                        options,
                        false,
                        call),
                cancellation);
        String words = answer.reason().strip();
        return answer.choice() == Answer.Choice.YES && !words.isEmpty() ? Optional.of(words) : Optional.empty();
    }

    @Override
    public boolean approves(Effect effect, Preview preview) {
        Verdict verdict = permissions.judge(tool, List.of(effect));
        if (!(verdict instanceof Verdict.Ask ask)) {
            return verdict instanceof Verdict.Allow;
        }
        Answer.Choice choice =
                approve(Phrase.plain(tool), ask, preview, List.of(effect)).choice();
        return choice != Answer.Choice.NO && choice != Answer.Choice.ABORT;
    }

    @Override
    public boolean forbids(Effect effect) {
        return permissions.judge(tool, List.of(effect)) instanceof Verdict.Deny;
    }

    @Override
    public Predicate<Path> withheld() {
        return permissions.withheld();
    }

    /** The user's own command belongs to no call, and runs as it was typed. */
    @Override
    public Optional<Set<String>> secretsPassedBy(String line) {
        return call.id().isEmpty() ? Optional.empty() : permissions.secretsPassedBy(line, cancellation);
    }

    @Override
    public boolean relay(Event.Relayed request) {
        screen.ifPresent(bus -> bus.publish(request));
        return screen.isPresent();
    }

    private Phrase signed(Phrase title) {
        return call.agent().equals(Entry.MAIN_AGENT) ? title : phrase("{0}: {1}", call.agent(), title);
    }
}
