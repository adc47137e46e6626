package dev.wick.front.tui.term;

import dev.wick.os.device.Receipts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decodes input and tells typing from bursts. Text that arrives faster than fingers move is a paste, bracketed or not:
 * in it, Enter is a new line and Tab is a tab.
 */
public final class Keyboard {
    /** Keys closer together than this were not pressed one by one. */
    private static final long BURST_GAP = 10;
    /** A paste of several lines may come in packets this far apart. */
    private static final long PASTE_GAP = 120;
    /** This many of one arrow in one read is a wheel or a swipe. */
    private static final int WHEEL_ARROWS = 3;

    private final Receipts receipts;
    private final KeyDecoder decoder = new KeyDecoder();
    private final List<Key> ready = new ArrayList<>();
    private final StringBuilder burst = new StringBuilder();
    /** An Enter or Tab that came with other keys but no text, and stays a key unless text follows. */
    private @Nullable Key lone;

    private boolean burstHasLines;
    private long lastText = Long.MIN_VALUE / 2;

    /** {@code receipts} is given the terminal's answers, which arrive among the keys. */
    public Keyboard(Receipts receipts) {
        this.receipts = receipts;
    }

    /** Takes the bytes of one read. */
    public List<Key> feed(byte[] bytes, long now) {
        expire(now);
        List<Key> keys = new ArrayList<>();
        for (Key key : decoder.feed(bytes, now)) {
            if (key.is(KeyNames.CURSOR_POSITION)) {
                receipts.answered(now);
            } else {
                keys.add(key);
            }
        }
        receipts.askAgainIfWaiting();
        boolean wheel = keys.size() >= WHEEL_ARROWS
                && (keys.stream().allMatch(key -> key.is("up")) || keys.stream().allMatch(key -> key.is("down")));
        for (Key key : keys) {
            accept(wheel ? new Key(Key.Kind.NAMED, "wheel-" + key.text(), now) : key, keys.size() == 1);
        }
        return drain();
    }

    /** The keys that silence until {@code now} has completed. */
    public List<Key> tick(long now) {
        expire(now);
        return drain();
    }

    /** When to call {@link #tick}; {@link Long#MAX_VALUE} if there is no need. */
    public long deadline() {
        return Math.min(decoder.deadline(), burstDeadline());
    }

    /** Whether input has arrived that is not yet a key. */
    public boolean isMidKey() {
        return !burst.isEmpty() || decoder.isMidKey();
    }

    private void accept(Key key, boolean arrivedAlone) {
        String text = key.is("enter")
                ? "\r"
                : key.is("ctrl+j") ? "\n" : key.is("tab") ? "\t" : key.kind() == Key.Kind.TYPED ? key.text() : "";
        if (text.isEmpty()) {
            flush();
            ready.add(key);
            lastText = key.isText() ? key.time() : lastText;
            return;
        }
        // Taking a Tab for a key does no harm, so it needs a burst under way; a quick Enter must never submit.
        boolean followsText = !burst.isEmpty() || (key.time() - lastText < BURST_GAP && !key.is("tab"));
        lastText = key.time();
        if (arrivedAlone && !followsText) {
            ready.add(key);
        } else {
            lone = key.isText() || followsText ? null : key;
            burstHasLines |= text.equals("\r") || text.equals("\n");
            burst.append(burst.length() < KeyDecoder.MAX_PASTE_CHARS ? text : "");
        }
    }

    private long burstDeadline() {
        return burst.isEmpty() ? Long.MAX_VALUE : lastText + (burstHasLines && lone == null ? PASTE_GAP : BURST_GAP);
    }

    private void expire(long now) {
        if (now >= burstDeadline()) {
            flush();
        }
        if (now >= decoder.deadline()) {
            decoder.expire().forEach(key -> accept(key, true));
        }
    }

    private void flush() {
        if (!burst.isEmpty()) {
            ready.add(
                    lone != null
                            ? lone
                            : new Key(
                                    Key.Kind.PASTED,
                                    burst.toString().replace("\r\n", "\n").replace('\r', '\n'),
                                    lastText));
        }
        burst.setLength(0);
        lone = null;
        burstHasLines = false;
    }

    private List<Key> drain() {
        List<Key> drained = List.copyOf(ready);
        ready.clear();
        return drained;
    }
}
