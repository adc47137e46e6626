package dev.wick.front.tui.term;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.googlecode.lanterna.input.KeyStroke;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A started screen, with its theme and with what a window offers beside cells: title, bell, clipboard and mouse. */
public final class Terminal extends AnsiScreen {
    private static final String MOUSE_ON = "\033[?1000h\033[?1006h";

    /** Something to do while another program has the terminal. */
    public interface Loan {
        void run() throws IOException, InterruptedException;
    }

    private Theme theme;
    private Painter painter;
    private String title = "";
    private boolean mouse;

    public Terminal(Device device, Theme theme) throws IOException {
        super(device);
        this.theme = theme;
        this.painter = new Painter(this, theme);
        startScreen();
    }

    /** Waits for input, {@link #wake} or the deadline, and returns all the keys there are. */
    public List<KeyStroke> await(long deadline) throws InterruptedException {
        waitForInput(deadline);
        List<KeyStroke> arrived = new ArrayList<>();
        for (KeyStroke key = pollInput(); key != null; key = pollInput()) {
            arrived.add(key);
        }
        resizeIfNecessary();
        return arrived;
    }

    public void draw(Frame frame) {
        try {
            painter.paint(frame);
        } catch (IOException e) {
            throw new UncheckedIOException(e); // this screen reports a failed write as a hang-up instead
        }
    }

    /** Makes the next frame a whole one. */
    public void redraw() {
        painter = new Painter(this, theme);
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
            sendWithNextRefresh("\033]2;" + Sanitizer.drawable(text, 0) + "\033\\");
        }
        title = text;
    }

    public void ring() {
        sendWithNextRefresh("\007");
    }

    /** Rings, and asks the terminal for a desktop notification (OSC 9). The name in front keeps the text from being a subcommand. */
    public void notifyUser(String text) {
        sendWithNextRefresh(
                "\033]9;wick: " + Line.of(text, Role.TEXT).truncated(500).text() + "\033\\\007");
    }

    /** Asks the terminal to put {@code text} on its clipboard (OSC 52). */
    public void copy(String text) {
        sendWithNextRefresh("\033]52;c;" + Base64.getEncoder().encodeToString(text.getBytes(UTF_8)) + "\007");
    }

    public boolean capturesMouse() {
        return mouse;
    }

    public void captureMouse(boolean on) {
        mouse = on;
        sendWithNextRefresh(on ? MOUSE_ON : MOUSE_OFF);
    }

    /** Restores the terminal for the length of {@code loan}. */
    public void lend(Loan loan) throws IOException {
        stopScreen();
        try {
            loan.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            startScreen();
            captureMouse(mouse);
            title = "";
            markResized();
            resizeIfNecessary();
        }
    }

    private void resizeIfNecessary() {
        if (doResizeIfNecessary() != null) {
            redraw();
        }
    }
}
