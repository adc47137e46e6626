package dev.wick.tool;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.wick.os.TextFile;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/**
 * Finds the lines that match a pattern, in time linear in the text. The regular expression engine is slow, so it only
 * sees lines that hold some text which every match must.
 */
final class LineSearch {
    record Hit(int number, int column, String line) {}

    private static final String IGNORE_CASE = "(?i)";

    private final Pattern pattern;
    private final boolean ignoresCase;
    /** Every match holds one of these. None if that cannot be said. */
    private final List<String> needles;

    private final boolean needlesAreAscii;

    LineSearch(String expression) throws ToolException {
        try {
            pattern = Pattern.compile(expression);
        } catch (PatternSyntaxException e) {
            throw new ToolException("The pattern is not valid RE2 (" + e.getDescription()
                    + "). Put a backslash before ( ) [ ] { } . * + ? to match them.");
        }
        ignoresCase = expression.startsWith(IGNORE_CASE);
        List<String> required = RequiredText.of(expression.substring(ignoresCase ? IGNORE_CASE.length() : 0));
        needlesAreAscii = required.stream().allMatch(needle -> needle.chars().allMatch(c -> c < 0x80));
        needles = ignoresCase && !needlesAreAscii
                ? List.of()
                : required.stream().map(this::folded).toList();
    }

    /** Nothing for a binary file. */
    List<Hit> in(byte[] content, int limit) {
        // Short of UTF-16, every encoding spells ASCII alike, so most files need no decoding.
        boolean mayBeWide = content.length > 1 && (content[0] <= 0 || content[1] <= 0);
        if (needlesAreAscii
                && !needles.isEmpty()
                && !mayBeWide
                && needles.stream().noneMatch(folded(new String(content, StandardCharsets.ISO_8859_1))::contains)) {
            return List.of();
        }
        return TextFile.of(content).map(file -> in(file.text(), limit)).orElse(List.of());
    }

    private List<Hit> in(String text, int limit) {
        List<Hit> hits = new ArrayList<>();
        int number = 0;
        for (Iterator<String> lines = new Lines(text); lines.hasNext() && hits.size() < limit; ) {
            String line = lines.next();
            number++;
            if (mayMatch(folded(line))) {
                Matcher match = pattern.matcher(line);
                if (match.find()) {
                    hits.add(new Hit(number, match.start(), line));
                }
            }
        }
        return hits;
    }

    private boolean mayMatch(String line) {
        for (String needle : needles) {
            if (line.contains(needle)) {
                return true;
            }
        }
        return needles.isEmpty();
    }

    private String folded(String text) {
        return ignoresCase ? text.toLowerCase(Locale.ROOT) : text;
    }

    /** Splits at line feeds only, as read_file numbers lines. */
    private static final class Lines implements Iterator<String> {
        private final String text;
        private int start;

        Lines(String text) {
            this.text = text;
        }

        @Override
        public boolean hasNext() {
            return start < text.length();
        }

        @Override
        public String next() {
            int feed = text.indexOf('\n', start);
            String line = text.substring(start, feed < 0 ? text.length() : feed);
            start += line.length() + 1;
            return line;
        }
    }
}
