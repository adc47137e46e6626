package dev.wick.front.tui.pane;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Phrase;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.protocol.SessionState;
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
    private static final int SUBJECT_CHARS = 200;

    /** A call that has not finished. Only one that shows nothing but its subject can fold with others. */
    private static final class Call {
        final long seq;
        final String name;
        final String subject;
        final Class<? extends Preview> kind;
        boolean mayChangeFiles;
        boolean isToldAlready;

        @Nullable
        Answer answer;

        @Nullable
        Block subAgent;

        Event.ToolFinished.@Nullable Status status;

        Call(long seq, Event.ToolCalled called) {
            this.seq = seq;
            this.name = called.name();
            this.subject =
                    called.subject().substring(0, Math.min(called.subject().length(), SUBJECT_CHARS));
            this.kind = called.preview().getClass();
        }
    }

    private final Feed feed;
    private final Streams chat;
    private final Map<Question.Call, Call> running = new HashMap<>();
    private final Map<String, Question> asked = new HashMap<>();
    private final Map<String, Call> awaitingTask = new HashMap<>();

    /** The latest run of reads, as subjects by tool, and the block that shows it. */
    private Map<String, List<String>> reads = new LinkedHashMap<>();

    private @Nullable Block readsBlock;
    private SessionState turn = new SessionState();
    private Event.@Nullable ChangesCounted counted;

    WorkLog(Feed feed, Streams chat) {
        this.feed = feed;
        this.chat = chat;
    }

    void accept(Entry entry) {
        Event event = entry.event();
        if (event instanceof Event.TurnStarted) {
            turn = new SessionState();
            counted = null;
            running.clear();
        }
        turn.accept(entry);
        if (event instanceof Event.ToolCalled called) {
            running.put(new Question.Call(entry.agent(), called.callId()), new Call(entry.seq(), called));
        } else if (event instanceof Event.ToolStarted started) {
            call(entry.agent(), started.callId()).ifPresent(call -> call.mayChangeFiles = started.recorded());
        } else if (event instanceof Event.AgentStarted started) {
            call(started.parent(), started.callId()).ifPresent(call -> awaitingTask.put(entry.agent(), call));
        } else if (event instanceof Event.UserSaid && awaitingTask.containsKey(entry.agent())) {
            startSubAgent(entry, awaitingTask.remove(entry.agent()));
        } else if (event instanceof Event.Asked question) {
            asked.put(question.question().id(), question.question());
        } else if (event instanceof Event.Answered answered && asked.containsKey(answered.questionId())) {
            answered(asked.remove(answered.questionId()), answered.answer());
        } else if (event instanceof Event.ToolFinished finished) {
            Call call = running.remove(
                    new Question.Call(entry.agent(), finished.result().callId()));
            if (call != null) {
                finish(call, entry, finished.status());
            }
        } else if (event instanceof Event.ChangesCounted totals) {
            counted = totals;
        } else if (event instanceof Event.TurnEnded && counted != null) {
            Event.ChangesCounted totals = counted;
            long millis = entry.time() - turn.turnStart();
            Usage usage = turn.usage();
            chat.add(Block.of(width -> Wrapper.words(WorkLines.totals(totals, millis, usage), width)));
        }
    }

    private Optional<Call> call(String agent, String id) {
        return Optional.ofNullable(running.get(new Question.Call(agent, id)));
    }

    private void startSubAgent(Entry entry, Call call) {
        String agent = entry.agent();
        long seq = entry.seq();
        call.subAgent = Block.tight(width -> WorkLines.subAgent(
                agent,
                feed.event(seq, Event.UserSaid.class).map(Event.UserSaid::text).orElse(""),
                call.status,
                width));
        chat.add(call.subAgent);
    }

    /** An approval is told with its call. */
    private void answered(Question question, Answer answer) {
        Call call = running.get(question.call());
        if (question.kind() == Question.Kind.APPROVAL && call != null) {
            call.answer = answer;
            return;
        }
        if (call != null
                && call.kind == Preview.Text.class
                && call.subject.equals(startOf(question.preview().text()))) {
            call.isToldAlready = true;
        }
        Phrase text = question.kind() == Question.Kind.OPEN
                ? Phrase.plain(question.preview().text())
                : question.title();
        Phrase words = WorkLines.words(question, answer);
        chat.add(Block.tight(width -> WorkLines.question(tr(text), tr(words), width)));
    }

    private static String startOf(String text) {
        return text.substring(0, Math.min(text.length(), SUBJECT_CHARS));
    }

    private void finish(Call call, Entry entry, Event.ToolFinished.Status status) {
        boolean done = status == Event.ToolFinished.Status.DONE;
        call.status = status;
        if (call.subAgent != null) {
            call.subAgent.release();
            return;
        }
        boolean matters = call.mayChangeFiles || call.answer != null || status == Event.ToolFinished.Status.REFUSED;
        if (call.isToldAlready || (done && call.kind == Preview.Checklist.class) || (!entry.isMain() && !matters)) {
            return;
        }
        if (done && !matters && call.kind == Preview.Text.class) {
            fold(call);
            return;
        }
        String who = entry.isMain() ? "" : entry.agent() + ": ";
        long finishedSeq = entry.seq();
        chat.add(Block.tight(width -> feed.event(call.seq, Event.ToolCalled.class)
                .flatMap(called -> feed.event(finishedSeq, Event.ToolFinished.class)
                        .map(finished -> new WorkLines(who, called, finished, width).lines(call.answer)))
                .orElse(List.of(Line.EMPTY))));
    }

    private void fold(Call call) {
        if (readsBlock == null || !chat.endsWith(readsBlock)) {
            Map<String, List<String>> run = new LinkedHashMap<>();
            reads = run;
            readsBlock = Block.tight(width -> List.of(WorkLines.reads(run, width)));
            chat.add(readsBlock);
        }
        reads.computeIfAbsent(call.name, name -> new ArrayList<>()).add(call.subject);
        readsBlock.release();
    }
}
