package dev.wick.front.tui.window;

import static dev.wick.base.UserLanguage.tr;

import com.googlecode.lanterna.TerminalPosition;
import com.googlecode.lanterna.graphics.TextGraphics;
import dev.wick.base.LocalClock;
import dev.wick.base.Phrase;
import dev.wick.front.tui.dialog.Approval;
import dev.wick.front.tui.edit.DraftLayout;
import dev.wick.front.tui.pane.Overlay;
import dev.wick.front.tui.term.Pane;
import dev.wick.front.tui.term.Theme;
import dev.wick.text.Figures;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Wrapper;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The draft, after a marker that says who will get it. While a turn runs, an empty draft shows what wick is doing. */
final class PromptPane implements Pane {
    private static final String SPINNER = "⠋⠙⠸⠴⠦⠇";

    private final Ui ui;
    private TerminalPosition caret = TerminalPosition.TOP_LEFT_CORNER;

    PromptPane(Ui ui) {
        this.ui = ui;
    }

    /** Among the rows that were drawn. */
    TerminalPosition caret() {
        return caret;
    }

    @Override
    public List<Line> draw(TextGraphics area, Theme theme, long now) {
        Line marker = marker(now);
        DraftLayout draft = ui.editor().layout(Math.max(2, area.getSize().getColumns() - marker.width()));
        int rows = Math.min(draft.height(), area.getSize().getRows());
        int first = Math.max(0, draft.caretRow() - rows + 1);
        caret = new TerminalPosition(marker.width() + draft.caretColumn(), draft.caretRow() - first);
        List<Line> lines = ui.editor().isIdle()
                ? List.of(activity(now))
                : IntStream.range(first, first + rows).mapToObj(draft::line).toList();
        return theme.drawAtBottom(area, Wrapper.hanging(marker, lines));
    }

    private Line marker(long now) {
        Approval.Stage stage = ui.dialog().map(pane -> pane.approval().stage()).orElse(Approval.Stage.CHOOSING);
        Optional<Phrase> asked = ui.overlays().front().flatMap(Overlay::prompt);
        if (stage == Approval.Stage.GIVING_REASON || stage == Approval.Stage.EDITING_RULE) {
            return Line.of(
                    (stage == Approval.Stage.GIVING_REASON ? tr("why?") : tr("rule")) + " ", Role.WARNING.bold());
        }
        if (asked.isPresent()) {
            return Line.of(tr(asked.get()) + " › ", Role.ACCENT.bold());
        }
        if (!isWorking()) {
            return Line.of("› ", ui.dialog().isPresent() ? Role.MUTED.style() : Role.ACCENT.bold());
        }
        long ticks = (now - ui.session().runningSince()) / Ui.TICK_MILLIS;
        return Line.of(SPINNER.charAt((int) (ticks % SPINNER.length())) + " ", Role.ACCENT);
    }

    private Line activity(long now) {
        if (!isWorking()) {
            return Line.EMPTY;
        }
        long waitsUntil = ui.session().state().outage().waitsUntil();
        String doing = waitsUntil > 0
                ? tr("waiting until {0}", LocalClock.show(waitsUntil))
                : tr(ui.session().activity()) + " "
                        + tr(Figures.seconds(now - ui.session().runningSince()));
        String advice = ui.overlays().front().isEmpty() ? " · " + tr("Esc stops") : "";
        return Line.of(" " + doing + advice, Role.MUTED);
    }

    private boolean isWorking() {
        return ui.session().state().inTurn() && ui.dialog().isEmpty();
    }
}
