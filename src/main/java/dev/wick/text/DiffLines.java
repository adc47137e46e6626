package dev.wick.text;

import dev.wick.base.Catalogue;
import dev.wick.base.Hunk;
import dev.wick.base.Phrase;
import dev.wick.protocol.Preview;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Lays out changes to files, with line numbers where there is room, and with invisible characters shown as escapes. */
public final class DiffLines {
    private static final int NUMBERS_FROM_WIDTH = 50;
    private static final int NAMED_FIRST = 4;

    private final List<Line> lines = new ArrayList<>();
    private final List<Integer> stops = new ArrayList<>();
    private final int width;
    private final int digits;

    private DiffLines(int width, Stream<Hunk> hunks) {
        int last = hunks.mapToInt(
                        hunk -> Math.max(hunk.oldStart() + hunk.oldCount(), hunk.newStart() + hunk.newCount()) - 1)
                .max()
                .orElse(0);
        this.width = width;
        this.digits = width < NUMBERS_FROM_WIDTH ? 0 : String.valueOf(last).length();
    }

    /** The totals come first. On a narrow screen, or above warnings, the names of the first files follow. */
    public static LaidOut of(Preview.Diff diff, int width, Catalogue language) {
        DiffLines layout = new DiffLines(width, diff.files().stream().flatMap(file -> file.hunks().stream()));
        Line totals = totals(diff, language);
        if (totals.width() > 0) {
            layout.lines.addAll(Wrapper.words(totals, width));
        }
        if (diff.files().size() == 1) {
            layout.file(diff.files().get(0), diff.warnings(), language);
        } else {
            if (!diff.warnings().isEmpty() || layout.digits == 0) {
                diff.files().stream()
                        .limit(NAMED_FIRST)
                        .forEach(file -> layout.words(language.text(file.heading()), Role.TEXT.style()));
                layout.words(diff.files().size() > NAMED_FIRST ? "⋮" : "", Role.MUTED.style());
            }
            layout.warn(diff.warnings(), language);
            diff.files().forEach(file -> layout.file(file, List.of(), language));
        }
        diff.notes().forEach(note -> layout.words(language.text(note), Role.MUTED.style()));
        return new LaidOut(layout.lines, layout.stops);
    }

    /** One hunk of the file {@code path}, by itself. */
    public static List<Line> of(String path, Hunk hunk, int width) {
        DiffLines layout = new DiffLines(width, Stream.of(hunk));
        layout.hunk(path, hunk);
        return layout.lines;
    }

    /** As in "+14 -1"; empty if both are 0. */
    public static Line counts(int added, int removed) {
        if (added + removed == 0) {
            return Line.EMPTY;
        }
        return Line.of("+" + added, Role.ADDED).plus(" -" + removed, Role.REMOVED);
    }

    /** Keeps one unchanged line at each end, and drops the indentation that all lines share. */
    private static Hunk tightened(Hunk hunk) {
        List<String> all = hunk.lines();
        int from = 0;
        int to = all.size();
        while (from + 1 < to
                && all.get(from).startsWith(" ")
                && all.get(from + 1).startsWith(" ")) {
            from++;
        }
        while (from + 1 < to
                && all.get(to - 1).startsWith(" ")
                && all.get(to - 2).startsWith(" ")) {
            to--;
        }
        int indent = all.subList(from, to).stream()
                .filter(line -> !line.startsWith("\\") && !line.isBlank() && line.length() > 1)
                .mapToInt(line -> (int) line.chars()
                        .skip(1)
                        .takeWhile(c -> c == ' ')
                        .limit(line.length() - 2L)
                        .count())
                .min()
                .orElse(0);
        List<String> lines = all.subList(from, to).stream()
                .map(line -> line.startsWith("\\") || line.length() <= indent
                        ? line
                        : line.charAt(0) + line.substring(1 + indent))
                .toList();
        return new Hunk(hunk.oldStart() + from, hunk.oldCount(), hunk.newStart() + from, hunk.newCount(), lines);
    }

    private static Line totals(Preview.Diff diff, Catalogue language) {
        long files =
                diff.files().stream().filter(file -> !file.path().endsWith("/")).count();
        int hunks = diff.files().stream().mapToInt(file -> file.hunks().size()).sum();
        boolean countsHunks = hunks > Math.max(1, files) && diff.added() + diff.removed() > 0;
        return Line.of(files > 1 ? language.tr("{0} files", files) + "  " : "", Role.TEXT)
                .plus(counts(diff.added(), diff.removed()))
                .plus(countsHunks ? " " + language.tr("in {0} hunks", hunks) : "", Role.MUTED);
    }

    private void warn(List<Phrase> warnings, Catalogue language) {
        warnings.forEach(warning -> words(language.text(warning), Role.WARNING.style()));
    }

    private void file(Preview.File file, List<Phrase> warnings, Catalogue language) {
        stops.add(lines.size());
        words(language.text(file.heading()), Role.HEADING.bold());
        warn(warnings, language);
        for (int i = 0; i < file.hunks().size(); i++) {
            Hunk hunk = file.hunks().get(i);
            if (i > 0) {
                stops.add(lines.size());
                lines.add(
                        digits == 0
                                ? Line.of("⋮ " + language.tr("line {0}", hunk.newStart()), Role.MUTED)
                                : Line.spaces(digits + 1).plus("⋮", Role.MUTED));
            }
            hunk(file.path(), hunk);
        }
        words(language.text(file.warning()), Role.WARNING.style());
        words(language.text(file.note()), Role.MUTED.style());
    }

    /** A removed line has its number in the old file; the others have theirs in the new. A narrow screen gets as little around the change as will do. */
    private void hunk(String path, Hunk whole) {
        Hunk hunk = digits == 0 ? tightened(whole) : whole;
        int oldNumber = Math.max(1, hunk.oldStart());
        int newNumber = Math.max(1, hunk.newStart());
        for (HunkColours.Row row : HunkColours.of(path, hunk)) {
            if (row.sign() == '\\') {
                lines.addAll(Wrapper.words(row.text(), width));
                continue;
            }
            String number = String.valueOf(row.sign() == '-' ? oldNumber : newNumber);
            Line gutter = Line.of(String.valueOf(row.sign()), row.role());
            Line further = Line.of("↳", row.role() == Role.TEXT ? Role.MUTED : row.role());
            if (digits > 0) {
                gutter = Line.spaces(digits - number.length())
                        .plus(number + " ", Role.MUTED)
                        .plus(gutter)
                        .plus(" ", Role.TEXT);
                further = Line.spaces(digits + 1).plus(further).plus(" ", Role.TEXT);
            }
            lines.addAll(Wrapper.prefixed(
                    gutter, further, Wrapper.code(row.text(), Math.max(2, width - gutter.width()))));
            oldNumber += row.sign() == '+' ? 0 : 1;
            newNumber += row.sign() == '-' ? 0 : 1;
        }
    }

    private void words(String text, Style style) {
        if (!text.isBlank()) {
            lines.addAll(Wrapper.words(Line.of(Sanitizer.escaped(text.strip()).replace("\n", "\\n"), style), width));
        }
    }
}
