package dev.wick.front.tui.window;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.IoErrors;
import dev.wick.base.Phrase;
import dev.wick.os.Environment;
import dev.wick.os.device.Desktop;
import dev.wick.os.device.Termux;
import dev.wick.text.Markdown;
import java.io.IOException;
import java.util.List;

/** Copies text by OSC 52, which works over SSH, and through the platform's own program where there is one. */
public final class Clipboard {
    /** Termux abandons a longer sequence, and prints the rest of it on the screen. */
    private static final int PHONE_BYTES = 6000;

    private static final int DESKTOP_BYTES = 74_000;

    private Clipboard() {}

    public static void copyReply(Ui ui, String argument) {
        String reply = ui.session().transcript().lastReply();
        List<String> blocks = argument.isEmpty() ? List.of() : Markdown.codeIn(reply);
        int number = argument.matches("#?\\d{1,6}") ? Integer.parseInt(argument.replace("#", "")) : 0;
        if (reply.isEmpty()) {
            ui.warn(phrase("There is no reply to copy yet."));
        } else if (!argument.isEmpty() && (number < 1 || number > blocks.size())) {
            ui.warn(
                    blocks.isEmpty()
                            ? phrase("The last reply has no code block. /copy alone copies all of it.")
                            : phrase(
                                    "Give the number of a code block in the last reply, from 1 to {0}.",
                                    blocks.size()));
        } else {
            copy(ui, argument.isEmpty() ? reply : blocks.get(number - 1));
        }
    }

    static void copy(Ui ui, String text) {
        Environment environment = ui.surroundings().environment();
        boolean termux = Termux.isHost(environment);
        // Over SSH nothing says that the far end is Termux, except its size.
        int limit = termux || ui.terminal().getTerminalSize().getColumns() < Window.PHONE_BELOW_COLUMNS
                ? PHONE_BYTES
                : DESKTOP_BYTES;
        byte[] bytes = text.getBytes(UTF_8);
        boolean fits = bytes.length <= limit;
        // tmux may call itself "screen" too, and either may run inside the other. In doubt, both forms are sent.
        String term = environment.get("TERM").orElse("");
        boolean isScreen = term.startsWith("screen.") || (environment.has("STY") && !environment.has("TMUX"));
        boolean mayBeScreen =
                isScreen || environment.has("STY") || (term.startsWith("screen") && !environment.has("TMUX"));
        if (fits && !isScreen) {
            ui.terminal().copy(text);
        }
        if (fits && mayBeScreen) {
            ui.terminal().copyThroughScreen(text);
            ui.terminal().redraw(); // screen prints the end of a long sequence that is not wrapped
        }
        boolean byProgram;
        try {
            byProgram = !(fits && termux) && new Desktop(environment).copy(text);
        } catch (IOException e) {
            ui.warn(phrase("The text was not copied: {0}.", IoErrors.describe(e)));
            return;
        }
        if (fits && (isScreen || environment.has("STY")) && !byProgram) {
            ui.inform(
                    phrase("Sent through GNU screen to the terminal's clipboard. If it did not arrive, use /export."));
        } else if (fits || byProgram) {
            ui.inform(byProgram ? phrase("Copied.") : phrase("Sent to the terminal's clipboard."));
        } else {
            ui.warn(Phrase.sentences(
                    phrase(
                            "That is {0} bytes, and this terminal's clipboard takes {1}. Copy one code block with /copy N, or use /export.",
                            bytes.length, limit),
                    termux ? phrase("With Termux:API installed, there is no limit.") : Phrase.NONE));
        }
    }
}
