package dev.wick.front.tui.pane;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.protocol.Event;
import dev.wick.protocol.Event.ToolFinished.Status;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolCall;
import dev.wick.text.Figures;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One tool call in the log. A call that started a sub-agent shows that agent instead. */
final class CallRow {
    private static final int BRIEF_FROM_WIDTH = 42;

    final ToolCall call;

    /** 0 for a call of the main agent. */
    final int depth;

    final long replySeq;

    @Nullable
    SubAgentView subAgent;

    CallRow(ToolCall call, int depth, long replySeq) {
        this.call = call;
        this.depth = depth;
        this.replySeq = replySeq;
    }

    String subject() {
        return Sanitizer.escaped(call.subject()).replace("\n", " ↵ ");
    }

    boolean isWaiting() {
        return call.start().isEmpty() && call.result().isEmpty();
    }

    Line line(int width) {
        Line start = Line.of(depth == 0 ? "" : "  ".repeat(depth - 1) + "└ ", Role.BORDER)
                .plus(mark());
        String subject = subject();
        Status status = status();
        String time = call.start().isEmpty()
                ? ""
                : call.result()
                        .map(result -> tr(Figures.duration(result.millis())))
                        .orElse("");
        boolean parallel = call.start().filter(Event.ToolStarted::parallel).isPresent();
        boolean isNarrow = width < BRIEF_FROM_WIDTH;
        if (subAgent != null) {
            String tokens = Figures.tokens(subAgent.tokens());
            return start.plus(subAgent.id(), Role.TEXT)
                    .plus(" " + subAgent.model(), Role.ACCENT)
                    .plus(" " + (status == null ? subAgent.step() : subject), Role.MUTED)
                    .spread(isNarrow ? note(tokens, "") : note(tr("{0} tokens", tokens), time), width);
        }
        Line tool = start.plus(parallel ? "‖ " : "", Role.ACCENT).plus(call.name() + " ", Role.TEXT);
        Line end = note(status == Status.DONE && isNarrow ? "" : outcome(), time);
        Line what = Line.of(subject, Role.MUTED);
        boolean isPath = !call.shows(Preview.Command.class)
                && subject.contains("/")
                && !subject.contains(":")
                && !subject.contains(" ");
        return tool.plus(isPath ? what.truncatedAtStart(width - tool.width() - end.width() - 1) : what)
                .spread(end, width);
    }

    private @Nullable Status status() {
        return call.result().map(ToolCall.Result::status).orElse(null);
    }

    private String outcome() {
        return tr(
                call.result().map(ToolCall.Result::brief).orElse(isWaiting() ? phrase("waiting") : phrase("running")));
    }

    private Line note(String outcome, String time) {
        return Line.of(outcome, status() == Status.FAILED ? Role.ERROR : Role.MUTED)
                .plus(outcome.isEmpty() || time.isEmpty() ? time : " · " + time, Role.MUTED);
    }

    private Line mark() {
        boolean started = call.start().isPresent();
        Optional<ToolCall.Result> result = call.result();
        if (result.isPresent()) {
            return WorkLines.mark(result.get().status(), result.get().brief());
        }
        boolean isRunning = started && (subAgent == null || !subAgent.isWaiting());
        return Line.of(isRunning ? "● " : "? ", Role.ACCENT);
    }
}
