package dev.wick.agent;

import dev.wick.base.HeadAndTail;
import dev.wick.base.Phrase;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.Question;
import dev.wick.protocol.Report;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Every call in a log with who or what let it run, and every answer with where it came from. */
final class Audit {
    private static final int SUBJECT_BYTES = 300;

    private static final class Row {
        final long time;
        final String agent;
        final String tool;
        final Phrase subject;
        final List<Answer> answers = new ArrayList<>();
        Phrase approvedBy = Phrase.NONE;
        Phrase whyNotRun = Phrase.NONE;

        Row(Entry entry, String tool, Phrase subject) {
            this.time = entry.time();
            this.agent = entry.agent();
            this.tool = tool;
            this.subject = subject;
        }
    }

    private final List<Row> rows = new ArrayList<>();
    private final Map<Question.Call, Row> byCall = new HashMap<>();
    private final Map<String, Row> byQuestion = new HashMap<>();

    private Audit() {}

    static Report of(Feed feed) {
        Audit audit = new Audit();
        feed.forEachAfter(0, audit::accept);
        return new Report.Audit(audit.rows.stream()
                .map(row -> new Report.Decision(
                        row.time, row.agent, row.tool, row.subject, row.approvedBy, row.whyNotRun, row.answers))
                .toList());
    }

    private void accept(Entry entry) {
        Event event = entry.event();
        if (event instanceof Event.ToolCalled called) {
            byCall.put(
                    new Question.Call(entry.agent(), called.callId()),
                    add(entry, called.name(), Phrase.plain(HeadAndTail.cut(called.subject(), SUBJECT_BYTES))));
        } else if (event instanceof Event.ToolStarted started) {
            undecided(entry, started.callId()).ifPresent(row -> row.approvedBy = started.approvedBy());
        } else if (event instanceof Event.ToolFinished finished) {
            undecided(entry, finished.result().callId()).ifPresent(row -> row.whyNotRun = finished.brief());
        } else if (event instanceof Event.Asked asked) {
            Row row = byCall.get(asked.question().call());
            byQuestion.put(
                    asked.question().id(),
                    row != null ? row : add(entry, "", asked.question().title()));
        } else if (event instanceof Event.Answered answered && byQuestion.containsKey(answered.questionId())) {
            byQuestion.get(answered.questionId()).answers.add(answered.answer());
        }
    }

    private Row add(Entry entry, String tool, Phrase subject) {
        Row row = new Row(entry, tool, subject);
        rows.add(row);
        return row;
    }

    private Optional<Row> undecided(Entry entry, String callId) {
        return Optional.ofNullable(byCall.get(new Question.Call(entry.agent(), callId)))
                .filter(row -> row.approvedBy.isEmpty() && row.whyNotRun.isEmpty());
    }
}
