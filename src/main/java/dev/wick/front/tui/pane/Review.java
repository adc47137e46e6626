package dev.wick.front.tui.pane;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Phrase;
import dev.wick.protocol.Command;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Report;
import dev.wick.text.DiffLines;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import dev.wick.text.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Steps through the hunks of the changes that are not yet reviewed. Nothing changes until the dialog at its end. */
public final class Review implements Overlay {
    /** What a review needs of the screen. */
    public interface Desk {
        /** Closes the review, and sends its result. */
        void finish(Command.Review result);

        /** Puts text into the draft. */
        void propose(String text);

        void help();
    }

    /** The keys that keep and take back are always shown. */
    private static final int ESSENTIAL_KEYS = 2;

    private static final int OVERVIEW_FROM_ROWS = 8;
    private static final int OVERVIEW_ROWS = 12;

    private final Preview.Diff diff;
    private final Verdicts verdicts;
    private final Desk desk;
    private int index;
    private Scroller body;
    private boolean commenting;
    private boolean finished;

    /** {@code report} has a file or a warning. */
    public Review(Report.Unreviewed report, Desk desk) {
        this.diff = report.diff();
        this.verdicts = new Verdicts(report);
        this.desk = desk;
        this.body = bodyOf(verdicts.items().get(0));
    }

    @Override
    public Phrase title() {
        return phrase("review {0}/{1}", index + 1, verdicts.items().size());
    }

    @Override
    public String hint() {
        return "";
    }

    @Override
    public Line heading(int width) {
        Verdicts.Item item = item();
        Line state = item.verdict == Verdicts.Verdict.OPEN
                ? Line.EMPTY
                : mark(item.verdict).plus(" ", Role.TEXT);
        Line more = Line.of(body.linesBelow() > 0 ? "↓" + body.linesBelow() : "", Role.WARNING);
        Line left = state.plus(tr(title()), Role.ACCENT.bold());
        if (item.file != null) {
            left = left.plus(" · ", Role.BORDER);
            int room = width - left.width() - 3 - (more.width() == 0 ? 0 : more.width() + 3);
            left = left.plus(FileList.path(item.file.path(), Role.TEXT.bold(), room));
        }
        return Dividers.labelled(left, more, Role.BORDER, width);
    }

    @Override
    public List<Line> lines(int width, int height) {
        List<Line> foot = new ArrayList<>();
        if (!item().comment.isEmpty()) {
            foot.add(Line.of("› ", Role.ACCENT)
                    .plus(Sanitizer.clean(item().comment), Role.USER)
                    .truncated(width));
        }
        foot.add(
                commenting
                        ? Line.of(KeyLabels.hints(phrase("Enter saves it"), phrase("Esc back")), Role.MUTED)
                        : KeyLabels.fitting(keys(), ESSENTIAL_KEYS, width));
        List<Line> lines = new ArrayList<>(body.view(width, height - foot.size()));
        int spare = height - foot.size() - lines.size() - 2;
        if (spare >= OVERVIEW_FROM_ROWS && verdicts.byPath().size() > 1) {
            foot.addAll(0, overview(width, spare));
        }
        while (lines.size() < height - foot.size()) {
            lines.add(Line.EMPTY);
        }
        lines.addAll(foot);
        return lines;
    }

    @Override
    public void move(int distance) {
        body.scroll(distance);
    }

    @Override
    public int pageSize() {
        return body.pageSize();
    }

    @Override
    public void jump(int direction) {
        show(Math.max(0, Math.min(verdicts.items().size() - 1, index + direction)));
    }

    @Override
    public boolean takesLetters() {
        return !commenting;
    }

    @Override
    public void letter(char letter) {
        switch (letter) {
            case 'y' -> decide(List.of(item()), Verdicts.Verdict.KEPT);
            case 'n' -> decide(List.of(item()), Verdicts.Verdict.REJECTED);
            case 'a' -> decide(verdicts.sameFile(item()), Verdicts.Verdict.KEPT);
            case 'd' -> decide(verdicts.sameFile(item()), Verdicts.Verdict.REJECTED);
            case 'c' -> startComment();
            case 'p', 'k' -> jump(-1);
            case 'j' -> jump(1);
            case ' ' -> page();
            default -> desk.help();
        }
    }

    @Override
    public Optional<Phrase> prompt() {
        return commenting ? Optional.of(phrase("comment")) : Optional.empty();
    }

    @Override
    public void answer(String text) {
        commenting = false;
        if (!text.isBlank()) {
            item().comment = (item().comment + " " + text.strip()).strip();
        }
    }

    @Override
    public void choose() {
        finished = true;
        desk.finish(verdicts.result());
    }

    /** Esc leaves the files as they are, and loses no comment. */
    @Override
    public void closed() {
        if (!finished && !verdicts.comments().isEmpty()) {
            desk.propose(verdicts.comments());
        }
    }

    /** From the most needed to the least. */
    private static List<KeyLabels.Label> keys() {
        return List.of(
                key("y", phrase("keep")),
                key("n", phrase("take back")),
                key("c", phrase("comment")),
                key("a", phrase("keep file")),
                key("d", phrase("take file back")),
                key("←→", phrase("move")),
                key("Enter", phrase("finish")));
    }

    private static KeyLabels.Label key(String key, Phrase meaning) {
        return KeyLabels.Label.of(key, " ", meaning);
    }

    /** The files around this one, with a mark for each hunk, and a blank line. */
    private List<Line> overview(int width, int rows) {
        List<List<Verdicts.Item>> files = List.copyOf(verdicts.byPath().values());
        int shown = Math.min(rows, OVERVIEW_ROWS);
        int first = Math.max(0, Math.min(files.indexOf(verdicts.sameFile(item())) - shown / 2, files.size() - shown));
        List<Line> lines = new ArrayList<>();
        for (List<Verdicts.Item> own : files.subList(first, Math.min(files.size(), first + shown))) {
            Line marks = Line.EMPTY;
            for (Verdicts.Item each : own.subList(0, Math.min(own.size(), width / 4))) {
                marks = marks.plus(each.equals(item()) ? Line.of("●", Role.ACCENT) : mark(each.verdict));
            }
            Style style = (own.contains(item()) ? Role.TEXT : Role.MUTED).style();
            String path = Objects.requireNonNull(own.get(0).file).path();
            lines.add(FileList.path(path, style, width - marks.width() - 2)
                    .plus("  ", Role.TEXT)
                    .plus(marks));
        }
        lines.add(Line.EMPTY);
        return lines;
    }

    private static Line mark(Verdicts.Verdict verdict) {
        return switch (verdict) {
            case OPEN -> Line.of("○", Role.MUTED);
            case KEPT -> Line.of("✓", Role.SUCCESS);
            case REJECTED -> Line.of("✗", Role.ERROR);
        };
    }

    private void startComment() {
        commenting = item().file != null;
    }

    private void page() {
        if (body.linesBelow() > 0) {
            body.scroll(body.pageSize());
        } else {
            jump(1);
        }
    }

    private void decide(List<Verdicts.Item> items, Verdicts.Verdict verdict) {
        items.forEach(item -> item.verdict = verdict);
        int next = verdicts.items().indexOf(items.get(items.size() - 1)) + 1;
        if (next < verdicts.items().size()) {
            show(next);
        } else {
            choose();
        }
    }

    private Verdicts.Item item() {
        return verdicts.items().get(index);
    }

    private void show(int wanted) {
        index = wanted;
        body = bodyOf(item());
    }

    private Scroller bodyOf(Verdicts.Item item) {
        Preview.File file = item.file;
        Block block;
        if (file == null) {
            block = Blocks.diff(new Preview.Diff(diff.warnings(), List.of(), List.of(phrase("Press y to go on."))));
        } else if (Verdicts.isWhole(file)) {
            block = Blocks.diff(Preview.Diff.of(file));
        } else {
            block = Block.of(width -> DiffLines.of(file.path(), item.hunks.get(0), width));
        }
        return new Scroller(List.of(block), false);
    }
}
