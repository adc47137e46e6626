package dev.wick.front.tui.pane;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Phrase;
import dev.wick.protocol.Answer;
import dev.wick.protocol.CheckResult;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.LinkedEntry;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.protocol.SessionState;
import dev.wick.protocol.ToolCall;
import dev.wick.protocol.Usage;
import dev.wick.text.Line;
import dev.wick.text.Wrapper;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts the work into the conversation: edits, commands, refusals, questions, sub-agents, and what a turn came to. */
final class WorkLog {
    private final Feed feed;
    private final Streams chat;
    private final SessionState state;

    /** The calls that have a block of their own already, since they were a question or have started a sub-agent. */
    private final Map<ToolCall, Block> shown = new HashMap<>();

    /** The latest run of reads, as subjects by tool, and the block that shows it. */
    private Map<String, List<String>> reads = new LinkedHashMap<>();

    private @Nullable Block readsBlock;
    private final Map<String, ToolCall> awaitingTask = new HashMap<>();

    WorkLog(Feed feed, Streams chat, SessionState state) {
        this.feed = feed;
        this.chat = chat;
        this.state = state;
    }

    void accept(LinkedEntry linked) {
        Entry entry = linked.entry();
        Event event = entry.event();
        if (event instanceof Event.AgentStarted) {
            linked.call().ifPresent(call -> awaitingTask.put(entry.agent(), call));
        } else if (event instanceof Event.UserSaid && awaitingTask.containsKey(entry.agent())) {
            startSubAgent(entry.agent(), entry.seq(), awaitingTask.remove(entry.agent()));
        } else if (event instanceof Event.Answered answered) {
            linked.question().ifPresent(question -> answered(question, answered.answer(), linked.call()));
        } else if (event instanceof Event.ToolFinished finished) {
            linked.call().ifPresent(call -> finish(call, entry, finished.status()));
        } else if (event instanceof Event.TurnEnded ended
                && (state.changes().isPresent() || state.check().isPresent())) {
            Optional<Event.ChangesCounted> totals = state.changes();
            Optional<CheckResult> check = state.check();
            long millis = state.turnMillis();
            Usage usage = state.turnUsage();
            Event.ToolFinished.Status status = switch (ended.outcome()) {
                case DONE ->
                    check.filter(CheckResult::hasFailed).isPresent()
                            ? Event.ToolFinished.Status.FAILED
                            : Event.ToolFinished.Status.DONE;
                case FAILED, LIMIT -> Event.ToolFinished.Status.FAILED;
                case INTERRUPTED -> Event.ToolFinished.Status.INTERRUPTED;
            };
            chat.add(Block.of(width -> {
                List<Line> lines = new ArrayList<>();
                totals.ifPresent(changes ->
                        lines.addAll(Wrapper.words(WorkLines.totals(status, changes, millis, usage), width)));
                check.ifPresent(result -> lines.addAll(WorkLines.findings(result, width)));
                return lines;
            }));
        }
    }

    private void startSubAgent(String agent, long seq, ToolCall call) {
        Block block = Block.tight(width -> WorkLines.subAgent(
                agent,
                feed.event(seq, Event.UserSaid.class).map(Event.UserSaid::text).orElse(""),
                call.result().map(ToolCall.Result::status).orElse(null),
                width));
        shown.put(call, block);
        chat.add(block);
    }

    /** An approval is shown with its call. */
    private void answered(Question question, Answer answer, Optional<ToolCall> call) {
        if (question.kind() == Question.Kind.APPROVAL && call.isPresent()) {
            return;
        }
        Phrase text = question.kind() == Question.Kind.OPEN
                ? Phrase.plain(question.preview().text())
                : question.title();
        Phrase words = WorkLines.words(question, answer);
        Block block = Block.tight(width -> WorkLines.question(tr(text), tr(words), width));
        chat.add(block);
        if (call.isPresent()
                && call.get().shows(Preview.Text.class)
                && call.get()
                        .subject()
                        .equals(ToolCall.startOf(question.preview().text()))) {
            shown.put(call.get(), block);
        }
    }

    private void finish(ToolCall call, Entry entry, Event.ToolFinished.Status status) {
        Block own = shown.remove(call);
        if (own != null) {
            own.release();
            return;
        }
        boolean done = status == Event.ToolFinished.Status.DONE;
        boolean mayChangeFiles =
                call.start().filter(Event.ToolStarted::recorded).isPresent();
        boolean matters = mayChangeFiles || call.approval().isPresent() || status == Event.ToolFinished.Status.REFUSED;
        if ((done && call.shows(Preview.Checklist.class)) || (!entry.isMain() && !matters)) {
            return;
        }
        if (done && !matters && call.shows(Preview.Text.class)) {
            fold(call);
            return;
        }
        String who = entry.isMain() ? "" : entry.agent() + ": ";
        chat.add(Block.tight(width -> feed.event(call.seq(), Event.ToolCalled.class)
                .flatMap(called -> feed.event(call.finishedSeq(), Event.ToolFinished.class)
                        .map(finished -> new WorkLines(who, called, finished, width)
                                .lines(call.approval().orElse(null))))
                .orElse(List.of(Line.EMPTY))));
    }

    private void fold(ToolCall call) {
        if (readsBlock == null || !chat.endsWith(readsBlock)) {
            Map<String, List<String>> run = new LinkedHashMap<>();
            reads = run;
            readsBlock = Block.tight(width -> List.of(WorkLines.reads(run, width)));
            chat.add(readsBlock);
        }
        reads.computeIfAbsent(call.name(), name -> new ArrayList<>()).add(call.subject());
        readsBlock.release();
    }
}
