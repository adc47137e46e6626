package dev.wick.tool.search;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.wick.os.file.Encoding;
import dev.wick.os.file.TextFile;
import dev.wick.tool.ToolException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/**
 * Finds the lines that match a pattern, in time linear in the text. The regular expression engine is slow, so it only
 * sees the lines that a {@link RunFilter} lets through.
 */
public final class LineSearch {
    /** {@code column} is -1 for a line that does not match, but stands near one that does. */
    public record Hit(int number, int column, String line) {
        boolean matches() {
            return column >= 0;
        }
    }

    /** How many lines to give around each match. */
    public record Around(int before, int after) {
        public static final Around NONE = new Around(0, 0);
    }

    /** Linear is not always quick: each character may cost as many steps as the pattern is long. */
    private static final Duration TIME_PER_FILE = Duration.ofSeconds(10);

    private final Duration timePerFile;
    private final Pattern pattern;
    private final RunFilter filter;

    public LineSearch(String expression) throws ToolException {
        this(expression, TIME_PER_FILE);
    }

    public LineSearch(String expression, Duration timePerFile) throws ToolException {
        this.timePerFile = timePerFile;
        PatternLimits.check(expression);
        try {
            pattern = Pattern.compile(expression);
        } catch (PatternSyntaxException e) {
            throw new ToolException("The pattern is not valid RE2 (" + e.getDescription()
                    + "). Put a backslash before ( ) [ ] { } . * + ? to match them.");
        }
        filter = new RunFilter(expression);
    }

    /** Nothing for a binary file. If time runs out, the last hit says so in place of its line. */
    public List<Hit> in(byte[] content, int limit) {
        return in(content, Encoding.UNNAMED, limit, Around.NONE);
    }

    /** {@code limit} counts the lines around matches too. */
    public List<Hit> in(byte[] content, Encoding encoding, int limit, Around around) {
        // Short of UTF-16, every encoding spells ASCII alike, so most files need no decoding.
        boolean mayBeWide = encoding.isForOneFile() || (content.length > 1 && (content[0] <= 0 || content[1] <= 0));
        if (!mayBeWide && !filter.mayMatch(content)) {
            return List.of();
        }
        return TextFile.of(content, encoding)
                .map(file -> in(file.text(), limit, around))
                .orElse(List.of());
    }

    private List<Hit> in(String text, int limit, Around around) {
        Deque<Hit> earlier = new ArrayDeque<>();
        int shownUpTo = 0;
        List<Hit> hits = new ArrayList<>();
        TimedLine timed = new TimedLine(System.nanoTime() + timePerFile.toNanos());
        int number = 0;
        try {
            for (Iterator<String> lines = new Lines(text); lines.hasNext() && hits.size() < limit; ) {
                String line = lines.next();
                number++;
                Matcher match = filter.mayMatch(line) ? pattern.matcher(timed.showing(line)) : null;
                if (match != null && match.find()) {
                    hits.addAll(earlier);
                    earlier.clear();
                    hits.add(new Hit(number, match.start(), line));
                    shownUpTo = number + around.after();
                } else if (number <= shownUpTo) {
                    hits.add(new Hit(number, -1, line));
                } else if (around.before() > 0) {
                    earlier.add(new Hit(number, -1, line));
                    if (earlier.size() > around.before()) {
                        earlier.remove();
                    }
                }
            }
        } catch (TimedLine.Late e) {
            hits.add(new Hit(
                    number,
                    0,
                    "[Not searched from here on: this file took over " + timePerFile.toSeconds()
                            + " s. Use a simpler pattern.]"));
        }
        return hits;
    }

    /** The engine cannot be stopped, except by the text that it reads. */
    private static final class TimedLine implements CharSequence {
        private static final int READS_PER_CHECK = 4096;

        private static final class Late extends RuntimeException {
            private static final long serialVersionUID = 1L;
        }

        private final long deadline;
        private String line = "";
        private int reads;

        TimedLine(long deadline) {
            this.deadline = deadline;
        }

        TimedLine showing(String next) {
            line = next;
            return this;
        }

        @Override
        public char charAt(int index) {
            if (++reads % READS_PER_CHECK == 0 && System.nanoTime() - deadline > 0) {
                throw new Late();
            }
            return line.charAt(index);
        }

        @Override
        public int length() {
            return line.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return line.subSequence(start, end);
        }

        @Override
        public String toString() {
            return line;
        }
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
