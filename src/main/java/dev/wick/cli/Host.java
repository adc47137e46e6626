package dev.wick.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.app.Application;
import dev.wick.base.Scope;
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
        Application application,
        Path folder,
        InputStream in,
        PrintStream out,
        PrintStream err,
        boolean inIsTerminal,
        boolean outIsTerminal,
        Device device) {
    @SuppressWarnings("SystemConsoleNull") // only a guess for "java -jar"; the launcher knows
    public static Host ofThisProcess() {
        // Java can only tell whether both streams are terminals, so the launcher says which are.
        String terminals = System.getProperty("wick.terminals");
        if (terminals == null) {
            terminals = System.console() == null ? "" : "in,out";
        }
        PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        return new Host(
                Application.of(new Environment(System.getenv()), text -> print(err, text)),
                Path.of("").toAbsolutePath(),
                System.in,
                new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8),
                err,
                terminals.contains("in"),
                terminals.contains("out"),
                new Tty());
    }

    Environment environment() {
        return application.environment();
    }

    public Scope scope() {
        return application.scope();
    }

    Host in(Path otherFolder) {
        return new Host(application, otherFolder, in, out, err, inIsTerminal, outIsTerminal, device);
    }

    Host withVariable(String name, String value) {
        return new Host(
                application.withVariable(name, value), folder, in, out, err, inIsTerminal, outIsTerminal, device);
    }

    /** Prints a line on standard error. */
    void report(String message) {
        print(err, message);
    }

    /** Prints an error, and returns {@code status}. */
    int fail(int status, String message) {
        report(message);
        return status;
    }

    private static void print(PrintStream err, String message) {
        err.println("wick: " + Sanitizer.clean(message));
    }
}
