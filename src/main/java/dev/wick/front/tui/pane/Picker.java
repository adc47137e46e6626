package dev.wick.front.tui.pane;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Phrase;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Style;
import dev.wick.text.Wrapper;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A list to choose from. */
public final class Picker implements Overlay {
    /** The list, which may grow, and what to do with its items. */
    public interface Items {
        int size();

        Line line(int index, int width);

        void chosen(int index);

        default void highlighted(int index) {}

        default void closed() {}
    }

    private final Phrase title;
    private final Items items;
    private int selected;
    private int first;
    private int height = 1;
    private boolean numbered;
    private IntFunction<Phrase> explanation = index -> Phrase.NONE;

    /** A digit chooses one of the first nine items at once. */
    public static Picker numbered(Phrase title, Items items) {
        Picker picker = new Picker(title, items, 0);
        picker.numbered = true;
        return picker;
    }

    public Picker(Phrase title, Items items, int selected) {
        this.title = title;
        this.items = items;
        this.selected = Math.max(0, selected);
    }

    /** If the selected item is cut and there are rows to spare, its explanation stands whole below the list. */
    public Picker explainedBy(IntFunction<Phrase> byIndex) {
        explanation = byIndex;
        return this;
    }

    public static <T> Items items(List<T> list, BiFunction<T, Integer, Line> look, Consumer<T> chosen) {
        return new Items() {
            @Override
            public int size() {
                return list.size();
            }

            @Override
            public Line line(int index, int width) {
                return look.apply(list.get(index), width);
            }

            @Override
            public void chosen(int index) {
                chosen.accept(list.get(index));
            }
        };
    }

    @Override
    public Phrase title() {
        return title;
    }

    public int size() {
        return items.size();
    }

    @Override
    public String hint() {
        return numbered ? "1-9 · Enter · Esc" : "↑↓ · Enter · " + tr("Esc back");
    }

    @Override
    public List<Line> lines(int width, int rows) {
        height = rows;
        if (items.size() == 0) {
            return rows > 0 ? List.of(Line.of(tr("Nothing yet."), Role.MUTED)) : List.of();
        }
        first = Math.max(0, Math.min(Math.max(Math.min(first, selected), selected - rows + 1), items.size() - rows));
        List<Line> lines = new ArrayList<>(IntStream.range(first, Math.min(items.size(), first + rows))
                .mapToObj(i -> {
                    String digit = i < 9 ? (i + 1) + " " : "  ";
                    Line number = Line.of(numbered ? digit : "", Role.ACCENT.bold());
                    Line line = number.plus(items.line(i, width - 2 - number.width()))
                            .truncated(width - 2);
                    return i == selected
                            ? Line.of("▸ ", Role.ACCENT).plus(line.restyled(style -> style.with(Style.BOLD)))
                            : Line.spaces(2).plus(line);
                })
                .toList());
        Phrase whole = explanation.apply(selected);
        if (!whole.isEmpty() && items.line(selected, width - 2).width() > width - 2) {
            lines.add(Line.EMPTY);
            lines.addAll(Wrapper.paragraphs(tr(whole), Role.MUTED.style(), width));
        }
        return lines.subList(0, Math.min(lines.size(), rows));
    }

    @Override
    public void move(int distance) {
        selected = Math.max(0, Math.min(items.size() - 1, selected + distance));
        if (items.size() > 0) {
            items.highlighted(selected);
        }
    }

    @Override
    public int pageSize() {
        return Math.max(1, height - 1);
    }

    @Override
    public void choose() {
        if (items.size() > 0) {
            items.chosen(selected);
        }
    }

    @Override
    public void closed() {
        items.closed();
    }

    @Override
    public boolean takesLetters() {
        return numbered;
    }

    @Override
    public void letter(char letter) {
        if (letter >= '1' && letter <= '9' && letter - '1' < items.size()) {
            items.chosen(letter - '1');
        }
    }
}
