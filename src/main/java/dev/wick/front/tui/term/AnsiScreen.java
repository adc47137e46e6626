package dev.wick.front.tui.term;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.googlecode.lanterna.TerminalPosition;
import com.googlecode.lanterna.TerminalSize;
import com.googlecode.lanterna.graphics.TextGraphics;
import com.googlecode.lanterna.input.KeyStroke;
import com.googlecode.lanterna.input.KeyType;
import com.googlecode.lanterna.screen.AbstractScreen;
import com.googlecode.lanterna.screen.Screen;
import dev.wick.base.Json;
import dev.wick.os.device.Receipts;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Lanterna's {@link Screen} on a {@link Device}. Input comes through {@link Keyboard} and output goes through {@link AnsiWriter},
 * because {@code TerminalScreen} splits keys on a slow link and sends many more bytes. One thread uses it; any may wake or stop it.
 */
public class AnsiScreen extends AbstractScreen {
    /**
     * Switches off what a program that was killed may have left on: extended keys in kitty's and in xterm's form, the keypad's own
     * codes, reports of the mouse and the focus, CRLF for Enter, inserting, a scrolling region and line-drawing characters.
     */
    private static final String PLAIN_MODES =
            "\033[=0;1u\033[>4m\033>\033[?9;1000;1002;1003;1004;1005;1015;6l\033[4;20l\033[r\033(B\017";

    /** Alternate screen, bracketed paste and the window's title saved. The launcher undoes these too. */
    private static final String ENTER = "\033[?1049h" + PLAIN_MODES + "\033[?2004h\033[22;2t";

    static final String MOUSE_OFF = "\033[?1006l\033[?1000l";
    private static final String HIDE_CURSOR = "\033[?25l";
    private static final String SHOW_CURSOR = "\033[?25h";
    private static final String LEAVE =
            "\033[?2026l\033[m\033[r" + MOUSE_OFF + "\033[?7h\033[?2004l" + SHOW_CURSOR + "\033[?1049l\033[23;2t";

    /** A smaller update arrives in one piece, and needs no guard against tearing. */
    private static final int TEARING_FROM = 300;

    /** No bytes means only that the loop should look around. */
    private record Input(byte[] bytes, long time) {}

    private final Device device;
    private final BlockingQueue<Input> inputs = new LinkedBlockingQueue<>();
    private final Receipts receipts = new Receipts(this::writeIfStarted);
    private final Keyboard keyboard = new Keyboard(receipts);
    private final Deque<KeyStroke> keys = new ArrayDeque<>();
    private final AnsiWriter writer = new AnsiWriter();
    private final StringBuilder extras = new StringBuilder();
    private final AtomicBoolean resized = new AtomicBoolean();
    private final AtomicBoolean started = new AtomicBoolean();
    private volatile boolean hungUp;
    private boolean contentIsUnknown;
    private boolean cursorIsHidden;

    AnsiScreen(Device device) {
        super(device.size(), Cell.BLANK);
        this.device = device;
    }

    /** Milliseconds on a clock that never goes back. */
    public static long now() {
        return System.nanoTime() / 1_000_000;
    }

    @Override
    public final void startScreen() throws IOException {
        if (started.get()) {
            return;
        }
        device.acquire(new Device.Listener() {
            @Override
            public void received(byte[] bytes) {
                inputs.add(new Input(bytes, now()));
            }

            @Override
            public void resized() {
                markResized();
            }

            @Override
            public void hungUp() {
                hungUp = true;
                wake();
            }
        });
        started.set(true);
        write(ENTER);
        contentIsUnknown = true;
        cursorIsHidden = false;
    }

    /** Leaves the terminal as it was found. */
    @Override
    public void stopScreen() {
        if (started.getAndSet(false)) {
            write(LEAVE);
            device.release();
        }
    }

    @Override
    public void close() {
        stopScreen();
    }

    @Override
    @SuppressWarnings(
            "UnsynchronizedOverridesSynchronized") // measuring runs a program, which must not hold the monitor
    public @Nullable TerminalSize doResizeIfNecessary() {
        if (resized.getAndSet(false)) {
            addResizeRequest(device.size());
            contentIsUnknown = true;
            receipts.askAgainIfWaiting();
        }
        return super.doResizeIfNecessary();
    }

    /** Moves the rows on the terminal too, so that the next refresh sends only those that are new. */
    @Override
    public void scrollLines(int first, int last, int distance) {
        super.scrollLines(first, last, distance);
        scrollTerminal(first, last, distance);
    }

    /** For drawing a frame from nothing. */
    TextGraphics blankGraphics() {
        getBackBuffer().setAll(Cell.BLANK);
        return newTextGraphics();
    }

    /** Moves what the terminal shows, and leaves the frame that has been drawn as it is. */
    void scrollTerminal(int first, int last, int distance) {
        if (first >= 0 && last < getTerminalSize().getRows() && Math.abs(distance) <= last - first) {
            writer.scroll(first, last, distance);
            getFrontBuffer().scrollLines(first, last, distance);
        }
    }

    /** Makes one write at most. */
    @Override
    public void refresh(RefreshType type) {
        if (contentIsUnknown || type == RefreshType.COMPLETE) {
            writer.clearScreen();
            getFrontBuffer().setAll(Cell.BLANK);
            contentIsUnknown = false;
        }
        TerminalSize size = getTerminalSize();
        for (int y = 0; y < size.getRows(); y++) {
            writer.updateRow(getFrontBuffer(), getBackBuffer(), y);
        }
        getBackBuffer().copyTo(getFrontBuffer());
        TerminalPosition cursor = getCursorPosition();
        if (cursor != null) {
            writer.moveTo(
                    getBackBuffer(),
                    Math.min(cursor.getColumn(), size.getColumns() - 1),
                    Math.min(cursor.getRow(), size.getRows() - 1));
        }
        if (cursorIsHidden != (cursor == null)) {
            cursorIsHidden = cursor == null;
            extras.append(cursorIsHidden ? HIDE_CURSOR : SHOW_CURSOR);
        }
        String update = writer.take();
        if (update.length() >= TEARING_FROM) {
            update = "\033[?2026h" + HIDE_CURSOR + update + (cursorIsHidden ? "" : SHOW_CURSOR) + "\033[?2026l";
        }
        writeIfStarted(extras + update + receipts.firstRequest());
        extras.setLength(0);
    }

    /** Returns {@link KeyType#EOF} once the terminal has hung up. */
    @Override
    public KeyStroke readInput() throws InterruptedIOException {
        try {
            KeyStroke key = pollInput();
            while (key == null && !hungUp) {
                waitForInput(Long.MAX_VALUE);
                key = pollInput();
            }
            return key == null ? new KeyStroke(KeyType.EOF) : key;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    @Override
    public @Nullable KeyStroke pollInput() {
        if (keys.isEmpty()) {
            decodeFrom(inputs.poll());
        }
        return keys.poll();
    }

    /** Whether input has arrived that {@link #pollInput} has not yet given out. */
    public boolean hasPendingInput() {
        return !keys.isEmpty() || keyboard.isMidKey() || inputs.stream().anyMatch(input -> input.bytes().length > 0);
    }

    public boolean hasHungUp() {
        return hungUp;
    }

    public Receipts receipts() {
        return receipts;
    }

    public void wake() {
        inputs.add(new Input(new byte[0], 0));
    }

    /** Waits for input, {@link #wake} or the deadline. */
    void waitForInput(long deadline) throws InterruptedException {
        if (keys.isEmpty()) {
            long until = Math.min(deadline, keyboard.deadline());
            decodeFrom(until == Long.MAX_VALUE ? inputs.take() : inputs.poll(until - now(), TimeUnit.MILLISECONDS));
        }
    }

    Background background() {
        return keyboard.background();
    }

    /** {@code table} has ASCII characters as its keys, each with the glyphs that it is drawn for. */
    void useStandIns(Json table) {
        table.fields()
                .forEach((ascii, glyphs) ->
                        glyphs.text().codePoints().forEach(glyph -> writer.standIn(Character.toString(glyph), ascii)));
    }

    void markResized() {
        resized.set(true);
        wake();
    }

    /** For sequences that draw nothing. */
    void sendWithNextRefresh(String sequence) {
        extras.append(sequence);
    }

    private void decodeFrom(@Nullable Input first) {
        for (Input input = first; input != null; input = inputs.poll()) {
            if (input.bytes().length > 0) {
                keys.addAll(keyboard.feed(input.bytes(), input.time()));
            }
        }
        keys.addAll(keyboard.tick(now()));
    }

    private void writeIfStarted(String text) {
        if (!text.isEmpty() && started.get()) {
            write(text);
        }
    }

    private void write(String text) {
        try {
            device.write(text.getBytes(UTF_8));
        } catch (IOException e) {
            hungUp = true;
        }
    }
}
