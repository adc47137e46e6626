package dev.wick.protocol;

import dev.wick.base.Phrase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One call, as far as the log has told of it. {@link SessionState} fills it in. It holds no long text: the preview and the
 * result stay in the log, at {@link #seq} and {@link #finishedSeq}.
 */
public final class ToolCall {
    private static final int SUBJECT_CHARS = 300;

    private final Question.Call key;
    private final long seq;
    private final long time;
    private final String name;
    private final String subject;
    private final Class<? extends Preview> previewKind;
    private final List<Answer> answers = new ArrayList<>(0);
    private Event.@Nullable ToolStarted start;
    private @Nullable Answer approval;
    private @Nullable Result result;

    public record Result(long seq, Event.ToolFinished.Status status, Phrase brief, long millis) {}

    ToolCall(Entry entry, Event.ToolCalled called) {
        key = new Question.Call(entry.agent(), called.callId());
        seq = entry.seq();
        time = entry.time();
        name = called.name();
        subject = startOf(called.subject());
        previewKind = called.preview().getClass();
    }

    /** As much as a call keeps of its subject. */
    public static String startOf(String text) {
        return text.length() > SUBJECT_CHARS ? text.substring(0, SUBJECT_CHARS) + "…" : text;
    }

    /** {@code question} is the one that the entry asks or answers. */
    void accept(Entry entry, @Nullable Question question) {
        if (entry.event() instanceof Event.ToolStarted started) {
            start = started;
        } else if (entry.event() instanceof Event.Answered answered) {
            answers.add(answered.answer());
            if (question != null && question.kind() == Question.Kind.APPROVAL) {
                approval = answered.answer();
            }
        } else if (entry.event() instanceof Event.ToolFinished finished) {
            result = new Result(entry.seq(), finished.status(), finished.brief(), finished.millis());
        }
    }

    public Question.Call key() {
        return key;
    }

    public long seq() {
        return seq;
    }

    public long time() {
        return time;
    }

    public String name() {
        return name;
    }

    /** A long one is cut. */
    public String subject() {
        return subject;
    }

    public boolean shows(Class<? extends Preview> kind) {
        return previewKind == kind;
    }

    /** To the questions about it, oldest first. */
    public List<Answer> answers() {
        return answers;
    }

    /** The latest answer to whether it may run. */
    public Optional<Answer> approval() {
        return Optional.ofNullable(approval);
    }

    /** Empty while it waits, and for good if it was refused. */
    public Optional<Event.ToolStarted> start() {
        return Optional.ofNullable(start);
    }

    public Optional<Result> result() {
        return Optional.ofNullable(result);
    }

    /** 0 until it has finished. */
    public long finishedSeq() {
        return result == null ? 0 : result.seq();
    }
}
