package dev.wick.front.tui.term;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.os.device.Receipts;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The full screen: its modes, its input as keys, and its output as frames. One thread uses it; any may wake or close it. */
public final class Terminal implements AutoCloseable {
    /** Alternate screen, bracketed paste, no wrapping at the edge, and the window's title saved. The launcher undoes these too. */
    private static final String ENTER = "\033[?1049h\033[?2004h\033[?7l\033[22;2t";

    private static final String MOUSE_ON = "\033[?1000h\033[?1006h";
    private static final String MOUSE_OFF = "\033[?1006l\033[?1000l";
    private static final String LEAVE =
            "\033[?2026l\033[m\033[r" + MOUSE_OFF + "\033[?7h\033[?2004l\033[?25h\033[?1049l\033[23;2t";

    /** No bytes means only that the loop should look around. */
    private record Input(byte[] bytes, long time) {}

    /** Something to do while another program has the terminal. */
    public interface Loan {
        void run() throws IOException, InterruptedException;
    }

    private final Device device;
    private final BlockingQueue<Input> inputs = new LinkedBlockingQueue<>();
    private final Receipts receipts = new Receipts(this::writeIfActive);
    private final Keyboard keyboard = new Keyboard(receipts);
    private final AtomicBoolean resized = new AtomicBoolean();
    private final AtomicBoolean active = new AtomicBoolean();
    /** Sent with the next frame, so that each frame is one write. */
    private final StringBuilder extras = new StringBuilder();

    private volatile boolean hungUp;
    private Device.Size size;
    private Theme theme;
    private @Nullable Painter painter;
    private String title = "";
    private boolean mouse;

    public Terminal(Device device, Theme theme) throws IOException {
        this.device = device;
        this.theme = theme;
        this.size = device.size();
        enter();
    }

    /** Milliseconds on a clock that never goes back. */
    public static long now() {
        return System.nanoTime() / 1_000_000;
    }

    public Device.Size size() {
        return size;
    }

    public Receipts receipts() {
        return receipts;
    }

    public boolean hasHungUp() {
        return hungUp;
    }

    /** Whether input has arrived that {@link #await} has not yet given out. */
    public boolean hasPendingInput() {
        return keyboard.isMidKey() || inputs.stream().anyMatch(input -> input.bytes().length > 0);
    }

    /** Waits for input, {@link #wake} or the deadline, and returns all the keys there are. */
    public List<Key> await(long deadline) throws InterruptedException {
        List<Key> keys = new ArrayList<>();
        long until = Math.min(deadline, keyboard.deadline());
        Input input = until == Long.MAX_VALUE ? inputs.take() : inputs.poll(until - now(), TimeUnit.MILLISECONDS);
        for (; input != null; input = inputs.poll()) {
            if (input.bytes().length > 0) {
                keys.addAll(keyboard.feed(input.bytes(), input.time()));
            }
        }
        keys.addAll(keyboard.tick(now()));
        if (resized.getAndSet(false)) {
            size = device.size();
            redraw();
            receipts.askAgainIfWaiting();
        }
        return keys;
    }

    public void wake() {
        inputs.add(new Input(new byte[0], 0));
    }

    public void draw(Frame frame) {
        if (painter == null) {
            painter = new Painter(size, theme);
        }
        String update = extras + painter.paint(frame) + receipts.firstRequest();
        extras.setLength(0);
        writeIfActive(update);
    }

    /** Makes the next frame a whole one. */
    public void redraw() {
        painter = null;
    }

    public Theme theme() {
        return theme;
    }

    public void setTheme(Theme chosen) {
        theme = chosen;
        redraw();
    }

    public void setTitle(String text) {
        if (!text.equals(title)) {
            extras.append("\033]2;").append(Sanitizer.drawable(text, 0)).append("\033\\");
        }
        title = text;
    }

    public void ring() {
        extras.append('\007');
    }

    /** Rings, and asks the terminal for a desktop notification (OSC 9). The name in front keeps the text from being a subcommand. */
    public void notifyUser(String text) {
        extras.append("\033]9;wick: ")
                .append(Line.of(text, Role.TEXT).truncated(500).text())
                .append("\033\\\007");
    }

    /** Asks the terminal to put {@code text} on its clipboard (OSC 52). */
    public void copy(String text) {
        extras.append("\033]52;c;")
                .append(Base64.getEncoder().encodeToString(text.getBytes(UTF_8)))
                .append('\007');
    }

    public boolean capturesMouse() {
        return mouse;
    }

    public void captureMouse(boolean on) {
        mouse = on;
        extras.append(on ? MOUSE_ON : MOUSE_OFF);
    }

    /** Restores the terminal for the length of {@code loan}. */
    public void lend(Loan loan) throws IOException {
        close();
        try {
            loan.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            size = device.size();
            enter();
        }
    }

    /** Leaves the terminal as it was found. */
    @Override
    public void close() {
        if (active.getAndSet(false)) {
            write(LEAVE);
            device.release();
        }
    }

    private void enter() throws IOException {
        device.acquire(new Device.Listener() {
            @Override
            public void received(byte[] bytes) {
                inputs.add(new Input(bytes, now()));
            }

            @Override
            public void resized() {
                resized.set(true);
                wake();
            }

            @Override
            public void hungUp() {
                hungUp = true;
                wake();
            }
        });
        active.set(true);
        write(ENTER + (mouse ? MOUSE_ON : ""));
        title = "";
        redraw();
    }

    private void writeIfActive(String text) {
        if (!text.isEmpty() && active.get()) {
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
