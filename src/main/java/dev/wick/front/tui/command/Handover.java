package dev.wick.front.tui.command;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.IoErrors;
import dev.wick.base.Untranslated;
import dev.wick.front.tui.window.Ui;
import dev.wick.os.Environment;
import dev.wick.os.device.Stty;
import dev.wick.os.file.TextFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Hands the terminal to the user's editor or shell, and takes it back. */
final class Handover {
    /** After a failure it waits, since the full screen would cover the error. Status 130 is the user's own Ctrl+C. */
    @Untranslated
    private static final String RUN = """
            trap : INT
            printf '$ %s\\n' "$1"
            "$0" -c "$1"
            status=$?
            if [ $status != 0 ] && [ $status != 130 ]; then
              printf "\\n$2 " $status
              read -r line
            fi
            exit $status
            """;

    private Handover() {}

    /** The user's own command, in their own shell. Neither its input nor its output passes through wick. */
    static void run(Ui ui, String command) {
        if (command.isEmpty() || command.contains("\0")) {
            ui.warn(phrase("Write a command after it, as in /run git add -p."));
            return;
        }
        Environment environment = ui.surroundings().environment();
        String shell = environment
                .get("SHELL")
                .filter(path -> new File(path).canExecute())
                .orElse("sh");
        try {
            int status = lend(
                    ui,
                    environment
                            .child(List.of(
                                    "sh",
                                    "-c",
                                    RUN,
                                    shell,
                                    command,
                                    tr("It ended with status {0}. Press Enter to go back to wick.", "%s")))
                            .directory(ui.folder().toFile()));
            ui.inform(phrase(
                    "{0} ended with status {1}. Its output stays on the terminal's own screen; !COMMAND shows output here, and to the model.",
                    command, status));
        } catch (IOException e) {
            ui.warn(phrase("Cannot run it: {0}.", IoErrors.describe(e)));
        }
    }

    static void editDraft(Ui ui) {
        Environment environment = ui.surroundings().environment();
        Optional<String> editor = environment
                .get("VISUAL")
                .or(() -> environment.get("EDITOR"))
                .or(() -> Stream.of("nano", "vi")
                        .filter(name -> environment.program(name).isPresent())
                        .findFirst());
        if (editor.isEmpty()) {
            ui.warn(phrase("There is no editor. Set EDITOR to the one that you use."));
            return;
        }
        try {
            Path file = Files.createTempFile(environment.tempFolder(), "wick-", ".md");
            Files.write(file, ui.editor().draft().text().getBytes(UTF_8));
            // The variable may hold arguments, so a shell reads it; the file's name stays an argument.
            int status =
                    lend(ui, environment.child(List.of("sh", "-c", editor.get() + " \"$1\"", "sh", file.toString())));
            if (status == 0) {
                ui.editor().draft().set(TextFile.read(file).text().stripTrailing());
            } else {
                ui.warn(phrase(
                        "{0} ended with status {1}, so the draft is unchanged. VISUAL or EDITOR chooses the editor.",
                        editor.get(), status));
            }
            Files.delete(file);
        } catch (IOException e) {
            ui.warn(phrase("Cannot edit the draft: {0}. Check TMPDIR and EDITOR.", IoErrors.describe(e)));
        }
    }

    /** Stops the whole process group, as Ctrl+Z does outside raw mode. If others need the session, only the launcher stops. */
    static void suspend(Ui ui) {
        Signal stop = new Signal("TSTP");
        if (ui.session().port().isShared() && System.getProperty("wick.waiter") != null) {
            Signal.handle(stop, signal -> {});
        }
        try {
            lend(ui, new ProcessBuilder("sh", "-c", "kill -s TSTP 0"));
        } catch (IOException e) {
            ui.warn(phrase("Cannot suspend: {0}.", IoErrors.describe(e)));
        } finally {
            Signal.handle(stop, SignalHandler.SIG_DFL);
        }
    }

    private static int lend(Ui ui, ProcessBuilder program) throws IOException {
        AtomicInteger status = new AtomicInteger();
        Signal interrupt = new Signal("INT");
        SignalHandler usual = Signal.handle(interrupt, signal -> {}); // Ctrl+C is for the other program
        try {
            ui.terminal()
                    .lend(() -> status.set(program.inheritIO()
                            .redirectInput(Stty.input())
                            .start()
                            .waitFor()));
        } finally {
            Signal.handle(interrupt, usual);
        }
        return status.get();
    }
}
