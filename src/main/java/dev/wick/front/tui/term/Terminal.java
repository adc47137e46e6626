package dev.wick.front.tui.term;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.googlecode.lanterna.input.KeyStroke;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.config.ConfigException;
import dev.wick.os.Environment;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A started screen, with its theme and with what a window offers beside cells: title, bell, clipboard and mouse. */
public final class Terminal extends AnsiScreen {
    private static final String MOUSE_ON = "\033[?1000h\033[?1006h";

    private static final int SCREEN_PIECE = 200;

    /** Something to do while another program has the terminal. */
    public interface Loan {
        void run() throws IOException, InterruptedException;
    }

    private Theme theme;
    private Painter painter;
    private String title = "";
    private boolean mouse;
    /** Not null while the theme waits for the terminal to tell its background. */
    private @Nullable Themes forBackground;

    private Phrase themeProblem = Phrase.NONE;

    public Terminal(Device device, Theme theme) throws IOException {
        super(device);
        this.theme = theme;
        this.painter = new Painter(this);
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
        fitThemeToBackground();
        return arrived;
    }

    /** Asks for the background's colour with the next frame. When the answer comes, the theme turns light or dark. */
    public void followBackground(Themes themes, Environment environment) {
        String term = environment.get("TERM").orElse("");
        boolean mayPrintIt = term.equals("linux") || term.equals("dumb") || term.startsWith("vt");
        if (!mayPrintIt && themes.depth() != ColorDepth.NONE) {
            forBackground = themes;
            sendWithNextRefresh("\033]11;?\033\\");
        }
    }

    /** Why the theme for the background could not be loaded, or empty. It is told once. */
    public Phrase takeThemeProblem() {
        Phrase problem = themeProblem;
        themeProblem = Phrase.NONE;
        return problem;
    }

    /** Draws borders and marks in ASCII if the user's locale is not a UTF-8 one. Where none is set, UTF-8 is more likely. */
    public void fitTo(Environment environment) {
        String locale = environment.characterLocale().toLowerCase(Locale.ROOT);
        if (!locale.isEmpty() && !locale.contains("utf-8") && !locale.contains("utf8")) {
            useStandIns(Resources.json("ascii.json"));
        }
    }

    private void fitThemeToBackground() {
        if (forBackground == null || background() == Background.UNKNOWN) {
            return;
        }
        Themes themes = forBackground;
        forBackground = null;
        String name = background() == Background.LIGHT ? Themes.LIGHT : Themes.DEFAULT;
        try {
            if (!name.equals(theme.name())) {
                setTheme(themes.load(name));
            }
        } catch (ConfigException e) {
            themeProblem = e.explanation();
        }
    }

    public void draw(View view) {
        painter.paint(view, theme);
    }

    /** Makes the next frame a whole one. */
    public void redraw() {
        painter = new Painter(this);
    }

    public Theme theme() {
        return theme;
    }

    public void setTheme(Theme chosen) {
        theme = chosen;
        forBackground = null;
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
        sendWithNextRefresh(clipboardSequence(text));
    }

    /** GNU screen drops OSC 52, but passes on what is wrapped in short control strings. */
    public void copyThroughScreen(String text) {
        String sequence = clipboardSequence(text);
        for (int at = 0; at < sequence.length(); at += SCREEN_PIECE) {
            sendWithNextRefresh(
                    "\033P" + sequence.substring(at, Math.min(sequence.length(), at + SCREEN_PIECE)) + "\033\\");
        }
    }

    private static String clipboardSequence(String text) {
        return "\033]52;c;" + Base64.getEncoder().encodeToString(text.getBytes(UTF_8)) + "\007";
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
