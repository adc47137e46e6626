package dev.wick.os.device;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.IoFailure;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.stream.Stream;

/** Reads and sets the modes of the user's terminal with the {@code stty} program, found through PATH. */
public final class Stty {
    public static final File TERMINAL = new File("/dev/tty");

    private Stty() {}

    /** Returns what stty printed. */
    public static String run(String... arguments) throws IOException {
        Process process = new ProcessBuilder(
                        Stream.concat(Stream.of("stty"), Stream.of(arguments)).toList())
                .redirectInput(input())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (InputStream printed = process.getInputStream()) {
            String text = new String(printed.readAllBytes(), UTF_8).strip();
            if (process.waitFor() != 0) {
                throw new IoFailure(phrase("there is no terminal to read keys from"));
            }
            return text;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    /** Puts back modes that {@code run("-g")} printed, unless the terminal has gone. */
    public static void restore(String modes) {
        try {
            run(modes);
        } catch (IOException gone) {
            // There is nothing left to restore.
        }
    }

    /** Sends a sequence to the controlling terminal, if there is one, wherever the standard streams go. */
    public static void writeToTerminal(String sequence) {
        try (OutputStream out = new FileOutputStream(TERMINAL)) {
            out.write(sequence.getBytes(UTF_8));
        } catch (IOException none) {
            // Then nothing answers, as with a terminal that does not know the sequence.
        }
    }

    /** The controlling terminal, since standard input may be a pipe; standard input if there is none. */
    public static ProcessBuilder.Redirect input() {
        try {
            new FileInputStream(TERMINAL).close();
            return ProcessBuilder.Redirect.from(TERMINAL);
        } catch (IOException none) {
            return ProcessBuilder.Redirect.INHERIT;
        }
    }
}
