package dev.wick.tool.file;

import static java.util.stream.Collectors.joining;

import dev.wick.os.file.Diff;
import dev.wick.os.file.TextFile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds a text in a file although its white space differs: indentation, spaces within or after a line, or blank lines.
 * Lines that the model leaves as they are keep the file's own bytes.
 */
final class LooseMatch {
    private record Span(int start, int end) {}

    private final String text;
    private final String old;
    private final boolean startsWithLineEnd;
    private final boolean endsWithLineEnd;
    private final BitSet starts = new BitSet();
    /** The end of the last match. */
    private int end;

    LooseMatch(String text, String old) {
        this.text = text;
        this.old = old;
        startsWithLineEnd = old.startsWith("\n", Indentation.of(old).length());
        endsWithLineEnd = old.contains("\n") && isBlank(old.substring(old.lastIndexOf('\n')));
        String wanted = squeezed(old);
        String whole = wanted.isEmpty() ? "" : squeezed(text);
        int inText = -1;
        int inWhole = -1;
        BitSet found = whole.isEmpty() ? new BitSet() : Occurrences.of(whole, wanted, true);
        for (int at = found.nextSetBit(0); at >= 0; at = found.nextSetBit(at + 1)) {
            if (fitsAt(whole, at, at + wanted.length())) {
                inText = skip(inText, marksIn(whole, inWhole + 1, at + 1));
                inWhole = at;
                starts.set(inText);
            }
        }
        if (!starts.isEmpty()) {
            end = skip(inText, marksIn(wanted, 1, wanted.length())) + 1;
        }
    }

    /** Where each match has its first character that is no white space. */
    BitSet starts() {
        return starts;
    }

    /** For the only match. */
    List<TextFile.Change> changesTo(String replacement) {
        int start = starts.nextSetBit(0);
        int lineStart = text.lastIndexOf('\n', start) + 1;
        String before = text.substring(lineStart, start);
        String after = text.substring(end, endOfLine(end)).replace("\n", "");
        String given = old;
        String wanted = replacement;
        // With the rest of its first and last line, the match is made of whole lines.
        if (!isBlank(before)) {
            wanted = before
                    + wanted.substring(Math.min(
                            Indentation.of(old).length(), Indentation.of(wanted).length()));
            given = before + given.substring(Indentation.of(old).length());
        }
        if (!isBlank(after)) {
            String spaces = old.substring(old.stripTrailing().length());
            wanted =
                    (wanted.endsWith(spaces) ? wanted.substring(0, wanted.length() - spaces.length()) : wanted) + after;
            given = given.stripTrailing() + after;
        }
        if (!given.endsWith("\n")) {
            given += "\n";
            wanted += "\n";
        }
        return changes(given, wanted, lineStart);
    }

    private List<TextFile.Change> changes(String given, String wanted, int lineStart) {
        List<String> lines = linesOf(given);
        List<Span> places = placesOf(lines, lineStart);
        List<Integer> filled = IntStream.range(0, lines.size())
                .filter(i -> !isBlank(lines.get(i)))
                .boxed()
                .toList();
        Indentation indentation = new Indentation(
                filled.stream().map(lines::get).toList(),
                filled.stream()
                        .map(i -> text.substring(
                                places.get(i).start(), places.get(i).end()))
                        .toList(),
                linesOf(wanted),
                text);
        List<TextFile.Change> changes = new ArrayList<>();
        int line = 0;
        int offset = 0;
        for (Diff.Edit edit : Diff.edits(given, wanted)) {
            int first = line + linesOf(given.substring(offset, edit.start())).size();
            line = first + linesOf(given.substring(edit.start(), edit.end())).size();
            offset = edit.end();
            int near = Math.abs(Collections.binarySearch(filled, first));
            String added = linesOf(wanted.substring(edit.newStart(), edit.newEnd())).stream()
                    .map(each -> indentation.fit(each, near))
                    .collect(joining());
            int from = first < lines.size()
                    ? places.get(first).start()
                    : places.get(first - 1).end();
            changes.add(new TextFile.Change(
                    from, line > first ? places.get(line - 1).end() : from, added));
        }
        return WholeLines.keepingEnd(text, changes);
    }

    /** The stretch of the file for each of the model's lines. A blank line that the file lacks gets an empty one. */
    private List<Span> placesOf(List<String> lines, int lineStart) {
        int at = lineStart;
        for (int i = 0; isBlank(lines.get(i)) && at > 0; i++) {
            int previous = text.lastIndexOf('\n', at - 2) + 1;
            at = isBlank(text.substring(previous, at)) ? previous : at;
        }
        List<Span> places = new ArrayList<>();
        for (String line : lines) {
            while (!isBlank(line) && at < text.length() && isBlank(text.substring(at, endOfLine(at)))) {
                at = endOfLine(at);
            }
            int next = isBlank(line) && !isBlank(text.substring(at, endOfLine(at))) ? at : endOfLine(at);
            places.add(new Span(at, next));
            at = next;
        }
        return places;
    }

    /** A match may not begin or end inside a word, and has a line end where the model's text has one. */
    private boolean fitsAt(String whole, int start, int stop) {
        boolean opensLine = start == 0 || whole.charAt(start - 1) == '\n';
        boolean closesLine = stop == whole.length() || whole.charAt(stop) == '\n';
        return (opensLine || !(startsWithLineEnd || (isWord(whole.charAt(start - 1)) && isWord(whole.charAt(start)))))
                && (closesLine || !(endsWithLineEnd || (isWord(whole.charAt(stop - 1)) && isWord(whole.charAt(stop)))));
    }

    /** Keeps one line end of each run of white space that has any, and one space between two words. */
    private static String squeezed(String text) {
        StringBuilder kept = new StringBuilder(text.length());
        char gap = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!isMark(c)) {
                gap = c == '\n' || gap == '\n' ? '\n' : ' ';
                continue;
            }
            if (gap != 0 && !kept.isEmpty() && (gap == '\n' || (isWord(c) && isWord(kept.charAt(kept.length() - 1))))) {
                kept.append(gap);
            }
            gap = 0;
            kept.append(c);
        }
        return kept.toString();
    }

    /** The place in the file that is {@code marks} visible characters after {@code from}. */
    private int skip(int from, int marks) {
        int at = from;
        for (int left = marks; left > 0; ) {
            left -= isMark(text.charAt(++at)) ? 1 : 0;
        }
        return at;
    }

    private int endOfLine(int from) {
        int feed = text.indexOf('\n', from);
        return feed < 0 ? text.length() : feed + 1;
    }

    private static int marksIn(String text, int from, int to) {
        int marks = 0;
        for (int i = from; i < to; i++) {
            marks += isMark(text.charAt(i)) ? 1 : 0;
        }
        return marks;
    }

    private static List<String> linesOf(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split("(?<=\n)"));
    }

    private static boolean isBlank(String line) {
        return marksIn(line, 0, line.length()) == 0;
    }

    private static boolean isMark(char c) {
        return c != '\n' && !Indentation.isSpace(c);
    }

    private static boolean isWord(char c) {
        return c == '_' || (Character.isLetterOrDigit(c) && !Character.isIdeographic(c));
    }
}
