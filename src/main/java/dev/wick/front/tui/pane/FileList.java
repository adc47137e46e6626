package dev.wick.front.tui.pane;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Phrase;
import dev.wick.protocol.Preview;
import dev.wick.text.DiffLines;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import dev.wick.text.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The changed files with their counts. Rows that the list does not need show the start of the selected file's diff. */
public final class FileList implements Overlay {
    private static final int PEEK_FROM_ROWS = 4;

    private final Phrase title;
    private final Preview.Diff diff;
    private final Picker picker;
    private Block peek;

    /** {@code diff} has at least one file. */
    public FileList(Phrase title, Preview.Diff diff, Consumer<Overlay> open) {
        this.title = title;
        this.diff = diff;
        this.peek = Blocks.diff(only(0));
        this.picker = new Picker(
                title,
                new Picker.Items() {
                    @Override
                    public int size() {
                        return diff.files().size();
                    }

                    @Override
                    public Line line(int index, int width) {
                        return row(diff.files().get(index), width);
                    }

                    @Override
                    public void highlighted(int index) {
                        peek = Blocks.diff(only(index));
                    }

                    @Override
                    public void chosen(int index) {
                        open.accept(Pager.of(
                                Phrase.plain(Sanitizer.escaped(
                                        diff.files().get(index).path())),
                                List.of(Blocks.diff(only(index)))));
                    }
                },
                0);
    }

    /** The end of a path says more than its start, so that is what a narrow row keeps. */
    static Line path(String path, Style style, int width) {
        return Line.of(Sanitizer.escaped(path).replace("\n", "\\n"), style).truncatedAtStart(width);
    }

    @Override
    public Phrase title() {
        return title;
    }

    @Override
    public String hint() {
        return picker.hint();
    }

    @Override
    public List<Line> lines(int width, int height) {
        List<Line> lines = new ArrayList<>(List.of(Line.of(
                        tr(Phrase.count(diff.files().size(), "{0} file", "{0} files")) + "  ", Role.TEXT)
                .plus(DiffLines.counts(diff.added(), diff.removed()))));
        diff.warnings()
                .forEach(warning -> lines.add(
                        Line.of(Sanitizer.escaped(tr(warning)), Role.WARNING).truncated(width)));
        lines.addAll(picker.lines(width, Math.max(1, height - lines.size())));
        int free = height - lines.size() - 1;
        if (free >= PEEK_FROM_ROWS) {
            lines.add(Line.repeated("─", width, Role.BORDER));
            peek.lines(width).stream().limit(free).forEach(lines::add);
        }
        return lines;
    }

    @Override
    public void move(int distance) {
        picker.move(distance);
    }

    @Override
    public int pageSize() {
        return picker.pageSize();
    }

    @Override
    public void choose() {
        picker.choose();
    }

    private Preview.Diff only(int index) {
        return Preview.Diff.of(diff.files().get(index));
    }

    private static Line row(Preview.File file, int width) {
        String action = switch (file.action()) {
            case CREATE -> tr("new") + " ";
            case REMOVE -> tr("removed") + " ";
            case CHANGE, EDIT -> "";
        };
        Line counts = Line.of(action, Role.MUTED).plus(DiffLines.counts(file.added(), file.removed()));
        return path(file.path(), Role.TEXT.style(), width - counts.width() - 1).spread(counts, Math.min(width, 80));
    }
}
