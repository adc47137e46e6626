package dev.wick.provider.repair;

import dev.wick.base.Json;
import dev.wick.protocol.Part;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Tokens;
import dev.wick.protocol.Usage;
import dev.wick.provider.Reply;
import dev.wick.provider.StreamListener;
import java.util.List;

/** Passes a reply on to a listener, and notices when its text or its thinking has fallen into saying one thing without end. */
public final class Repetition implements StreamListener {
    /** So much must repeat before a reply is stopped, since tables and test data repeat too. */
    static final int ENDLESS_CHARS = 16_000;

    /** A longer look finds a longer passage that repeats. */
    private static final int LONGEST_SPAN = 4 * ENDLESS_CHARS;

    /** Less will do for a reply that has run into the output limit. */
    private static final int CUT_OFF_CHARS = 2000;

    private static final int MIN_COPIES = 8;
    private static final int CHECK_EVERY = 2000;
    private static final String NOTE = "\n[This was repeated many times. The rest is left out.]";

    private final StreamListener listener;
    private final StringBuilder text = new StringBuilder();
    private final StringBuilder thinking = new StringBuilder();
    private boolean isEndless;

    public Repetition(StreamListener listener) {
        this.listener = listener;
    }

    @Override
    public void text(String delta) {
        add(text, delta);
        listener.text(delta);
    }

    @Override
    public void thinking(String delta) {
        add(thinking, delta);
        listener.thinking(delta);
    }

    @Override
    public void callStarted(String toolName) {
        listener.callStarted(toolName);
    }

    public boolean isEndless() {
        return isEndless;
    }

    /** What has come so far, with one copy of what repeats. The server has not counted it, so its usage is estimated. */
    public Reply stopped(long promptTokens) {
        return shortened(
                new Usage(promptTokens, 0, 0, Tokens.in(text.toString()) + Tokens.in(thinking.toString()), null));
    }

    /** Returns {@code reply}, without the repetition if that is what used up its output limit. */
    public Reply checked(Reply reply) {
        boolean repeats = reply.stop() == Stop.LENGTH
                && reply.parts().stream().noneMatch(Part.Call.class::isInstance)
                && (periodOf(text) > 0 || periodOf(thinking) > 0);
        return repeats ? shortened(reply.usage()) : reply;
    }

    private Reply shortened(Usage usage) {
        List<Part> parts = List.of(new Part.Reasoning(once(thinking), Json.ABSENT), new Part.Text(once(text)));
        return new Reply(parts, Stop.LENGTH, "", usage, Reply.Flaw.REPEATS);
    }

    private void add(StringBuilder to, String delta) {
        int checks = to.length() / CHECK_EVERY;
        to.append(delta);
        if (to.length() / CHECK_EVERY > checks && (period(to, ENDLESS_CHARS) > 0 || period(to, LONGEST_SPAN) > 0)) {
            isEndless = true;
        }
    }

    private static String once(StringBuilder text) {
        int period = periodOf(text);
        if (period == 0) {
            return text.toString();
        }
        int end = text.length();
        while (end > period && text.charAt(end - 1) == text.charAt(end - 1 - period)) {
            end--;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end)
                        .stripTrailing()
                + NOTE;
    }

    private static int periodOf(StringBuilder text) {
        for (int span = LONGEST_SPAN; span >= CUT_OFF_CHARS; span /= 2) {
            int period = period(text, span);
            if (period > 0) {
                return period;
            }
        }
        return 0;
    }

    /** The length of the shortest text of which the last {@code span} characters are many copies, or 0. */
    private static int period(StringBuilder text, int span) {
        if (text.length() < span) {
            return 0;
        }
        String tail = text.substring(text.length() - span);
        int longest = span / MIN_COPIES;
        // If the tail repeats, then the first place where its start comes again is one period on.
        int period = tail.substring(0, 3 * longest).indexOf(tail.substring(0, 2 * longest), 1);
        return period > 0 && tail.regionMatches(0, tail, period, span - period) ? period : 0;
    }
}
