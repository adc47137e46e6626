package dev.wick.os.device;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells when the user's terminal has shown a frame. After the frame, the terminal is asked for its cursor position. Its
 * answer travels in line with the keys, so a key that comes after the answer was pressed with the frame on the screen.
 */
public final class Receipts {
    /** A time that never comes, and that a span can be added to. */
    public static final long NEVER = Long.MAX_VALUE / 2;

    private static final String REQUEST = "\033[6n";

    /** Stands for one frame. */
    public final class Receipt {
        private final long number;
        private final long writtenAt;
        private long answeredAt = NEVER;

        private Receipt(long number, long writtenAt) {
            this.number = number;
            this.writtenAt = writtenAt;
        }

        /** {@link #NEVER} until the answer is in. For a terminal that has never answered, it is the time of writing. */
        public long shownAt() {
            return answers == 0 ? writtenAt : answeredAt;
        }
    }

    private final Consumer<String> terminal;
    private long requests;
    private long answers;
    private @Nullable Receipt awaited;

    public Receipts(Consumer<String> terminal) {
        this.terminal = terminal;
    }

    /** Whether a receipt is open, or would be if this terminal turned out to answer. */
    public boolean isWaiting() {
        return awaited != null;
    }

    /** Whether a key that arrives now is known to be older than the frame that was last asked about. */
    public boolean isTooEarly() {
        return isWaiting() && answers > 0;
    }

    /** Asks about the frame that has just been written. Earlier receipts that are still open stay open for ever. */
    public Receipt ask(long now) {
        send();
        awaited = new Receipt(requests, now);
        return awaited;
    }

    /** Returns a request to add to the first frame, which finds out early whether this terminal answers at all. */
    public String firstRequest() {
        if (requests > 0) {
            return "";
        }
        requests++;
        return REQUEST;
    }

    public void answered(long time) {
        if (answers == requests) {
            return; // it answers another program
        }
        answers++;
        if (awaited != null && answers >= awaited.number) {
            awaited.answeredAt = time;
            awaited = null;
        }
    }

    /**
     * Call this at each sign of life from the terminal. An answer can get lost, as when an editor has the keyboard.
     * Answers are only counted, so the answer to a later request makes up for it.
     */
    public void askAgainIfWaiting() {
        if (isTooEarly()) {
            send();
        }
    }

    private void send() {
        requests++;
        terminal.accept(REQUEST);
    }
}
