package dev.wick.front.tui.term;

import com.googlecode.lanterna.input.KeyStroke;
import com.googlecode.lanterna.input.KeyType;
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
    private final List<KeyStroke> ready = new ArrayList<>();
    private final StringBuilder burst = new StringBuilder();
    /** An Enter or Tab that came with other keys but no text, and stays a key unless text follows. */
    private @Nullable KeyStroke lone;

    private boolean burstHasLines;
    private long lastText = Long.MIN_VALUE / 2;

    /** {@code receipts} is given the terminal's answers, which arrive among the keys. */
    public Keyboard(Receipts receipts) {
        this.receipts = receipts;
    }

    /** Takes the bytes of one read. */
    public List<KeyStroke> feed(byte[] bytes, long now) {
        expire(now);
        List<KeyStroke> keys = new ArrayList<>();
        for (KeyStroke key : decoder.feed(bytes, now)) {
            if (key.getKeyType() == KeyType.CursorLocation) {
                receipts.answered(now);
            } else {
                keys.add(key);
            }
        }
        receipts.askAgainIfWaiting();
        boolean wheel = keys.size() >= WHEEL_ARROWS
                && (keys.stream().allMatch(key -> Keys.is(key, "up"))
                        || keys.stream().allMatch(key -> Keys.is(key, "down")));
        for (KeyStroke key : keys) {
            accept(wheel ? Keys.wheel(key.getKeyType() == KeyType.ArrowUp, now) : key, keys.size() == 1);
        }
        return drain();
    }

    /** The keys that silence until {@code now} has completed. */
    public List<KeyStroke> tick(long now) {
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

    Background background() {
        return decoder.background();
    }

    private void accept(KeyStroke key, boolean arrivedAlone) {
        String text = switch (Keys.name(key)) {
            case "enter" -> "\r";
            case "ctrl+j" -> "\n";
            case "tab" -> "\t";
            default -> Keys.isTyped(key) ? Keys.text(key) : "";
        };
        if (text.isEmpty()) {
            flush();
            ready.add(key);
            lastText = Keys.isText(key) ? key.getEventTime() : lastText;
            return;
        }
        // Taking a Tab for a key does no harm, so it needs a burst under way; a quick Enter must never submit.
        boolean followsText = !burst.isEmpty() || (key.getEventTime() - lastText < BURST_GAP && !Keys.is(key, "tab"));
        lastText = key.getEventTime();
        if (arrivedAlone && !followsText) {
            ready.add(key);
        } else {
            lone = Keys.isText(key) || followsText ? null : key;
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
            ready.add(lone != null ? lone : Keys.pasted(burst, lastText));
        }
        burst.setLength(0);
        lone = null;
        burstHasLines = false;
    }

    private List<KeyStroke> drain() {
        List<KeyStroke> drained = List.copyOf(ready);
        ready.clear();
        return drained;
    }
}
