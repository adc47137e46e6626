package dev.wick.front.tui.window;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import com.googlecode.lanterna.graphics.TextGraphics;
import dev.wick.base.Phrase;
import dev.wick.base.UserLanguage;
import dev.wick.front.tui.pane.KeyLabels;
import dev.wick.front.tui.term.Pane;
import dev.wick.front.tui.term.Theme;
import dev.wick.protocol.Event;
import dev.wick.protocol.Mode;
import dev.wick.protocol.SessionState;
import dev.wick.protocol.Usage;
import dev.wick.text.Cells;
import dev.wick.text.Figures;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import dev.wick.text.Style;
import java.util.ArrayList;
import java.util.List;

/** The session's state in one row: the project and the model always, then mode, context and cost as they fit, and a hint on the right. */
record StatusPane(Ui ui, boolean isPhone) implements Pane {
    @Override
    public List<Line> draw(TextGraphics area, Theme theme, long now) {
        return theme.drawAtBottom(
                area,
                List.of(line(
                        area.getSize().getColumns(), ui.hint(now), ui.reading().query())));
    }

    private Line line(int width, String hint, String search) {
        if (hint.isEmpty() && search.isEmpty()) {
            String keys = (ui.zoomKey().isEmpty() ? "" : ui.zoomKey() + " " + tr("zoom") + " · ") + tr("? help");
            Line state = state(width);
            return state.width() + Cells.width(keys) + 3 <= width
                    ? state.spread(Line.of(keys, Role.MUTED), width)
                    : state;
        }
        Phrase found = isPhone ? Phrase.NONE : phrase("find: {0}", search);
        Line text = hint.isEmpty()
                ? Line.of(KeyLabels.hints(found, phrase("Enter next"), phrase("Esc done")), Role.ACCENT)
                : Line.of(hint, Role.WARNING);
        if (!hint.isEmpty() && width / 3 + 2 + text.width() > width) {
            return text; // for a moment, all of the hint matters more than the model's name
        }
        return state(Math.max(width / 3, width - text.width() - 2))
                .plus(Line.spaces(2))
                .plus(text);
    }

    private Line state(int width) {
        Line place = Line.of(Sanitizer.clean(ui.placeName()), Role.ACCENT)
                .truncated(Math.max(4, width / 3))
                .plus(" ", Role.TEXT);
        return place.plus(session(Math.max(1, width - place.width())));
    }

    private Line session(int width) {
        Event.ModeChanged mode = ui.session().state().mode();
        Event.ModelSelected model = ui.session().state().model();
        boolean unasked = mode.planning() || mode.yesToAll() || mode.mode() == Mode.YOLO;
        String plan = mode.planning() ? tr("plan") + " · " : "";
        String approvals = mode.yesToAll() ? tr("yes-to-all") : mode.mode().label();
        Line modeLabel = separated(plan + approvals, unasked ? Role.WARNING.bold() : Role.MUTED.style());
        SessionState state = ui.session().state();
        if (state.terms().sandboxed()) {
            modeLabel = modeLabel.plus(
                    separated(state.terms().network() ? tr("sandbox+net") : tr("sandbox"), Role.SUCCESS.style()));
        }
        Line name = state.outage().standIn().isEmpty()
                ? Line.of(model.model().isEmpty() ? model.backend() : model.model(), Role.TEXT)
                : Line.of(state.outage().standIn(), Role.WARNING);
        // That nothing is being asked matters more than the end of a long model id.
        Line line = name.truncated(
                (unasked || state.terms().sandboxed()) && width > modeLabel.width() + 4
                        ? width - modeLabel.width()
                        : width);
        List<Line> parts = new ArrayList<>(List.of(modeLabel));
        if (state.goal().isActive()) {
            parts.add(separated(tr("goal"), Role.ACCENT.style()));
        }
        if (ui.othersWaiting() > 0) {
            parts.add(separated(tr("{0} waiting", ui.othersWaiting()), Role.WARNING.bold()));
        }
        if (!model.effort().isEmpty()) {
            parts.add(separated(isPhone ? model.effort() : tr("think") + " " + model.effort(), Role.MUTED.style()));
        }
        figures(ui.session().state()).forEach(text -> parts.add(separated(text, Role.MUTED.style())));
        for (Line part : parts) {
            if (line.width() + part.width() > width) {
                break;
            }
            line = line.plus(part);
        }
        return line;
    }

    private static List<String> figures(SessionState state) {
        List<String> figures = new ArrayList<>();
        Usage usage = state.usage();

        if (usage.tokens() > 0) {
            figures.add(100 * state.contextTokens() / Math.max(1, state.model().contextWindow()) + "%");
            figures.add(Figures.cost(usage, UserLanguage.current()).orElse("$?"));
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
