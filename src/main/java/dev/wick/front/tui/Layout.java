package dev.wick.front.tui;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import com.googlecode.lanterna.TerminalSize;
import dev.wick.base.Phrase;
import dev.wick.front.tui.edit.DraftLayout;
import dev.wick.front.tui.pane.Dividers;
import dev.wick.front.tui.pane.KeyLabels;
import dev.wick.front.tui.pane.Overlay;
import dev.wick.front.tui.pane.Scroller;
import dev.wick.front.tui.pane.StatusLine;
import dev.wick.front.tui.pane.TodoList;
import dev.wick.front.tui.term.Frame;
import dev.wick.text.Figures;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import dev.wick.text.Wrapper;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Turns the state and a size into a frame. Rows are handed out from the bottom, most needed first, and the
 * conversation gets what is left. Thinking and tools are a side column, bands or single lines, by size alone.
 */
final class Layout {
    static final int PHONE_BELOW_COLUMNS = 60;

    private static final int SIDE_COLUMN_FROM = 120;
    private static final int BANDS_FROM_ROWS = 20;
    static final int RULE_FROM_ROWS = 16;
    private static final int MIN_CHAT_ROWS = 3;
    private static final int MAX_COMPLETIONS = 6;
    private static final int MAX_QUEUED = 3;
    private static final int MAX_TODO_ROWS = 6;
    private static final String SPINNER = "⠋⠙⠸⠴⠦⠇";

    private final Ui ui;
    private final SessionView session;
    private final int width;
    private final int height;
    private final int margin;
    private final Line indent;
    private final long now;
    /** The rows below the main area, so far. */
    private final Deque<Line> bottom = new ArrayDeque<>();

    private List<Line> scrolling = List.of();
    private int scrollingTop;

    Layout(Ui ui, TerminalSize size, long now) {
        this.ui = ui;
        this.session = ui.session();
        this.width = size.getColumns();
        this.height = size.getRows();
        this.margin = width >= PHONE_BELOW_COLUMNS ? 1 : 0;
        this.indent = Line.spaces(margin);
        this.now = now;
    }

    Frame frame() {
        Optional<ApprovalBox> whole = ui.dialog().filter(box -> box.approval().wantsWholeScreen());
        if (whole.isPresent() && ui.overlay().isEmpty() && height > 2) {
            return withoutPrompt(whole.get().wholeScreen(width, height, now));
        }
        Optional<Overlay> keyed = ui.overlay().filter(Overlay::takesLetters);
        if (keyed.isPresent()
                && ui.dialog().isEmpty()
                && ui.editor().isIdle()
                && height < RULE_FROM_ROWS
                && height > 2) {
            return withoutPrompt(overlay(keyed.get()));
        }
        return withPrompt();
    }

    private Frame withoutPrompt(List<Line> rows) {
        return new Frame(
                rows.stream().map(line -> line.truncated(width)).toList(),
                width - 1,
                height - 1,
                0,
                rows.subList(0, rows.size() - 1));
    }

    private Frame withPrompt() {
        boolean asking = ui.dialog().isPresent();
        if (height > (asking ? 2 : 1)) {
            stack(List.of(indented(status())));
        }
        int belowPrompt = bottom.size();
        Line marker = indent.plus(promptMarker());
        DraftLayout draft = ui.editor().layout(Math.max(2, width - marker.width()));
        int promptRows = Math.min(draft.height(), Math.max(1, height / (asking ? 6 : 3)));
        int firstRow = Math.max(0, draft.caretRow() - promptRows + 1);
        List<Line> prompt = new ArrayList<>();
        for (int row = firstRow; row < firstRow + promptRows; row++) {
            prompt.add(ui.editor().isIdle() ? placeholder() : draft.line(row));
        }
        stack(Wrapper.hanging(marker, prompt));

        if (ui.editor().recall().isSearching()) {
            stack(List.of(indented(ui.editor().recall().searchLine())));
        } else if (!asking) {
            stackIndented(ui.editor().completion().lines(width - margin, Math.min(MAX_COMPLETIONS, free() / 2 + 1)));
        }
        ui.dialog().ifPresent(box -> stack(box.lines(width, dialogRows(), now)));
        if (!asking && height >= RULE_FROM_ROWS) {
            stack(List.of(Line.repeated("─", width, Role.BORDER)));
        }
        stack(queued());
        if (ui.overlay().isEmpty() && free() > MIN_CHAT_ROWS) {
            stackIndented(TodoList.lines(
                    session.state().todo(),
                    width - 2 * margin,
                    width < PHONE_BELOW_COLUMNS || asking ? 1 : Math.max(1, Math.min(MAX_TODO_ROWS, free() / 4))));
        }

        List<Line> rows = new ArrayList<>(ui.overlay().map(this::overlay).orElseGet(this::panes));
        rows.addAll(bottom);
        rows.replaceAll(line -> line.truncated(width));
        return new Frame(
                rows,
                marker.width() + draft.caretColumn(),
                height - belowPrompt - promptRows + draft.caretRow() - firstRow,
                scrollingTop,
                scrolling);
    }

    private int free() {
        return height - bottom.size();
    }

    /** Puts lines on top of the bottom rows, as many of the last as fit. */
    private void stack(List<Line> lines) {
        for (int i = lines.size() - 1; i >= 0 && free() > 0; i--) {
            bottom.addFirst(lines.get(i));
        }
    }

    private void stackIndented(List<Line> lines) {
        stack(padded(lines, lines.size()));
    }

    private int dialogRows() {
        if (ui.overlay().isPresent()) {
            return Math.max(Math.min(free(), 3), height / 4);
        }
        return free() - (height >= RULE_FROM_ROWS ? height / 5 : 0);
    }

    private Line status() {
        String hint = ui.hint(now);
        String search = ui.reading().query();
        if (!hint.isEmpty() || !search.isEmpty()) {
            Phrase found = width < PHONE_BELOW_COLUMNS ? Phrase.NONE : phrase("find: {0}", search);
            Line text = hint.isEmpty()
                    ? Line.of(KeyLabels.hints(found, phrase("Enter next"), phrase("Esc done")), Role.ACCENT)
                    : Line.of(hint, Role.WARNING);
            if (!hint.isEmpty() && width / 3 + 2 + text.width() > width - 2 * margin) {
                return text; // for a moment, all of the hint matters more than the model's name
            }
            return new StatusLine(session.state(), ui.othersWaiting())
                    .line(Math.max(width / 3, width - 2 * margin - text.width() - 2), "")
                    .plus(Line.spaces(2))
                    .plus(text);
        }
        String zoom = ui.surroundings().keys().label("zoom", "Ctrl+O");
        return new StatusLine(session.state(), ui.othersWaiting())
                .line(width - 2 * margin, (zoom.isEmpty() ? "" : zoom + " " + tr("zoom") + " · ") + tr("? help"));
    }

    private Line promptMarker() {
        if (ui.dialog()
                .filter(box -> box.approval().stage() == Approval.Stage.GIVING_REASON)
                .isPresent()) {
            return Line.of(tr("why?") + " ", Role.WARNING.bold());
        }
        if (ui.dialog()
                .filter(box -> box.approval().stage() == Approval.Stage.EDITING_RULE)
                .isPresent()) {
            return Line.of(tr("rule") + " ", Role.WARNING.bold());
        }
        Optional<Phrase> asked = ui.overlay().flatMap(Overlay::prompt);
        if (asked.isPresent()) {
            return Line.of(tr(asked.get()) + " › ", Role.ACCENT.bold());
        }
        if (!session.state().inTurn() || ui.dialog().isPresent()) {
            return Line.of("› ", ui.dialog().isPresent() ? Role.MUTED.style() : Role.ACCENT.bold());
        }
        return Line.of(
                SPINNER.charAt((int) ((now - session.runningSince()) / Ui.TICK_MILLIS % SPINNER.length())) + " ",
                Role.ACCENT);
    }

    private Line placeholder() {
        if (!session.state().inTurn() || ui.dialog().isPresent()) {
            return Line.EMPTY;
        }
        String time = tr(Figures.seconds(now - session.runningSince()));
        String advice = ui.overlay().isEmpty() ? " · " + tr("Esc stops") : "";
        return Line.of(" " + tr(session.activity()) + " " + time + advice, Role.MUTED);
    }

    private List<Line> queued() {
        List<String> queued = session.state().queued();
        if (queued.isEmpty()) {
            return List.of();
        }
        int shown = Math.min(queued.size(), Math.min(MAX_QUEUED, Math.max(1, free() - MIN_CHAT_ROWS)));
        return IntStream.range(queued.size() - shown, queued.size())
                .mapToObj(i -> {
                    String text =
                            queued.get(i).substring(0, Math.min(queued.get(i).length(), 2 * width));
                    Line label =
                            Line.of((queued.size() == 1 ? tr("queued") : tr("queued {0}", i + 1)) + " ", Role.WARNING);
                    return indented(label.plus(Sanitizer.clean(text), Role.TEXT)
                            .spread(Line.of(i == queued.size() - 1 ? "/unqueue" : "", Role.MUTED), width - 2 * margin));
                })
                .toList();
    }

    private List<Line> overlay(Overlay overlay) {
        List<Line> rows = new ArrayList<>();
        scrollingTop = free() > 1 ? 1 : 0;
        scrolling =
                padded(overlay.lines(Math.max(2, width - 2 * margin), free() - scrollingTop), free() - scrollingTop);
        if (scrollingTop > 0) {
            rows.add(overlay.heading(width));
        }
        rows.addAll(scrolling);
        return rows;
    }

    private List<Line> panes() {
        if (width >= SIDE_COLUMN_FROM && free() >= 6) {
            int sideWidth = Math.min(60, width / 3);
            List<Line> chat = chat(width - sideWidth - 1);
            List<Line> side = sideColumn(sideWidth);
            return IntStream.range(0, chat.size())
                    .mapToObj(y -> chat.get(y).fitted(width - sideWidth - 1).plus(side.get(y)))
                    .toList();
        }
        boolean bands = width >= PHONE_BELOW_COLUMNS && height >= BANDS_FROM_ROWS && free() >= BANDS_FROM_ROWS * 3 / 4;
        if (bands) {
            stackBands();
        } else if (session.state().inTurn()) { // afterwards the conversation has the calls, and Ctrl+O the thinking
            stackSingleLines();
        }
        return chat(width);
    }

    private void stackBands() {
        int rows = Math.min(6, height / 8);
        if (!session.tools().isEmpty()) {
            stackIndented(session.tools().tail(width - 2, session.tools().hasLiveOutput() ? rows + 2 : rows));
            stack(List.of(heading(tr("tools"), Role.MUTED, width)));
        }
        if (session.transcript().hasThinking()) {
            stackIndented(session.transcript().thinking().view(width - 2, rows));
            stack(List.of(heading(tr("thinking"), Role.THINKING, width)));
        }
    }

    private void stackSingleLines() {
        if (free() > MIN_CHAT_ROWS) {
            stackIndented(session.tools()
                    .tail(width - 2 * margin, session.tools().hasLiveOutput() && free() > MIN_CHAT_ROWS + 1 ? 2 : 1));
        }
        if (free() > MIN_CHAT_ROWS && session.transcript().hasThinking()) {
            stack(List.of(indented(
                    Line.of("~ ", Role.THINKING).plus(session.transcript().latestThought(width - 2 * margin - 2)))));
        }
    }

    private List<Line> sideColumn(int columns) {
        int thinkingRows = (free() - 2) / 2;
        List<Line> rows = new ArrayList<>(
                List.of(Line.of("┌", Role.BORDER).plus(heading(tr("thinking"), Role.THINKING, columns))));
        rows.addAll(bordered(session.transcript().thinking().view(columns - 2, thinkingRows), thinkingRows));
        rows.add(Line.of("├", Role.BORDER).plus(heading(tr("tools"), Role.MUTED, columns)));
        rows.addAll(bordered(session.tools().tail(columns - 2, free() - rows.size()), free() - rows.size()));
        return rows;
    }

    private List<Line> chat(int columns) {
        Scroller chat = session.transcript().chat();
        List<Line> rows = new ArrayList<>(padded(chat.view(Math.max(2, columns - 2 * margin), free()), free()));
        scrolling = List.copyOf(rows);
        if (!chat.isFollowing() && rows.size() > 1) {
            String below = chat.newLines() == 0
                    ? tr("more below")
                    : tr(Phrase.count(chat.newLines(), "{0} new line", "{0} new lines"));
            rows.set(rows.size() - 1, indented(Line.of(" ↓ " + below + " ", Role.SELECTED)));
            scrolling = scrolling.subList(0, rows.size() - 1);
        }
        return rows;
    }

    private static Line heading(String name, Role role, int columns) {
        return Dividers.labelled(Line.of(name, role), Line.EMPTY, Role.BORDER, columns);
    }

    private static List<Line> bordered(List<Line> lines, int rows) {
        return IntStream.range(0, rows)
                .mapToObj(y -> Line.of("│ ", Role.BORDER).plus(y < lines.size() ? lines.get(y) : Line.EMPTY))
                .toList();
    }

    private List<Line> padded(List<Line> lines, int rows) {
        List<Line> padded = new ArrayList<>();
        for (int y = 0; y < rows; y++) {
            padded.add(y < lines.size() ? indented(lines.get(y)) : Line.EMPTY);
        }
        return padded;
    }

    private Line indented(Line line) {
        return line.width() == 0 ? line : indent.plus(line);
    }
}
