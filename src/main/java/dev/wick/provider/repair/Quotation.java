package dev.wick.provider.repair;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Markdown from front to back, to tell whether a place in it is quoted: in a fence, in backticks or the like. */
final class Quotation {
    private static final Pattern FENCE =
            Pattern.compile("[ \\t>]*+(?:(?:[-*+]|\\d{1,9}[.)]) ++)?(`{3,}+|~{3,}+)([^\\n]*+)");
    private static final Pattern QUOTED_LINE = Pattern.compile(" {0,3}>| {4}|\\t");
    private static final String QUOTE_MARKS = "`\"'“‘「『";

    private final String text;
    private int at;
    private int lineStart;
    /** The marks that opened the present fence, or "". */
    private String fence = "";
    /** How many backticks opened the present span of code, or 0. */
    private int backticks;

    Quotation(String text) {
        this.text = text;
    }

    /** Reads on to {@code position}, which must not lie before an earlier one. */
    boolean covers(int position) {
        while (at < position) {
            if (at != lineStart || !readFence()) {
                readCharacter();
            }
        }
        return at > position
                || !fence.isEmpty()
                || backticks > 0
                || (position > 0 && QUOTE_MARKS.indexOf(text.charAt(position - 1)) >= 0)
                || QUOTED_LINE.matcher(text).region(lineStart, position).lookingAt();
    }

    /** Goes on from {@code position} without reading what lies before, since marks inside a call mean nothing outside. */
    void skipTo(int position) {
        at = Math.max(at, position);
    }

    private boolean readFence() {
        Matcher line = FENCE.matcher(text).region(at, text.length());
        if (!line.lookingAt()) {
            return false;
        }
        String marks = line.group(1);
        if (fence.isEmpty()) {
            if (marks.startsWith("`") && line.group(2).contains("`")) {
                return false; // a span of code
            }
            fence = marks;
            backticks = 0;
        } else if (marks.startsWith(fence) && line.group(2).isBlank()) {
            fence = "";
        }
        at = line.end();
        return true;
    }

    private void readCharacter() {
        int start = at++;
        if (text.charAt(start) == '\n') {
            // A span ends with its paragraph. Three backticks after other words are a careless fence, which does not.
            if (backticks < 3 && text.substring(lineStart, start).isBlank()) {
                backticks = 0;
            }
            lineStart = at;
        } else if (text.charAt(start) == '`' && fence.isEmpty()) {
            while (at < text.length() && text.charAt(at) == '`') {
                at++;
            }
            if (backticks == 0) {
                backticks = at - start;
            } else if (backticks == at - start) {
                backticks = 0;
            }
        }
    }
}
