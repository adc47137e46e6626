package dev.wick.front.tui.window;

import com.googlecode.lanterna.TerminalPosition;
import com.googlecode.lanterna.TerminalSize;
import com.googlecode.lanterna.graphics.TextGraphics;
import dev.wick.front.tui.dialog.ApprovalPane;
import dev.wick.front.tui.pane.Overlay;
import dev.wick.front.tui.term.Pane;
import dev.wick.front.tui.term.Theme;
import dev.wick.front.tui.term.View;
import dev.wick.protocol.SessionState;
import dev.wick.text.Line;
import dev.wick.text.Role;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Places the four panes for one frame: the reply, the thinking, the tool log and the approval dialog. Rows are handed out from the
 * bottom, most needed first, and the reply gets what is left.
 */
public final class Window {
    public static final int PHONE_BELOW_COLUMNS = 60;
    public static final int RULE_FROM_ROWS = 16;

    private static final int SIDE_COLUMN_FROM = 120;
    private static final int BANDS_FROM_ROWS = 20;
    private static final int STATUS_FROM_ROWS = 10;
    private static final int MIN_REPLY_ROWS = 3;
    private static final int MAX_COMPLETIONS = 6;
    private static final int MAX_QUEUED = 3;
    private static final int MAX_TODO_ROWS = 6;

    private final Ui ui;
    private final SessionState state;
    private final TextGraphics screen;
    private final Theme theme;
    private final long now;
    private final int width;
    private final int height;
    private final int margin;

    private final ReplyPane reply;
    private final ThinkingPane thinking;
    private final ToolLogPane toolLog;
    private final Optional<ApprovalPane> approval;

    /** The rows at the top that no pane has taken yet. */
    private int free;

    Window(Ui ui, TextGraphics screen, Theme theme, long now) {
        this.ui = ui;
        this.state = ui.session().state();
        this.screen = screen;
        this.theme = theme;
        this.now = now;
        width = screen.getSize().getColumns();
        height = screen.getSize().getRows();
        margin = width >= PHONE_BELOW_COLUMNS ? 1 : 0;
        free = height;
        reply = new ReplyPane(ui.session().transcript().chat());
        thinking = new ThinkingPane(ui.session().transcript());
        toolLog = new ToolLogPane(ui.session().tools());
        approval = ui.dialog();
    }

    View.Drawn draw() {
        TerminalPosition corner = new TerminalPosition(width - 1, height - 1);
        Optional<Overlay> overlay = ui.overlays().front();
        if (height > 2
                && overlay.isEmpty()
                && approval.filter(pane -> pane.approval().wantsWholeScreen()).isPresent()) {
            placeStatusIfRoom();
            List<Line> rows = approval.orElseThrow().withoutBorder().draw(area(0, 0, width, free), theme, now);
            return new View.Drawn(corner, 0, rows.subList(0, rows.size() - 1));
        }
        boolean needsNoPrompt = overlay.filter(Overlay::takesLetters).isPresent()
                && approval.isEmpty()
                && ui.editor().isIdle();
        if (height > 2 && height < RULE_FROM_ROWS && needsNoPrompt) {
            placeStatusIfRoom();
            return drawOverlay(overlay.orElseThrow(), corner);
        }
        TerminalPosition caret = placePrompt();
        placeApproval();
        placeLists();
        return overlay.isPresent() ? drawOverlay(overlay.get(), caret) : new View.Drawn(caret, 0, placePanes());
    }

    /** Below a pane that takes the rest of the screen, since the status names the project that an answer is for. */
    private void placeStatusIfRoom() {
        if (height >= STATUS_FROM_ROWS) {
            place(new StatusPane(ui, width < PHONE_BELOW_COLUMNS), margin, 1);
        }
    }

    /** Returns where the caret is. */
    private TerminalPosition placePrompt() {
        if (height > (approval.isPresent() ? 2 : 1)) {
            place(new StatusPane(ui, width < PHONE_BELOW_COLUMNS), margin, 1);
        }
        PromptPane prompt = new PromptPane(ui);
        place(prompt, margin, 0, Math.max(1, height / (approval.isPresent() ? 6 : 3)));
        TerminalPosition caret = prompt.caret().withRelative(margin, free);
        if (ui.editor().recall().isSearching()) {
            place(Pane.of(List.of(ui.editor().recall().searchLine())), margin, 0, 1);
        } else if (approval.isEmpty()) {
            place(
                    Pane.of(ui.editor().completion().lines(width - margin, Math.min(MAX_COMPLETIONS, free / 2 + 1))),
                    margin,
                    0,
                    free);
        }
        return caret;
    }

    private void placeApproval() {
        if (approval.isEmpty()) {
            place(Pane.of(List.of(Line.repeated("─", width, Role.BORDER))), 0, height >= RULE_FROM_ROWS ? 1 : 0);
        } else if (ui.overlays().front().isPresent()) {
            place(approval.get(), 0, Math.max(3, height / 4));
        } else {
            place(approval.get(), 0, free - (height >= RULE_FROM_ROWS ? height / 5 : 0));
        }
    }

    private void placeLists() {
        place(new QueuePane(state.queued()), margin, Math.min(MAX_QUEUED, Math.max(1, free - MIN_REPLY_ROWS)));
        if (ui.overlays().front().isEmpty() && free > MIN_REPLY_ROWS) {
            boolean isCramped = width < PHONE_BELOW_COLUMNS || approval.isPresent();
            place(new TodoPane(state.todo()), margin, isCramped ? 1 : Math.max(1, Math.min(MAX_TODO_ROWS, free / 4)));
        }
    }

    /** Thinking and tools are a side column, bands or single lines, by size alone. Returns the rows of the reply. */
    private List<Line> placePanes() {
        int sideColumns = 0;
        if (width >= SIDE_COLUMN_FROM && free >= 6) {
            sideColumns = Math.min(60, width / 3) + 1;
            drawSideColumn(width - sideColumns);
        } else if (width >= PHONE_BELOW_COLUMNS && height >= BANDS_FROM_ROWS && free >= BANDS_FROM_ROWS * 3 / 4) {
            placeBands();
        } else if (state.inTurn()) { // afterwards the reply has the calls, and Ctrl+O the thinking
            placeSingleLines();
        }
        return reply.draw(area(margin, 0, width - sideColumns - 2 * margin, free), theme, now);
    }

    private void drawSideColumn(int left) {
        int columns = width - left;
        int thinkingRows = (free - 2) / 2;
        List<Line> border = new ArrayList<>(Collections.nCopies(free, Line.of("│", Role.BORDER)));
        border.set(0, Line.of("┌", Role.BORDER).plus(thinking.heading(columns - 1)));
        border.set(thinkingRows + 1, Line.of("├", Role.BORDER).plus(toolLog.heading(columns - 1)));
        theme.draw(area(left, 0, columns, free), 0, border);
        thinking.fromTop().draw(area(left + 2, 1, columns - 3, thinkingRows), theme, now);
        toolLog.fromTop().draw(area(left + 2, thinkingRows + 2, columns - 3, free - thinkingRows - 2), theme, now);
    }

    private void placeBands() {
        int rows = Math.min(6, height / 8);
        if (toolLog.log().hasCallsOfThisTurn()) {
            place(toolLog, margin, toolLog.log().hasLiveOutput() ? rows + 2 : rows);
            place(Pane.of(List.of(toolLog.heading(width))), 0, 1);
        }
        if (thinking.transcript().hasThinking()) {
            place(thinking, margin, rows);
            place(Pane.of(List.of(thinking.heading(width))), 0, 1);
        }
    }

    private void placeSingleLines() {
        place(toolLog, margin, Math.min(free - MIN_REPLY_ROWS, toolLog.log().hasLiveOutput() ? 2 : 1));
        if (free > MIN_REPLY_ROWS && thinking.transcript().hasThoughtInThisTurn()) {
            place(thinking.asOneLine(), margin, 1);
        }
    }

    private View.Drawn drawOverlay(Overlay overlay, TerminalPosition caret) {
        int top = free > 1 ? 1 : 0;
        List<Line> lines = overlay.lines(Math.max(2, width - 2 * margin), free - top);
        theme.draw(area(margin, top, width - margin, free - top), 0, lines);
        theme.draw(area(0, 0, width, top), 0, List.of(overlay.heading(width)));
        return new View.Drawn(caret, top, ReplyPane.padded(lines, free - top));
    }

    private void place(Pane pane, int inset, int maxRows) {
        place(pane, inset, inset, maxRows);
    }

    /** Gives a pane the lowest free rows, and takes back those that it does not use. */
    private void place(Pane pane, int left, int right, int maxRows) {
        int rows = Math.min(free, maxRows);
        if (rows > 0) {
            free -= pane.draw(area(left, free - rows, width - left - right, rows), theme, now)
                    .size();
        }
    }

    private TextGraphics area(int left, int top, int columns, int rows) {
        return screen.newTextGraphics(new TerminalPosition(left, top), new TerminalSize(Math.max(0, columns), rows));
    }
}
