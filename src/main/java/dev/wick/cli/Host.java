package dev.wick.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.front.tui.term.Device;
import dev.wick.front.tui.term.Tty;
import dev.wick.os.Environment;
import dev.wick.text.Sanitizer;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;

/** What the process was given. Tests and the {@link Rehearsal} supply their own. */
public record Host(
        Environment environment,
        Path folder,
        InputStream in,
        PrintStream out,
        PrintStream err,
        boolean inIsTerminal,
        boolean outIsTerminal,
        Device device,
        Cleanup cleanup) {
    @SuppressWarnings("SystemConsoleNull") // only a guess for "java -jar"; the launcher knows
    public static Host ofThisProcess() {
        // Java can only tell whether both streams are terminals, so the launcher says which are.
        String terminals = System.getProperty("wick.terminals");
        terminals = terminals != null ? terminals : System.console() != null ? "in,out" : "";
        return new Host(
                new Environment(System.getenv()),
                Path.of("").toAbsolutePath(),
                System.in,
                new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
                terminals.contains("in"),
                terminals.contains("out"),
                new Tty(),
                new Cleanup());
    }

    Host in(Path otherFolder) {
        return new Host(environment, otherFolder, in, out, err, inIsTerminal, outIsTerminal, device, cleanup);
    }

    /** Prints an error, and returns {@code status}. */
    int fail(int status, String message) {
        err.println("wick: " + Sanitizer.clean(message));
        return status;
    }
}
