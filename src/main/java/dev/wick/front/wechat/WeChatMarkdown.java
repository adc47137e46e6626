package dev.wick.front.wechat;

import dev.wick.front.chat.RichText;
import java.util.regex.Pattern;

/** Writes {@link RichText} as the Markdown that WeChat shows, so that none of the text itself is read as markup. */
final class WeChatMarkdown {
    static final int MAX_CHARS = 4000;

    /** What could start emphasis, code, a tag or a link. An underscore inside a word cannot. */
    private static final Pattern MARKUP =
            Pattern.compile("[\\\\`*~<]|](?=[(\\[:])|&(?=#?\\w+;)|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])");

    private WeChatMarkdown() {}

    /** Italics and the like are left out, since WeChat shows their marks beside Chinese text. */
    static String of(RichText text) {
        StringBuilder out = new StringBuilder();
        boolean isAfterBlock = false;
        for (RichText.Span span : text.spans()) {
            boolean isBlock = span.marks().contains(RichText.Mark.BLOCK);
            // A fence works only at the start of a line.
            boolean needsBreak = isBlock
                    ? !out.isEmpty() && out.charAt(out.length() - 1) != '\n'
                    : isAfterBlock && !span.text().startsWith("\n");
            out.append(needsBreak ? "\n" : "").append(isBlock ? fenced(span.text(), span.language()) : inline(span));
            isAfterBlock = isBlock;
        }
        return out.length() <= MAX_CHARS ? out.toString() : fenced(text.plain(), "");
    }

    private static String inline(RichText.Span span) {
        if (span.marks().contains(RichText.Mark.CODE) && span.text().matches("[^`\\n]+")) {
            return "`" + span.text() + "`";
        }
        return MARKUP.matcher(span.text()).replaceAll("\\\\$0");
    }

    private static String fenced(String code, String language) {
        String ticks = longerThanAnyIn(code, "`");
        String tildes = longerThanAnyIn(code, "~");
        String fence = ticks.length() <= tildes.length() + 3 ? ticks : tildes;
        return fence + language + "\n" + code + (code.endsWith("\n") ? "" : "\n") + fence;
    }

    private static String longerThanAnyIn(String code, String mark) {
        String fence = mark.repeat(3);
        while (code.contains(fence)) {
            fence += mark;
        }
        return fence;
    }
}
