package dev.wick.front.tui.pane;

import static java.util.Objects.requireNonNull;

import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import dev.wick.text.Style;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Finds places in laid-out text in ways that do not depend on where its lines were broken. */
final class TextSearch {
    private TextSearch() {}

    /** The lines where a match starts. Case, spaces and borders are ignored, so a match may run over a break. */
    static List<Integer> linesWith(List<Line> lines, String query) {
        StringBuilder text = new StringBuilder();
        NavigableMap<Integer, Integer> lineAtOffset = new TreeMap<>();
        for (int i = 0; i < lines.size(); i++) {
            lineAtOffset.put(text.length(), i);
            lines.get(i).spans().stream()
                    .filter(span -> span.style().role() != Role.BORDER)
                    .forEach(span -> text.append(folded(span.text())));
        }
        String wanted = folded(Sanitizer.drawable(query, 0));
        Set<Integer> found = new LinkedHashSet<>();
        for (int at = wanted.isEmpty() ? -1 : text.indexOf(wanted);
                at >= 0;
                at = text.indexOf(wanted, at + wanted.length())) {
            found.add(requireNonNull(lineAtOffset.floorEntry(at)).getValue());
        }
        return List.copyOf(found);
    }

    /** Marks the matches in a line. On the current line they stand out more; a match that runs over it marks all of it. */
    static Line highlighted(Line line, String query, boolean isCurrent) {
        UnaryOperator<Style> mark =
                style -> isCurrent ? Role.SELECTED.bold() : style.with(Style.UNDERLINE | Style.BOLD);
        String text = line.text();
        Line result = Line.EMPTY;
        int done = 0;
        for (int at = 0; at < text.length(); at++) {
            if (at >= done && text.regionMatches(true, at, query, 0, query.length())) {
                result = result.plus(line.slice(done, at))
                        .plus(line.slice(at, at + query.length()).restyled(mark));
                done = at + query.length();
            }
        }
        return done == 0 && isCurrent ? line.restyled(mark) : result.plus(line.slice(done, text.length()));
    }

    static int lettersIn(List<Line> lines) {
        return lines.stream().mapToInt(TextSearch::lettersIn).sum();
    }

    /** The line that holds the letter after the first {@code letters}. */
    static int lineAfterLetters(List<Line> lines, int letters) {
        int seen = 0;
        for (int i = 0; i < lines.size(); i++) {
            seen += lettersIn(lines.get(i));
            if (seen > letters || letters == 0) {
                return i;
            }
        }
        return Math.max(0, lines.size() - 1);
    }

    private static int lettersIn(Line line) {
        return (int) line.text().codePoints().filter(Character::isLetterOrDigit).count();
    }

    private static String folded(String text) {
        return text.replace(" ", "").toLowerCase(Locale.ROOT);
    }
}
