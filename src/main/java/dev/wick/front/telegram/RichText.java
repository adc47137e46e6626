package dev.wick.front.telegram;

import static java.util.stream.Collectors.joining;

import dev.wick.base.Untranslated;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Formatted text for a chat. Text and tags stay apart until {@link #html}, so no text can become markup. */
record RichText(List<Span> spans) {
    static final RichText EMPTY = new RichText(List.of());

    /** Telegram takes 4096 characters and 100 tags. The rest is room for a label. */
    static final int PAGE_CHARS = 3900;

    private static final int PAGE_TAGS = 90;

    /** {@code tags} are the insides of opening tags, outermost first. */
    record Span(String text, List<String> tags) {
        String html() {
            String html = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
            for (int i = tags.size() - 1; i >= 0; i--) {
                html = "<" + tags.get(i) + ">" + html + "</" + tags.get(i).split(" ", 2)[0] + ">";
            }
            return html;
        }
    }

    static RichText of(String text, String... tags) {
        return text.isEmpty() ? EMPTY : new RichText(List.of(new Span(text, List.of(tags))));
    }

    /** A block of code. A {@code language} that is no plain name is left out. */
    @Untranslated
    static RichText code(String text, String language) {
        return language.matches("[\\w+#-]{1,20}")
                ? of(text, "pre", "code class=\"language-" + language + "\"")
                : of(text, "pre");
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

    String plain() {
        return spans.stream().map(Span::text).collect(joining());
    }

    String html() {
        return spans.stream().map(Span::html).collect(joining());
    }

    /** Parts that each fit a message, and together hold every character. */
    List<RichText> pages() {
        String text = plain();
        List<RichText> pages = new ArrayList<>();
        Deque<Span> rest = new ArrayDeque<>(spans);
        for (int start = 0; start < text.length(); ) {
            int end = breakBefore(text, start);
            List<Span> page = new ArrayList<>();
            for (int tags = 0; start < end && tags < PAGE_TAGS; ) {
                Span span = rest.remove();
                int taken = Math.min(span.text().length(), end - start);
                page.add(new Span(span.text().substring(0, taken), span.tags()));
                if (taken < span.text().length()) {
                    rest.addFirst(new Span(span.text().substring(taken), span.tags()));
                }
                start += taken;
                tags += span.tags().size();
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
