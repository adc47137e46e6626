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
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Question;
import dev.wick.protocol.SessionState;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Usage;
import dev.wick.text.Sanitizer;
import java.io.PrintStream;
import java.util.Optional;
import java.util.stream.Collectors;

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
    private final SessionState state = new SessionState();

    private final WorkSummary work = new WorkSummary();
    private String result = "";

    /** Without an {@code asker}, whatever would ask is refused. */
    public Headless(Port port, Format format, PrintStream out, Progress progress, Optional<Asker> asker) {
        this.port = port;
        this.format = format;
        this.out = out;
        this.progress = progress;
        this.asker = asker;
    }

    public Event.TurnEnded.Outcome run(Command.Say task) throws InterruptedException {
        port.send(task);
        long seq = port.resumedAt();
        boolean started = false; // until then, events close what an earlier run left open
        while (true) {
            for (Entry entry : port.feed().read(seq).entries()) {
                seq = entry.seq();
                started |= entry.event() instanceof Event.TurnStarted;
                if (format == Format.STREAM_JSON) {
                    out.println(Codec.writeInEnglish(entry));
                }
                if (started || entry.event() instanceof Event.Noticed) {
                    show(entry);
                }
                if (started && entry.event() instanceof Event.TurnEnded ended) {
                    report(ended);
                    if (out.checkError()) {
                        progress.always(tr(
                                "Cannot write to standard output. The reply is kept in session {0}.",
                                port.sessionId()));
                        return Event.TurnEnded.Outcome.FAILED;
                    }
                    return ended.outcome();
                }
            }
            port.feed().awaitEvent(seq);
        }
    }

    private void show(Entry entry) {
        Event event = entry.event();
        progress.show(entry);
        state.accept(entry);
        work.accept(entry);
        if (event instanceof Event.Replied replied) {
            if (entry.isMain()
                    && replied.stop() != Stop.INTERRUPTED
                    && !replied.message().text().isBlank()) {
                result = replied.message().text();
                if (format == Format.TEXT) {
                    out.println(Sanitizer.clean(result).stripTrailing());
                }
            }

        } else if (event instanceof Event.Asked asked) {
            port.send(new Command.Respond(
                    asked.question().id(),
                    asker.isPresent()
                            ? asker.get().ask(asked.question()).from(Answer.Source.TERMINAL)
                            : refuse(asked.question()).from(Answer.Source.WICK)));
        }
    }

    private Answer refuse(Question question) {
        if (question.kind() != Question.Kind.APPROVAL) {
            return Answer.of(Answer.Choice.NO);
        }
        Phrase remedy = question.allowedBy().isEmpty()
                ? phrase("No flag allows it ({0}).", question.caution())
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
                            work.refused(),
                            "files_changed",
                            work.filesChanged(),
                            "session_id",
                            port.sessionId(),
                            "usage",
                            Codec.write(state.usage(), Usage.class).with("cost_usd", null))
                    .withNullable("cost_usd", Json.of(state.usage().dollars())));
        }
    }
}
