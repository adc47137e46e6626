package dev.wick.front.tui.pane;

import static java.util.stream.Collectors.joining;

import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.ToolFinished.Status;
import dev.wick.protocol.Feed;
import dev.wick.protocol.Json;
import dev.wick.protocol.Live;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Update;
import dev.wick.text.Figures;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row for each tool call. Arguments and output stay in the log until a row is opened. */
public final class ToolLog {
    private static final int SUBJECT_CHARS = 200;
    private static final int BRIEF_FROM_WIDTH = 42;
    private static final int TALL_FROM_ROWS = 9;
    private static final int KEPT_OUTPUT_CHARS = 2000;

    private static final class Row {
        final String callId;
        final String name;
        final String subject;
        final long replySeq;
        final long calledSeq;
        final boolean isCommand;
        long finishedSeq;
        boolean started;
        boolean parallel;

        @Nullable
        Status status;

        String brief = "";
        long millis;

        Row(Event.ToolCalled called, long replySeq, long calledSeq) {
            this.callId = called.callId();
            this.name = called.name();
            this.subject = Sanitizer.escaped(called.subject()
                            .substring(0, Math.min(called.subject().length(), SUBJECT_CHARS)))
                    .replace("\n", " ↵ ");
            this.replySeq = replySeq;
            this.calledSeq = calledSeq;
            this.isCommand = called.preview().kind() == Preview.Kind.COMMAND;
        }

        boolean isWaiting() {
            return !started && status == null;
        }
    }

    private final Feed feed;
    private final List<Row> rows = new ArrayList<>();
    private long replySeq;
    private String liveOutput = "";
    private @Nullable Row lastCommand;
    private String lastOutput = "";

    public ToolLog(Feed feed) {
        this.feed = feed;
    }

    public void accept(Entry entry) {
        if (entry.event() instanceof Event.Replied) {
            replySeq = entry.seq();
        } else if (entry.event() instanceof Event.ToolCalled called) {
            rows.add(new Row(called, replySeq, entry.seq()));
        } else if (entry.event() instanceof Event.ToolStarted started) {
            find(started.callId()).ifPresent(row -> {
                row.started = true;
                row.parallel = started.parallel();
            });
        } else if (entry.event() instanceof Event.ToolFinished finished) {
            find(finished.result().callId()).ifPresent(row -> {
                row.finishedSeq = entry.seq();
                row.status = finished.status();
                row.brief = finished.brief();
                row.millis = finished.millis();
                if (row.isCommand && row.started) {
                    String text = finished.result().text();
                    lastCommand = row;
                    lastOutput = text.substring(Math.max(0, text.length() - KEPT_OUTPUT_CHARS));
                }
            });
        }
    }

    public void stream(Update update) {
        liveOutput = update.liveText(Live.Kind.OUTPUT);
    }

    public int size() {
        return rows.size();
    }

    public boolean isEmpty() {
        return rows.isEmpty() && liveOutput.isBlank();
    }

    /**
     * At most {@code height} lines: the latest rows, then the latest output of a running command. A tall pane also keeps
     * the end of the last command's output; a single line leaves a call that waits to its dialog.
     */
    public List<Line> tail(int width, int height) {
        int end =
                height == 1 && !rows.isEmpty() && rows.get(rows.size() - 1).isWaiting() ? rows.size() - 1 : rows.size();
        List<Line> live = outputLines(liveOutput, Math.max(0, height - Math.min(end, Math.max(1, height / 3))), width);
        List<Line> lines = new ArrayList<>();
        for (int i = Math.max(0, end - height); i < end; i++) {
            lines.add(line(i, width));
            if (rows.get(i).equals(lastCommand) && height >= TALL_FROM_ROWS && live.isEmpty()) {
                lines.addAll(outputLines(lastOutput, height / 3, width));
            }
        }
        lines.addAll(live);
        return lines.subList(Math.max(0, lines.size() - height), lines.size());
    }

    private static List<Line> outputLines(String output, int limit, int width) {
        List<String> lines = Sanitizer.clean(output)
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("[exit status "))
                .toList();
        return lines.stream()
                .skip(Math.max(0, lines.size() - limit))
                .map(line -> Line.of("  " + line, Role.MUTED).truncated(width))
                .toList();
    }

    public boolean hasLiveOutput() {
        return !liveOutput.isBlank();
    }

    public Line line(int index, int width) {
        Row row = rows.get(index);
        Status status = row.status;
        Line mark = status == null
                ? Line.of(row.started ? "● " : "? ", Role.ACCENT)
                : switch (status) {
                    case DONE -> Line.of("✓ ", Role.SUCCESS);
                    case FAILED -> Line.of("✗ ", Role.ERROR);
                    case REFUSED -> Line.of("⊘ ", Role.WARNING);
                    case INTERRUPTED -> Line.of("⊘ ", Role.MUTED);
                };
        String time = row.started && status != null ? Figures.duration(row.millis) : "";
        String brief = status == null
                ? (row.started ? "running" : "waiting")
                : status == Status.DONE && width < BRIEF_FROM_WIDTH ? "" : row.brief;
        Line note = Line.of(brief, status == Status.FAILED ? Role.ERROR : Role.MUTED)
                .plus(brief.isEmpty() || time.isEmpty() ? time : " · " + time, Role.MUTED);
        return mark.plus(row.parallel ? "‖ " : "", Role.ACCENT)
                .plus(row.name, Role.TEXT)
                .plus(" " + row.subject, Role.MUTED)
                .spread(note, width);
    }

    /** Everything about a call: what the user was shown, what the model sent, and what it was told. */
    public List<Block> details(int index) {
        Row row = rows.get(index);
        List<Block> blocks = new ArrayList<>(List.of(Block.of(width -> List.of(line(index, width)))));
        feed.event(row.calledSeq, Event.ToolCalled.class)
                .map(Event.ToolCalled::preview)
                .filter(preview -> preview.kind() != Preview.Kind.TEXT)
                .ifPresent(preview -> blocks.add(Block.of(width -> Blocks.preview(preview, width))));
        String output = feed.event(row.finishedSeq, Event.ToolFinished.class)
                .map(finished -> finished.result().text())
                .orElse(liveOutput);
        blocks.add(headed("output", Block.of(width -> Blocks.output(output, width))));
        feed.event(row.replySeq, Event.Replied.class).stream()
                .flatMap(reply -> reply.message().calls().stream())
                .filter(call -> call.id().equals(row.callId))
                .forEach(call -> blocks.add(headed("arguments", Blocks.verbatim(readable(call.arguments())))));
        return blocks;
    }

    private static Block headed(String heading, Block body) {
        return Block.of(width -> Stream.concat(
                        Stream.of(Line.of(heading, Role.HEADING.bold())), body.lines(width).stream())
                .toList());
    }

    private static String readable(String arguments) {
        Json parsed = Json.parseOrAbsent(arguments);
        return !parsed.isObject()
                ? arguments
                : parsed.fields().entrySet().stream()
                        .map(field -> {
                            String value =
                                    field.getValue().text(field.getValue().toString());
                            return field.getKey() + (value.contains("\n") ? ":\n" : ": ") + value;
                        })
                        .collect(joining("\n"));
    }

    private Optional<Row> find(String callId) {
        for (int i = rows.size() - 1; i >= 0; i--) {
            if (rows.get(i).callId.equals(callId)) {
                return Optional.of(rows.get(i));
            }
        }
        return Optional.empty();
    }
}
