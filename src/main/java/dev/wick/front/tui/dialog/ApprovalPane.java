package dev.wick.front.tui.dialog;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import com.googlecode.lanterna.graphics.TextGraphics;
import dev.wick.base.Phrase;
import dev.wick.front.tui.pane.Block;
import dev.wick.front.tui.pane.Blocks;
import dev.wick.front.tui.pane.Dividers;
import dev.wick.front.tui.pane.KeyLabels;
import dev.wick.front.tui.pane.KeyLabels.Label;
import dev.wick.front.tui.pane.Scroller;
import dev.wick.front.tui.term.Pane;
import dev.wick.front.tui.term.Theme;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.text.Cells;
import dev.wick.text.LaidOut;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import dev.wick.text.Wrapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Draws an {@link Approval}. Its keys are always visible; its body scrolls, and hidden lines are counted. */
public final class ApprovalPane implements Pane {
    private static final int FRAME_WIDTH = 4;
    /** The count of hidden lines, without its word. */
    private static final int COUNT_WIDTH = " ↑99 ↓99  ─".length();
    /** So many keys stay when room runs out. */
    private static final int ESSENTIAL_KEYS = 4;

    private final Approval approval;
    private final Block content;
    private final Scroller body;
    private boolean overflows;
    private boolean repeatsTitle;
    /** The rules that the body shows above the call, or "". */
    private String shownRules = "";

    private int queued;

    public ApprovalPane(Approval approval) {
        this.approval = approval;
        this.content = Block.withStops(this::layOut);
        this.body = new Scroller(List.of(content), false);
    }

    public Approval approval() {
        return approval;
    }

    /** How many more questions wait behind this one. */
    void setQueued(int count) {
        queued = count;
    }

    /** The body, if it does not fit. */
    public Optional<Scroller> scrollableBody() {
        return overflows ? Optional.of(body) : Optional.empty();
    }

    @Override
    public List<Line> draw(TextGraphics area, Theme theme, long now) {
        return theme.drawAtBottom(
                area, lines(area.getSize().getColumns(), area.getSize().getRows(), now));
    }

    public Pane withoutBorder() {
        return (area, theme, now) -> theme.drawAtBottom(
                area, wholeScreen(area.getSize().getColumns(), area.getSize().getRows(), now));
    }

    /** Exactly {@code rows} lines, with no frame: the body, and one row for its place and the keys. */
    private List<Line> wholeScreen(int width, int rows, long now) {
        if (!repeatsTitle && body.linesAbove() == 0) {
            showTitleInBody();
        }
        List<Line> note = note(width, now);
        List<Line> lines = new ArrayList<>(body.view(width, rows - 1 - note.size()));
        overflows = body.linesAbove() + body.linesBelow() > 0;
        while (lines.size() < rows - 1 - note.size()) {
            lines.add(Line.EMPTY);
        }
        lines.addAll(note);
        Line below = Line.of(body.linesBelow() > 0 ? "↓" + body.linesBelow() : tr("end"), Role.WARNING);
        lines.add(keys(width - below.width() - 2, now).spread(below, width - 1));
        return lines.subList(lines.size() - rows, lines.size());
    }

    private void showTitleInBody() {
        repeatsTitle = true;
        content.release();
    }

    /** At least one line, and at most {@code maxRows}. */
    public List<Line> lines(int width, int maxRows, long now) {
        int inner = Math.max(2, width - FRAME_WIDTH);
        Role border = approval.hasFocus(now) ? Role.ACCENT : Role.BORDER;
        String rules = approval.stage() == Approval.Stage.CONFIRMING_RULE ? approval.rules() : "";
        if (!rules.equals(shownRules)) {
            shownRules = rules;
            content.release();
            body.view(inner, 1);
            body.scroll(Integer.MIN_VALUE / 2);
        }
        List<Line> note = note(inner, now);
        int noteRows = Math.max(0, Math.min(note.size(), maxRows - 3));
        int visible = maxRows - 2 - noteRows;
        // The count of hidden lines shares the border with the title. A title that is cut there is repeated in the
        // body.
        boolean titleIsCut = Cells.width(position() + title())
                > inner - 1 - (content.lines(inner).size() > visible ? COUNT_WIDTH + Cells.width(tr("more")) : 0);
        if (titleIsCut && !repeatsTitle) {
            showTitleInBody();
        }
        int total = content.lines(inner).size();
        List<Line> inside = new ArrayList<>(body.view(inner, Math.min(total, visible)));
        int above = inside.isEmpty() ? 0 : body.linesAbove();
        int below = total - above - inside.size();
        overflows = above + below > 0;
        inside.addAll(note.subList(0, noteRows));

        List<Line> lines = new ArrayList<>();
        if (maxRows > 1) {
            Line hidden = Line.of(overflows ? hiddenRows(above, below) : "", Role.WARNING);
            Line heading =
                    noteRows == 0 && !note.isEmpty() ? note.get(0) : Line.of(position() + title(), Role.TEXT.bold());
            lines.add(Line.of("╭", border)
                    .plus(Dividers.labelled(
                            heading.truncated(width - 5 - (overflows ? hidden.width() + 3 : 0)),
                            hidden,
                            border,
                            width - 2))
                    .plus("╮", border));
        }
        inside.forEach(
                line -> lines.add(Line.of("│ ", border).plus(line.fitted(inner)).plus(" │", border)));
        lines.add(bottom(width, border, now));
        return lines;
    }

    /** The corners move up to the keys, and then go, before an essential key loses its word or the key for help goes. */
    private Line bottom(int width, Role border, long now) {
        int needed = KeyLabels.width(essential(labels()));
        int withHelp = needed + 1 + Label.HELP.line().width();
        if (labels().size() > ESSENTIAL_KEYS && withHelp <= width) {
            needed = withHelp;
        }
        Line keys = keys(needed > width - 5 && needed <= width ? needed : width - 5, now);
        if (keys.width() + 2 > width) {
            return keys;
        }
        Line between = keys.width() + 5 > width
                ? keys.plus(Line.repeated("─", width - 2 - keys.width(), border))
                : Dividers.labelled(keys, Line.EMPTY, border, width - 2);
        return Line.of("╰", border).plus(between).plus("╯", border);
    }

    private String position() {
        return queued == 0 ? "" : "1/" + (queued + 1) + " ";
    }

    private String title() {
        return Sanitizer.escaped(tr(approval.question().title())).replace("\n", "\\n");
    }

    private LaidOut layOut(int width) {
        Question question = approval.question();
        List<Line> lines = new ArrayList<>();
        if (!shownRules.isEmpty()) {
            String rules = tr("Run it, and from now on allow this in this folder?") + "\n" + shownRules;
            Blocks.preview(Preview.text(rules), width)
                    .forEach(line -> lines.add(line.restyled(style -> Role.WARNING.style())));
        }
        if (repeatsTitle) {
            lines.addAll(Wrapper.exact(Line.of(title(), Role.TEXT.bold()), width));
        }
        if (!question.caution().isEmpty()) {
            lines.addAll(Wrapper.words(Line.of("! " + tr(question.caution()), Role.WARNING.bold()), width));
        }
        int above = lines.size();
        LaidOut preview = Blocks.layOut(
                question.kind() == Question.Kind.PROPOSAL ? Preview.text(Question.PLAN_HINT) : question.preview(),
                width);
        lines.addAll(preview.lines());
        for (int i = 0;
                question.kind() == Question.Kind.OPEN && i < question.offers().size();
                i++) {
            lines.addAll(Wrapper.hanging(
                    Line.of((i + 1) + " ", Role.ACCENT.bold()),
                    Wrapper.paragraphs(question.offers().get(i), Role.TEXT.style(), Math.max(2, width - 3))));
        }
        return new LaidOut(
                lines, preview.stops().stream().map(stop -> stop + above).toList());
    }

    private static String hiddenRows(int above, int below) {
        String up = above > 0 ? "↑" + above + " " : "";
        String down = below > 0 ? "↓" + below + " " : "";
        return up + down + tr("more");
    }

    private List<Line> note(int width, long now) {
        Phrase note = note(now);
        if (note.isEmpty()) {
            return List.of();
        }
        boolean isGrave = approval.stage() == Approval.Stage.CONFIRMING_ALL && !approval.yieldsToDraft(now);
        return Wrapper.words(Line.of(tr(note), isGrave ? Role.WARNING.bold() : Role.WARNING.style()), width);
    }

    private Phrase note(long now) {
        if (approval.isFocusWithheld()) {
            return Phrase.sentences(phrase("Press Tab to answer."), approval.whyFocusIsWithheld());
        }
        if (approval.letters().isEmpty()) {
            return Phrase.NONE;
        }
        if (approval.stage() == Approval.Stage.GIVING_REASON) {
            return phrase("Tell the model why not, below.");
        }
        if (approval.stage() == Approval.Stage.EDITING_RULE) {
            return phrase("Edit the rule below. * is any text.");
        }
        if (approval.wordInDraft().isPresent()) {
            return phrase("Enter sends this word as your answer.");
        }
        if (approval.yieldsToDraft(now)) {
            return phrase("Keys go to the draft. Tab switches.");
        }
        return approval.stage() == Approval.Stage.CONFIRMING_ALL
                ? phrase("Run this, and all that follows unless it is dangerous? Shift+Tab or /mode switches that off.")
                : Phrase.NONE;
    }

    private static Label label(String key, Phrase meaning) {
        return Label.of(key, "", meaning);
    }

    private List<Label> labels() {
        Label abort = label("a", phrase("abort"));
        if (approval.stage() == Approval.Stage.CONFIRMING_ALL) {
            return List.of(label("y", phrase("yes to all")), label("n", phrase("no, back")), abort);
        }
        if (approval.stage() == Approval.Stage.CONFIRMING_RULE) {
            return List.of(
                    label("y", phrase("yes, save")), label("e", phrase("edit")), label("n", phrase("no")), abort);
        }
        List<Label> labels = new ArrayList<>();
        for (Answer.Choice choice : approval.question().choices()) {
            labels.add(label(choice.letter(), choice.shortLabel()));
            if (choice == Answer.Choice.ALL) {
                labels.add(label("r", phrase("reason")));
            }
        }
        return labels.subList(0, approval.letters().length());
    }

    private Line keys(int room, long now) {
        if (approval.stage() == Approval.Stage.GIVING_REASON) {
            return Line.of(KeyLabels.hints(phrase("Enter refuses"), phrase("Esc back")), Role.TEXT);
        }
        if (approval.stage() == Approval.Stage.EDITING_RULE) {
            return Line.of(KeyLabels.hints(phrase("Enter shows it"), phrase("Esc back")), Role.TEXT);
        }
        if (approval.letters().isEmpty()) {
            return Line.of(
                    approval.question().offers().isEmpty() ? tr("Type your answer") : tr("Type a number or an answer"),
                    Role.TEXT);
        }
        List<Label> all = labels();
        List<Label> shown = fitting(all, room);
        shown.addAll(extras(shown.size() < all.size(), room - KeyLabels.width(shown) - 1));
        boolean lettersOnly = KeyLabels.width(shown) > room;
        return KeyLabels.row(shown, label -> {
            Line line = lettersOnly ? Line.of(label.key(), Role.ACCENT.bold()) : label.line();
            if (label.key().charAt(0) == approval.chosenLetter()) {
                return line.restyled(style -> Role.SELECTED.bold());
            }
            return approval.hasFocus(now) ? line : line.restyled(style -> Role.MUTED.style());
        });
    }

    private static List<Label> essential(List<Label> all) {
        return all.subList(0, Math.min(all.size(), ESSENTIAL_KEYS));
    }

    /** As room runs out, the rarer keys lose their words, then go; then the others lose theirs. */
    private List<Label> fitting(List<Label> all, int room) {
        List<Label> essential = essential(all);
        List<Label> shorter = all.stream()
                .map(label -> essential.contains(label) ? label : label.bare())
                .toList();
        for (List<Label> labels : List.of(all, shorter)) {
            if (KeyLabels.width(labels) + (overflows ? 1 + Label.HELP.line().width() : 0) <= room) {
                return new ArrayList<>(labels);
            }
        }
        return KeyLabels.shortened(essential, room);
    }

    /** The keys that show more, as far as they fit. */
    private List<Label> extras(boolean hidesKeys, int room) {
        List<List<Label>> wishes = List.of();
        if (overflows && approval.stage() == Approval.Stage.CHOOSING) {
            Label view = label("v", phrase("view"));
            wishes = List.of(List.of(view, Label.HELP), List.of(view.bare(), Label.HELP), List.of(Label.HELP));
        } else if (hidesKeys) {
            wishes = List.of(List.of(Label.HELP));
        }
        return wishes.stream()
                .filter(labels -> KeyLabels.width(labels) <= room)
                .findFirst()
                .orElse(List.of());
    }
}
