package dev.wick.front.tui.edit;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text being written, and its caret. The caret moves by grapheme, and over a folded paste as over one character. */
public final class Draft {
    private static final int FOLD_FROM_LINES = 8;
    private static final int FOLD_FROM_CHARS = 1000;
    /** No grapheme is longer, so a search for the one before the caret may start this far back. */
    private static final int LONGEST_GRAPHEME = 128;

    private static final Pattern GRAPHEME = Pattern.compile("\\X");

    /** A stretch of the text that shows as one label. */
    record Fold(int start, int end, Phrase label) {}

    private final List<Fold> folds = new ArrayList<>();
    private String text = "";
    private int caret;
    private String killed = "";

    public String text() {
        return text;
    }

    public int caret() {
        return caret;
    }

    public boolean isEmpty() {
        return text.isEmpty();
    }

    public void set(String content) {
        replace(0, text.length(), "");
        insert(content);
    }

    /** Long text is folded. */
    public void insert(String addition) {
        int start = caret;
        replace(caret, caret, addition);
        long lines = addition.lines().count();
        if (lines >= FOLD_FROM_LINES || addition.length() >= FOLD_FROM_CHARS) {
            folds.add(new Fold(
                    start,
                    caret,
                    lines > 1
                            ? phrase("[{0} lines]", lines)
                            : phrase("[{0} characters]", addition.codePointCount(0, addition.length()))));
        }
    }

    /** Leaves the caret after the replacement. */
    public void replace(int start, int end, String replacement) {
        int shift = replacement.length() - (end - start);
        text = text.substring(0, start) + replacement + text.substring(end);
        caret = end + shift;
        folds.removeIf(fold -> fold.start() < end && fold.end() > start);
        folds.replaceAll(
                fold -> fold.start() >= end ? new Fold(fold.start() + shift, fold.end() + shift, fold.label()) : fold);
    }

    public void moveTo(int offset) {
        caret = offset;
    }

    public void deleteTo(int offset) {
        replace(Math.min(caret, offset), Math.max(caret, offset), "");
    }

    /** Deletes, keeping the text for {@link #yank}. */
    public void killTo(int offset) {
        killed = offset == caret ? killed : text.substring(Math.min(caret, offset), Math.max(caret, offset));
        deleteTo(offset);
    }

    public void killAll() {
        caret = text.length();
        killTo(0);
    }

    public void yank() {
        insert(killed);
    }

    /** Swaps the graphemes around the caret, or the last two at the end of a line. */
    public void transpose() {
        int middle = caret == lineEnd() ? before(caret) : caret;
        int start = before(middle);
        int end = after(middle);
        if (start < middle) {
            replace(start, end, text.substring(middle, end) + text.substring(start, middle));
        }
    }

    public int before(int offset) {
        for (Fold fold : folds) {
            if (fold.end() == offset) {
                return fold.start();
            }
        }
        int from = Math.max(0, offset - LONGEST_GRAPHEME);
        for (Fold fold : folds) {
            from = fold.end() < offset ? Math.max(from, fold.end()) : from;
        }
        int start = from;
        for (Matcher grapheme = GRAPHEME.matcher(text.substring(from, offset)); grapheme.find(); ) {
            start = from + grapheme.start();
        }
        return start;
    }

    public int after(int offset) {
        int limit = Math.min(text.length(), offset + LONGEST_GRAPHEME);
        for (Fold fold : folds) {
            if (fold.start() == offset) {
                return fold.end();
            }
            limit = fold.start() > offset ? Math.min(limit, fold.start()) : limit;
        }
        Matcher grapheme = GRAPHEME.matcher(text.substring(offset, limit));
        return grapheme.lookingAt() ? offset + grapheme.end() : offset;
    }

    public int lineStart() {
        return back(caret, c -> c != '\n');
    }

    public int lineEnd() {
        return forward(caret, c -> c != '\n');
    }

    public int wordStart() {
        return back(back(caret, c -> !Character.isLetterOrDigit(c)), Character::isLetterOrDigit);
    }

    public int wordEnd() {
        return forward(forward(caret, c -> !Character.isLetterOrDigit(c)), Character::isLetterOrDigit);
    }

    /** The start of the run of non-spaces before the caret. */
    public int tokenStart() {
        return back(back(caret, Character::isWhitespace), c -> !Character.isWhitespace(c));
    }

    Optional<Fold> foldAt(int start) {
        return folds.stream().filter(fold -> fold.start() == start).findFirst();
    }

    private int back(int from, IntPredicate passes) {
        int at = from;
        while (at > 0 && passes.test(classOf(before(at)))) {
            at = before(at);
        }
        return at;
    }

    private int forward(int from, IntPredicate passes) {
        int at = from;
        while (at < text.length() && passes.test(classOf(at))) {
            at = after(at);
        }
        return at;
    }

    /** A fold counts as a letter. */
    private int classOf(int start) {
        return foldAt(start).isPresent() ? 'x' : text.codePointAt(start);
    }
}
