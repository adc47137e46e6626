package dev.wick.agent;

import static java.util.stream.Collectors.joining;

import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.Question;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Every call in a log with who or what let it run, and every answer with where it came from. */
final class Audit {
    private static final int SUBJECT_BYTES = 300;
    private static final DateTimeFormatter CLOCK =
            DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT).withZone(ZoneId.systemDefault());

    /** A call, or a question that belongs to no call. */
    private static final class Row {
        final String heading;
        final List<String> answers = new ArrayList<>();
        String decision = "";

        Row(String heading) {
            this.heading = heading;
        }

        String text() {
            List<String> lines = new ArrayList<>(answers);
            if (!decision.isEmpty()) {
                lines.add(0, decision);
            }
            return heading + "\n  " + (lines.isEmpty() ? "waiting" : String.join("\n  ", lines));
        }
    }

    private final List<Row> rows = new ArrayList<>();
    private final Map<Question.Call, Row> byCall = new HashMap<>();
    private final Map<String, Row> byQuestion = new HashMap<>();

    private Audit() {}

    static String of(Feed feed) {
        Audit audit = new Audit();
        feed.forEachAfter(0, audit::accept);
        return audit.rows.isEmpty()
                ? "No tool has been called yet."
                : audit.rows.stream().map(Row::text).collect(joining("\n"));
    }

    private void accept(Entry entry) {
        Event event = entry.event();
        if (event instanceof Event.ToolCalled called) {
            String who = entry.isMain() ? "" : entry.agent() + ": ";
            byCall.put(
                    new Question.Call(entry.agent(), called.callId()),
                    add(entry, who + called.name() + " " + called.subject()));
        } else if (event instanceof Event.ToolStarted started) {
            decide(entry, started.callId(), "approved by: " + started.approvedBy());
        } else if (event instanceof Event.ToolFinished finished) {
            decide(entry, finished.result().callId(), "did not run: " + finished.brief());
        } else if (event instanceof Event.Asked asked) {
            Question question = asked.question();
            Row row = byCall.get(question.call());
            byQuestion.put(question.id(), row != null ? row : add(entry, "asked: " + question.title()));
        } else if (event instanceof Event.Answered answered) {
            Row row = byQuestion.get(answered.questionId());
            if (row != null) {
                Answer answer = answered.answer();
                row.answers.add("answer: " + Json.of(answer.choice()).text() + ", from "
                        + answer.source().label());
            }
        }
    }

    private Row add(Entry entry, String subject) {
        Row row = new Row(CLOCK.format(Instant.ofEpochMilli(entry.time())) + " "
                + HeadAndTail.cut(subject, SUBJECT_BYTES).replace("\n", " ↵ "));
        rows.add(row);
        return row;
    }

    private void decide(Entry entry, String callId, String decision) {
        Row row = byCall.get(new Question.Call(entry.agent(), callId));
        if (row != null && row.decision.isEmpty()) {
            row.decision = decision;
        }
    }
}
