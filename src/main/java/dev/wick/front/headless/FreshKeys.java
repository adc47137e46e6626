package dev.wick.front.headless;

import dev.wick.os.device.Receipts;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** A terminal's input, without the keys that were pressed before it had shown the latest prompt. */
final class FreshKeys {
    private static final int ESC = 0x1B;
    private static final long POLL_MILLIS = 20;
    private static final long ANSWER_MILLIS = 1000;

    private final InputStream in;
    private final Receipts receipts;

    FreshKeys(InputStream in, Consumer<String> terminal) {
        this.in = in;
        this.receipts = new Receipts(terminal);
    }

    /** Drops the keys that have arrived so far. */
    void dropWaiting() throws IOException {
        while (in.available() > 0) {
            if (in.read() == ESC && in.available() > 0) {
                readSequence();
            }
        }
    }

    /** Call this when a prompt has been written. */
    void startAfterShown() {
        receipts.ask(0);
    }

    /** Drops keys until the prompt has been shown. A terminal that has never answered gets a second to do so. */
    void awaitShown() throws IOException, InterruptedException {
        while (receipts.isTooEarly() || (receipts.isWaiting() && arrivesWithin(ANSWER_MILLIS))) {
            int next = in.read();
            if (next == ESC) {
                readSequence();
            } else if (next < 0) {
                return;
            }
            receipts.askAgainIfWaiting();
        }
    }

    /** The next byte that counts, or -1 at the end. Keys that send a sequence, such as the arrows, are left out. */
    int read() throws IOException {
        while (true) {
            int next = in.read();
            if (next == ESC) {
                readSequence();
            } else if (next < 0 || !receipts.isTooEarly()) {
                return next;
            }
            receipts.askAgainIfWaiting();
        }
    }

    boolean arrivesWithin(long millis) throws IOException, InterruptedException {
        for (long waited = 0; waited < millis && in.available() == 0; waited += POLL_MILLIS) {
            Thread.sleep(POLL_MILLIS);
        }
        return in.available() > 0;
    }

    private void readSequence() throws IOException {
        int last = in.read();
        while (last == ESC || last == '[' || last == ';' || Character.isDigit(last)) {
            last = in.read();
        }
        if (last == 'R') {
            receipts.answered(0);
        }
    }
}
