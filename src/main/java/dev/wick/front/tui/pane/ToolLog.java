package dev.wick.front.tui.pane;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.LinkedEntry;
import dev.wick.protocol.Live;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolCall;
import dev.wick.protocol.Update;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row for each tool call, with a sub-agent's calls below the one that started it. Arguments and output stay in the log until a row is opened. */
public final class ToolLog {

    private static final int TALL_FROM_ROWS = 9;
    private static final int KEPT_OUTPUT_CHARS = 2000;

    private final Feed feed;
    private final List<CallRow> rows = new ArrayList<>();
    /** The row of each sub-agent that is still at work. */
    private final Map<String, CallRow> working = new LinkedHashMap<>();

    private final Map<String, Long> replySeqs = new HashMap<>();
    private Update streams = new Update(0, List.of(), List.of());
    private String liveOutput = "";
    private @Nullable CallRow lastCommand;
    private String lastOutput = "";
    private int firstOfTurn;

    public ToolLog(Feed feed) {
        this.feed = feed;
    }

    public void accept(LinkedEntry linked) {
        Entry entry = linked.entry();
        subAgent(entry.agent()).ifPresent(view -> view.accept(entry));
        if (entry.event() instanceof Event.Replied) {
            replySeqs.put(entry.agent(), entry.seq());
        } else if (entry.event() instanceof Event.TurnStarted && entry.isMain()) {
            firstOfTurn = rows.size();
        } else if (entry.event() instanceof Event.ToolCalled) {
            add(entry, linked.call().orElseThrow());
        } else if (entry.event() instanceof Event.AgentStarted) {
            linked.call().flatMap(this::rowOf).ifPresent(row -> {
                row.subAgent = new SubAgentView(entry.agent(), feed);
                working.put(entry.agent(), row);
            });
        } else if (entry.event() instanceof Event.ToolFinished finished) {
            linked.call().flatMap(this::rowOf).ifPresent(row -> finish(row, finished));
        }
    }

    private void finish(CallRow row, Event.ToolFinished finished) {
        if (row.subAgent != null) {
            row.subAgent.ended(finished);
        }
        working.values().remove(row);
        if (row.call.shows(Preview.Command.class) && row.call.start().isPresent() && row.depth == 0) {
            String text = finished.output();
            lastCommand = row;
            lastOutput = text.substring(Math.max(0, text.length() - KEPT_OUTPUT_CHARS));
        }
    }

    public void stream(Update update) {
        streams = update;
        liveOutput = update.liveText(Live.Kind.OUTPUT);
        for (String agent : working.keySet()) {
            subAgent(agent).ifPresent(view -> view.stream(update));
        }
    }

    private void add(Entry entry, ToolCall call) {
        CallRow parent = working.get(entry.agent());
        CallRow row =
                new CallRow(call, parent == null ? 0 : parent.depth + 1, replySeqs.getOrDefault(entry.agent(), 0L));
        int at = parent == null ? rows.size() : rows.lastIndexOf(parent) + 1;
        while (at < rows.size() && rows.get(at).depth >= row.depth) {
            at++;
        }
        rows.add(at, row);
        String summary = call.name() + " " + row.subject();
        subAgent(entry.agent())
                .ifPresent(view -> view.called(
                        summary,
                        Block.of(width ->
                                List.of(Line.of("› " + summary, Role.MUTED).truncated(width)))));
    }

    private Optional<SubAgentView> subAgent(String id) {
        return Optional.ofNullable(working.get(id)).map(row -> row.subAgent);
    }

    public int size() {
        return rows.size();
    }

    public boolean hasCallsOfThisTurn() {
        return rows.size() > firstOfTurn || hasLiveOutput();
    }

    public List<Line> tailOfThisTurn(int width, int height) {
        return tail(firstOfTurn, width, height);
    }

    /**
     * At most {@code height} lines: the latest rows, then the latest output of a running command. A tall pane also keeps
     * the end of the last command's output; a single line leaves a call that waits to its dialog.
     */
    public List<Line> tail(int width, int height) {
        return tail(0, width, height);
    }

    private List<Line> tail(int first, int width, int height) {
        List<CallRow> shown = latest(first, height);
        List<Line> live =
                outputLines(liveOutput, Math.max(0, height - Math.min(shown.size(), Math.max(1, height / 3))), width);
        List<Line> lines = new ArrayList<>();
        for (CallRow row : shown) {
            lines.add(row.line(width));
            if (row.equals(lastCommand) && height >= TALL_FROM_ROWS && live.isEmpty()) {
                lines.addAll(outputLines(lastOutput, height / 3, width));
            }
        }
        lines.addAll(live);
        return lines.subList(Math.max(0, lines.size() - height), lines.size());
    }

    /** Sub-agents that are at work keep their places, and their rows stand for their calls. */
    private List<CallRow> latest(int first, int count) {
        if (count == 1
                && working.keySet().stream()
                        .flatMap(id -> subAgent(id).stream())
                        .anyMatch(SubAgentView::isWaiting)) {
            return List.of(); // the dialog says who asks, and another agent's row above it would mislead
        }
        Deque<CallRow> shown = new ArrayDeque<>();
        int reserved = working.size();
        for (int i = rows.size() - 1; i >= first && shown.size() < count; i--) {
            CallRow row = rows.get(i);
            boolean leftToDialog = count == 1 && i == rows.size() - 1 && row.isWaiting();
            if (working.containsValue(row)) {
                shown.addFirst(row);
                reserved--;
            } else if ((row.depth == 0 || row.subAgent != null) && !leftToDialog && shown.size() + reserved < count) {
                shown.addFirst(row);
            }
        }
        return List.copyOf(shown);
    }

    private static List<Line> outputLines(String output, int limit, int width) {
        List<String> lines =
                Sanitizer.clean(output).lines().filter(line -> !line.isBlank()).toList();
        return lines.stream()
                .skip(Math.max(0, lines.size() - limit))
                .map(line -> Line.of("  " + line, Role.MUTED).truncated(width))
                .toList();
    }

    public boolean hasLiveOutput() {
        return !liveOutput.isBlank();
    }

    public Line line(int index, int width) {
        return rows.get(index).line(width);
    }

    public Phrase title(int index) {
        SubAgentView view = rows.get(index).subAgent;
        return view != null
                ? phrase("{0} on {1}", view.id(), view.model())
                : phrase("call {0} of {1}", index + 1, rows.size());
    }

    /** Everything about a call: what the user was shown, what the model sent, and what it was told. */
    public List<Block> details(int index) {
        CallRow row = rows.get(index);
        if (row.subAgent != null) {
            return row.subAgent.story();
        }
        List<Block> blocks = new ArrayList<>(List.of(Block.of(width -> List.of(row.line(width)))));
        feed.event(row.call.seq(), Event.ToolCalled.class)
                .map(Event.ToolCalled::preview)
                .filter(preview -> !(preview instanceof Preview.Text))
                .ifPresent(preview -> blocks.add(Block.of(width -> Blocks.preview(preview, width))));
        String output = feed.event(row.call.finishedSeq(), Event.ToolFinished.class)
                .map(finished -> finished.result().text())
                .orElse(streams.liveText(row.call.key().agent(), Live.Kind.OUTPUT));
        blocks.add(headed(phrase("output"), Block.of(width -> Blocks.output(output, width))));
        feed.event(row.replySeq, Event.Replied.class).stream()
                .flatMap(reply -> reply.message().calls().stream())
                .filter(call -> call.id().equals(row.call.key().id()))
                .forEach(call -> blocks.add(headed(phrase("arguments"), Blocks.verbatim(readable(call.arguments())))));
        return blocks;
    }

    private static Block headed(Phrase heading, Block body) {
        return Block.of(width -> Stream.concat(
                        Stream.of(Line.of(tr(heading), Role.HEADING.bold())), body.lines(width).stream())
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

    private Optional<CallRow> rowOf(ToolCall call) {
        for (int i = rows.size() - 1; i >= 0; i--) {
            if (rows.get(i).call.equals(call)) {
                return Optional.of(rows.get(i));
            }
        }
        return Optional.empty();
    }
}
