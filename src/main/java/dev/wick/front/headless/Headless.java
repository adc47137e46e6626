package dev.wick.front.headless;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Untranslated;
import dev.wick.os.process.Shell;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Codec;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.FileDelta;
import dev.wick.protocol.Follower;
import dev.wick.protocol.LinkedEntry;
import dev.wick.protocol.Port;
import dev.wick.protocol.Question;
import dev.wick.protocol.SessionState;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Usage;
import dev.wick.text.Sanitizer;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs one turn and prints it. */
public final class Headless {
    public enum Format {
        TEXT,
        /** Only the last reply. */
        RESULT,
        JSON,
        STREAM_JSON
    }

    /** Puts a question to a person, and waits. */
    public interface Asker {
        Answer ask(Question question);
    }

    /** What the model is told. */
    @Untranslated
    private static final String NOBODY_TO_ASK = "it needs approval, and nobody can be asked in this run. ";

    private final Port port;
    private final Format format;
    private final PrintStream out;
    private final Progress progress;
    private final Optional<Asker> asker;
    /** Of this run alone. */
    private final Follower follower;

    private final List<Json> refused = new ArrayList<>();

    /** What each changed path held at first and at last. A folder counts as no file. */
    private final Map<String, String> firstVersions = new HashMap<>();

    private final Map<String, String> lastVersions = new TreeMap<>();

    /** Until then, events close what an earlier run left open. */
    private boolean hasStarted;

    private Event.@Nullable TurnEnded ending;

    /** Without an {@code asker}, whatever would ask is refused. */
    public Headless(Port port, Format format, PrintStream out, Progress progress, Optional<Asker> asker) {
        this.port = port;
        this.format = format;
        this.out = out;
        this.progress = progress;
        this.asker = asker;
        this.follower = new Follower(port.feed(), port.resumedAt(), this::accept);
    }

    public Event.TurnEnded.Outcome run(Command.Say task) throws InterruptedException {
        port.send(task);
        for (follower.catchUp(); ending == null; follower.catchUp()) {
            port.feed().awaitEvent(follower.seq());
        }
        report(ending);
        if (out.checkError()) {
            progress.always(tr("Cannot write to standard output. The reply is kept in session {0}.", port.sessionId()));
            return Event.TurnEnded.Outcome.FAILED;
        }
        return ending.outcome();
    }

    private void accept(LinkedEntry linked) {
        hasStarted |= linked.event() instanceof Event.TurnStarted;
        if (ending != null) {
            return;
        }
        if (format == Format.STREAM_JSON) {
            out.println(Codec.writeInEnglish(linked.entry()));
        }
        if (hasStarted || linked.event() instanceof Event.Noticed) {
            progress.show(linked.entry());
            react(linked);
        }
    }

    private void react(LinkedEntry linked) {
        Event event = linked.event();
        if (event instanceof Event.Replied replied && linked.isMain() && format == Format.TEXT) {
            if (replied.stop() != Stop.INTERRUPTED && !replied.message().text().isBlank()) {
                out.println(Sanitizer.clean(replied.message().text()).stripTrailing());
            }
        } else if (event instanceof Event.ToolFinished finished
                && finished.status() == Event.ToolFinished.Status.REFUSED) {
            linked.call()
                    .flatMap(call -> port.feed().event(call.seq(), Event.ToolCalled.class))
                    .ifPresent(called -> refused.add(Json.object(
                            "tool",
                            called.name(),
                            "subject",
                            called.subject(),
                            "reason",
                            finished.result().text())));
        } else if (event instanceof Event.FilesChanged changed) {
            for (FileDelta change : changed.changes()) {
                firstVersions.putIfAbsent(change.path(), change.fileBefore());
                lastVersions.put(change.path(), change.fileAfter());
            }
        } else if (event instanceof Event.TurnEnded ended) {
            // Plan mode ends a turn without running the goal's check.
            boolean isUnchecked = ended.outcome() == Event.TurnEnded.Outcome.DONE
                    && follower.state().goal().isActive();
            ending = isUnchecked ? notChecked() : ended;
        } else if (event instanceof Event.Asked asked) {
            port.send(new Command.Respond(
                    asked.question().id(),
                    asker.isPresent()
                            ? asker.get().ask(asked.question()).from(Answer.Source.TERMINAL)
                            : refuse(asked.question()).from(Answer.Source.WICK)));
        }
    }

    private Event.TurnEnded notChecked() {
        Phrase why = Phrase.sentences(
                phrase("The goal is not met."),
                phrase("Its check does not run in plan mode. Run wick again without --plan."));
        progress.always(tr(why));
        return new Event.TurnEnded(Event.TurnEnded.Outcome.LIMIT, why);
    }

    private Answer refuse(Question question) {
        if (question.kind() != Question.Kind.APPROVAL) {
            return Answer.of(Answer.Choice.NO);
        }
        Phrase remedy = question.allowedBy().isEmpty()
                ? phrase("No mode allows it ({0}).", question.caution())
                : phrase("It is allowed by {0}.", question.allowedBy());
        progress.always(tr(Phrase.sentences(
                phrase("Refused {0}: there is no terminal to ask on.", question.title()),
                remedy,
                narrowerRemedy(question))));
        return new Answer(Answer.Choice.NO, NOBODY_TO_ASK + remedy.english());
    }

    private static Phrase narrowerRemedy(Question question) {
        String flags = question.offers().stream()
                .map(rule -> "--allow " + Shell.quote(rule))
                .collect(Collectors.joining(" "));
        return flags.isEmpty() ? Phrase.NONE : phrase("To allow less, use {0}.", flags);
    }

    private void report(Event.TurnEnded ended) {
        SessionState state = follower.state();
        String result = state.lastReply();
        List<String> changed = lastVersions.keySet().stream()
                .filter(path -> !Objects.equals(firstVersions.get(path), lastVersions.get(path)))
                .toList();
        if (format == Format.RESULT && !result.isEmpty()) {
            out.println(Sanitizer.clean(result).stripTrailing());
        } else if (format == Format.JSON || format == Format.STREAM_JSON) {
            boolean done = ended.outcome() == Event.TurnEnded.Outcome.DONE;
            out.println(Json.object(
                            "type",
                            "result",
                            "outcome",
                            ended.outcome(),
                            "result",
                            result,
                            "error",
                            done ? null : ended.message(),
                            "refused",
                            refused,
                            "files_changed",
                            changed,
                            "session_id",
                            port.sessionId(),
                            "usage",
                            Codec.write(state.usage(), Usage.class).with("cost_usd", null, "cost_cny", null))
                    .withNullable("cost_usd", Json.of(state.usage().dollars()))
                    .withNullable("check", checkIn(state)));
        }
    }

    private static Json checkIn(SessionState state) {
        return state.check()
                .filter(check -> !check.command().isEmpty())
                .map(check -> Json.object(
                                "command", check.command(), "exit", check.exit(), "changed_since", check.changedSince())
                        .with("tests_edited", check.testsEdited().isEmpty() ? null : check.testsEdited())
                        .with("open_items", check.openItems().isEmpty() ? null : check.openItems()))
                .orElse(Json.ABSENT);
    }
}
