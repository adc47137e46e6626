package dev.wick.front.tui;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.os.Environment;
import dev.wick.protocol.Threads;
import dev.wick.text.Markdown;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Copies text by OSC 52, which works over SSH, and through the platform's own program where there is one. */
final class Clipboard {
    /** Termux abandons a longer sequence, and prints the rest of it on the screen. */
    private static final int PHONE_BYTES = 6000;

    private static final int DESKTOP_BYTES = 74_000;
    private static final long PROGRAM_SECONDS = 3;

    private Clipboard() {}

    static void copyReply(Ui ui, String argument) {
        String reply = ui.session().transcript().lastReply();
        List<String> blocks = argument.isEmpty() ? List.of() : Markdown.codeIn(reply);
        int number = argument.matches("#?\\d{1,6}") ? Integer.parseInt(argument.replace("#", "")) : 0;
        if (reply.isEmpty()) {
            ui.warn("There is no reply to copy yet.");
        } else if (!argument.isEmpty() && (number < 1 || number > blocks.size())) {
            ui.warn(
                    blocks.isEmpty()
                            ? "The last reply has no code block. /copy alone copies all of it."
                            : "Give the number of a code block in the last reply, from 1 to " + blocks.size() + ".");
        } else {
            copy(ui, argument.isEmpty() ? reply : blocks.get(number - 1));
        }
    }

    private static void copy(Ui ui, String text) {
        Environment environment = ui.surroundings().environment();
        boolean termux = environment.has("TERMUX_VERSION");
        // Over SSH nothing says that the far end is Termux, except its size.
        int limit = termux || ui.terminal().size().columns() < Layout.PHONE_BELOW_COLUMNS ? PHONE_BYTES : DESKTOP_BYTES;
        byte[] bytes = text.getBytes(UTF_8);
        boolean fits = bytes.length <= limit;
        if (fits) {
            ui.terminal().copy(text);
        }
        boolean byProgram = !(fits && termux)
                && program(environment)
                        .filter(command -> pipe(environment, command, bytes))
                        .isPresent();
        if (fits || byProgram) {
            ui.inform(byProgram ? "Copied." : "Sent to the terminal's clipboard.");
        } else {
            ui.warn("That is " + bytes.length + " bytes, and this terminal's clipboard takes " + limit
                    + ". Copy one code block with /copy N, or use /export."
                    + (termux ? " With Termux:API installed, there is no limit." : ""));
        }
    }

    private static Optional<List<String>> program(Environment environment) {
        List<String> command = environment.has("TERMUX_VERSION")
                ? List.of("termux-clipboard-set")
                : environment.has("WAYLAND_DISPLAY")
                        ? List.of("wl-copy")
                        : environment.has("DISPLAY") ? List.of("xclip", "-selection", "clipboard") : List.of("pbcopy");
        return environment.has("SSH_TTY") || environment.has("SSH_CONNECTION")
                ? Optional.empty()
                : environment
                        .program(command.get(0))
                        .map(path -> Stream.concat(
                                        Stream.of(path.toString()),
                                        command.stream().skip(1))
                                .toList());
    }

    /** Without the Termux:API app its programs hang, so there is a time limit. */
    private static boolean pipe(Environment environment, List<String> command, byte[] bytes) {
        try {
            Process process = environment
                    .child(command)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            Threads.start("clipboard", () -> {
                try (OutputStream in = process.getOutputStream()) {
                    in.write(bytes);
                } catch (IOException e) {
                    process.destroy();
                }
            });
            if (process.waitFor(PROGRAM_SECONDS, TimeUnit.SECONDS)) {
                return process.exitValue() == 0;
            }
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.toHandle().destroyForcibly();
            return false;
        } catch (IOException e) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
