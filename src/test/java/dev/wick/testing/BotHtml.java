package dev.wick.testing;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads HTML as strictly as the Bot API does. */
public final class BotHtml {
    private static final Pattern TOKEN =
            Pattern.compile("<(/?)(b|i|s|u|pre|code)( class=\"language-[^\"<>]+\")?>|&(amp|lt|gt|quot);|([^<>&]+)");
    private static final Map<String, String> ENTITIES = Map.of("amp", "&", "lt", "<", "gt", ">", "quot", "\"");
    private static final int MAX_TAGS = 100;

    private BotHtml() {}

    /** The text that a reader sees; empty if a tag is unknown, unbalanced, inside code or one too many. */
    public static Optional<String> visibleText(String html) {
        StringBuilder text = new StringBuilder();
        Deque<String> open = new ArrayDeque<>();
        Matcher token = TOKEN.matcher(html);
        int tags = 0;
        for (int at = 0; at < html.length(); at = token.end()) {
            if (!token.region(at, html.length()).lookingAt()) {
                return Optional.empty();
            }
            if (token.group(2) == null) {
                text.append(token.group(4) == null ? token.group(5) : ENTITIES.get(token.group(4)));
            } else if (token.group(1).isEmpty() && !open.contains("code") && ++tags <= MAX_TAGS) {
                open.push(token.group(2));
            } else if (token.group(1).isEmpty() || !token.group(2).equals(open.poll())) {
                return Optional.empty();
            }
        }
        return Optional.of(text.toString()).filter(all -> open.isEmpty());
    }
}
