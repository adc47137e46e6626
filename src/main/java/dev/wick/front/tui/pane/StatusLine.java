package dev.wick.front.tui.pane;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.protocol.Event;
import dev.wick.protocol.Mode;
import dev.wick.protocol.SessionState;
import dev.wick.protocol.Usage;
import dev.wick.text.Cells;
import dev.wick.text.Figures;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Style;
import java.util.ArrayList;
import java.util.List;

/** The session's state in one row: the model always, then mode, context and cost as they fit. */
public record StatusLine(SessionState state, long othersWaiting) {
    /** {@code hint} goes on the right, if there is room left. */
    public Line line(int width, String hint) {
        Event.ModeChanged mode = state.mode();
        Event.ModelSelected model = state.model();
        boolean unasked = mode.planning() || mode.yesToAll() || mode.mode() == Mode.YOLO;
        String plan = mode.planning() ? tr("plan") + " · " : "";
        String approvals = mode.yesToAll() ? tr("yes-to-all") : mode.mode().label();
        Line modeLabel = separated(plan + approvals, unasked ? Role.WARNING.bold() : Role.MUTED.style());
        Line name = Line.of(model.model().isEmpty() ? model.backend() : model.model(), Role.TEXT);
        // That nothing is being asked matters more than the end of a long model id.
        Line line = unasked && width > 2 * modeLabel.width()
                ? name.truncated(width - modeLabel.width())
                : name.truncated(width);
        List<Line> parts = new ArrayList<>(List.of(modeLabel));
        if (othersWaiting > 0) {
            parts.add(separated(tr("{0} waiting", othersWaiting), Role.WARNING.bold()));
        }
        if (!model.effort().isEmpty()) {
            parts.add(separated(width < 60 ? model.effort() : tr("think") + " " + model.effort(), Role.MUTED.style()));
        }
        figures().forEach(text -> parts.add(separated(text, Role.MUTED.style())));
        for (Line part : parts) {
            if (line.width() + part.width() > width) {
                break;
            }
            line = line.plus(part);
        }
        return line.width() + Cells.width(hint) + 3 <= width ? line.spread(Line.of(hint, Role.MUTED), width) : line;
    }

    private List<String> figures() {
        List<String> figures = new ArrayList<>();
        Usage usage = state.usage();
        Double dollars = usage.dollars();
        if (usage.tokens() > 0) {
            figures.add(100 * state.contextTokens() / Math.max(1, state.model().contextWindow()) + "%");
            figures.add(dollars == null ? "$?" : Figures.dollars(dollars));
            figures.add("↑" + Figures.tokens(usage.input()) + " ↓" + Figures.tokens(usage.output()));
        }
        if (usage.cacheRead() > 0) {
            figures.add(tr("{0}% cached", 100 * usage.cacheRead() / Math.max(1, usage.input())));
        }
        return figures;
    }

    private static Line separated(String text, Style style) {
        return Line.of(" · ", Role.BORDER).plus(text, style);
    }
}
