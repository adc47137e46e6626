package dev.wick.front.chat;

import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Formatted text for a chat. Text and marks stay apart until a transport writes them, so no text can become markup. */
public record RichText(List<Span> spans) {
    static final RichText EMPTY = new RichText(List.of());

    /** WeChat takes 4,000 characters, and Telegram 4,096 and 100 tags. The rest is room for a label and a hint. */
    public static final int PAGE_CHARS = 3500;

    private static final int PAGE_TAGS = 90;

    public enum Mark {
        BOLD,
        ITALIC,
        STRIKE,
        CODE,
        BLOCK
    }

    /** {@code language} is that of a block of code, or "". */
    public record Span(String text, List<Mark> marks, String language) {
        Span with(String part) {
            return new Span(part, marks, language);
        }
    }

    static RichText of(String text, Mark... marks) {
        return text.isEmpty() ? EMPTY : new RichText(List.of(new Span(text, List.of(marks), "")));
    }

    /** A block of code. A {@code language} that is no plain name is left out. */
    static RichText code(String text, String language) {
        String name = language.matches("[\\w+#-]{1,20}") ? language : "";
        return text.isEmpty() ? EMPTY : new RichText(List.of(new Span(text, List.of(Mark.BLOCK), name)));
    }

    /** Empty parts get no separator. */
    static RichText join(String separator, List<RichText> parts) {
        List<Span> spans = new ArrayList<>();
        for (RichText part : parts) {
            if (!spans.isEmpty() && !part.spans.isEmpty()) {
                spans.addAll(of(separator).spans);
            }
            spans.addAll(part.spans);
        }
        return new RichText(spans);
    }

    RichText plus(String separator, RichText next) {
        return join(separator, List.of(this, next));
    }

    public String plain() {
        return spans.stream().map(Span::text).collect(joining());
    }

    /** Parts that each fit a message, and together hold every character. */
    public List<RichText> pages() {
        String text = plain();
        List<RichText> pages = new ArrayList<>();
        Deque<Span> rest = new ArrayDeque<>(spans);
        for (int start = 0; start < text.length(); ) {
            int end = breakBefore(text, start);
            List<Span> page = new ArrayList<>();
            for (int tags = 0; start < end && tags < PAGE_TAGS; ) {
                Span span = rest.remove();
                int taken = Math.min(span.text().length(), end - start);
                page.add(span.with(span.text().substring(0, taken)));
                if (taken < span.text().length()) {
                    rest.addFirst(span.with(span.text().substring(taken)));
                }
                start += taken;
                tags += span.marks().size() + (span.language().isEmpty() ? 0 : 1);
            }
            pages.add(new RichText(page));
        }
        return pages;
    }

    /** Where the page that begins at {@code start} ends: after a line if it can, else a word, else a character. */
    private static int breakBefore(String text, int start) {
        int edge = start + PAGE_CHARS;
        if (edge >= text.length()) {
            return text.length();
        }
        int half = start + PAGE_CHARS / 2;
        String candidates = text.substring(half, edge);
        int gap = candidates.lastIndexOf(candidates.contains("\n") ? '\n' : ' ');
        if (gap >= 0) {
            return half + gap + 1;
        }
        return Character.isLowSurrogate(text.charAt(edge)) ? edge - 1 : edge;
    }
}
