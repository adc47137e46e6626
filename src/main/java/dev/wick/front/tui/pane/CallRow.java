package dev.wick.front.tui.pane;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Phrase;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.ToolFinished.Status;
import dev.wick.protocol.Preview;
import dev.wick.text.Figures;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import org.jspecify.annotations.Nullable;

/** One tool call in the log. A call that started a sub-agent shows that agent instead. */
final class CallRow {
    private static final int SUBJECT_CHARS = 200;
    private static final int BRIEF_FROM_WIDTH = 42;

    final String agent;
    final String callId;
    final String name;
    final String subject;
    /** 0 for a call of the main agent. */
    final int depth;

    final long replySeq;
    final long calledSeq;
    final boolean isCommand;
    long finishedSeq;
    boolean started;
    boolean parallel;

    @Nullable
    SubAgentView subAgent;

    private @Nullable Status status;
    private Phrase brief = Phrase.NONE;
    private long millis;

    CallRow(Entry entry, Event.ToolCalled called, int depth, long replySeq) {
        this.agent = entry.agent();
        this.callId = called.callId();
        this.name = called.name();
        this.subject = Sanitizer.escaped(
                        called.subject().substring(0, Math.min(called.subject().length(), SUBJECT_CHARS)))
                .replace("\n", " ↵ ");
        this.depth = depth;
        this.replySeq = replySeq;
        this.calledSeq = entry.seq();
        this.isCommand = called.preview() instanceof Preview.Command;
    }

    boolean isWaiting() {
        return !started && status == null;
    }

    void finish(long seq, Event.ToolFinished finished) {
        finishedSeq = seq;
        status = finished.status();
        brief = finished.brief();
        millis = finished.millis();
        if (subAgent != null) {
            subAgent.ended(finished);
        }
    }

    Line line(int width) {
        Line start = Line.of(depth == 0 ? "" : "  ".repeat(depth - 1) + "└ ", Role.BORDER)
                .plus(mark());
        String time = started && status != null ? tr(Figures.duration(millis)) : "";
        boolean isNarrow = width < BRIEF_FROM_WIDTH;
        if (subAgent != null) {
            String tokens = Figures.tokens(subAgent.tokens());
            return start.plus(subAgent.id(), Role.TEXT)
                    .plus(" " + subAgent.model(), Role.ACCENT)
                    .plus(" " + (status == null ? subAgent.step() : subject), Role.MUTED)
                    .spread(isNarrow ? note(tokens, "") : note(tr("{0} tokens", tokens), time), width);
        }
        Line tool = start.plus(parallel ? "‖ " : "", Role.ACCENT).plus(name + " ", Role.TEXT);
        Line end = note(status == Status.DONE && isNarrow ? "" : outcome(), time);
        Line what = Line.of(subject, Role.MUTED);
        boolean isPath = !isCommand && subject.contains("/") && !subject.contains(":") && !subject.contains(" ");
        return tool.plus(isPath ? what.truncatedAtStart(width - tool.width() - end.width() - 1) : what)
                .spread(end, width);
    }

    private String outcome() {
        if (status != null) {
            return tr(brief);
        }
        return started ? tr("running") : tr("waiting");
    }

    private Line note(String outcome, String time) {
        return Line.of(outcome, status == Status.FAILED ? Role.ERROR : Role.MUTED)
                .plus(outcome.isEmpty() || time.isEmpty() ? time : " · " + time, Role.MUTED);
    }

    private Line mark() {
        if (status != null) {
            return WorkLines.mark(status);
        }
        boolean isRunning = started && (subAgent == null || !subAgent.isWaiting());
        return Line.of(isRunning ? "● " : "? ", Role.ACCENT);
    }
}
