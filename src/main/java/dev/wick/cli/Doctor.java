package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import com.googlecode.lanterna.TerminalSize;
import dev.wick.app.FilesRead;
import dev.wick.app.ModelChoice;
import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.config.ApiKey;
import dev.wick.config.Backend;
import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.front.tui.term.ColorDepth;
import dev.wick.front.tui.term.Themes;
import dev.wick.os.Environment;
import dev.wick.os.file.SafeFiles;
import dev.wick.provider.ProviderException;
import dev.wick.text.Cells;
import dev.wick.text.Sanitizer;
import dev.wick.worktree.LeftBehind;
import dev.wick.worktree.TaskRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine;

/** {@code wick doctor}: checks settings, keys, the model server, the terminal and the programs that wick runs. */
final class Doctor {
    @CommandLine.Command(description = "check settings, key, server, terminal and programs")
    static final class Check implements Subcommand {
        @Override
        public int run(Host host, Options options) {
            return new Doctor(host, options).run();
        }
    }

    private static final int SUBJECT_CELLS = 10;

    private final Host host;
    private final Options options;
    private final Environment environment;
    private boolean failed;

    Doctor(Host host, Options options) {
        this.host = host;
        this.options = options;
        this.environment = host.environment();
    }

    int run() {
        ok("wick", phrase("{0} on Java {1}", HelpText.version(), Runtime.version()));
        try {
            Settings settings = Settings.load(environment, host.folder(), options.approval.trust);
            if (!settings.theme().isEmpty()) {
                new Themes(environment.configFolder().resolve("themes"), ColorDepth.NONE).load(settings.theme());
            }
            ok(tr("settings"), Phrase.plain(environment.abbreviate(environment.configFolder())));
            settings.warnings().forEach(warning -> warn(tr("settings"), warning));
            listFiles(settings);
            checkModel(settings);
        } catch (ConfigException e) {
            fail(tr("settings"), e.explanation());
        }
        checkStorage();
        listTrees();
        checkTerminal();
        checkProgram(List.of("bash", "sh"), true, phrase("Commands cannot run. Put a shell on PATH."));
        checkProgram(List.of("stty"), true, phrase("The full screen cannot start. Install coreutils."));
        checkProgram(
                List.of("setsid", "perl"), false, phrase("Commands could draw over the screen. Install util-linux."));
        checkProgram(List.of("git"), false, phrase("The model cannot use git."));
        checkProgram(List.of("bwrap", "sandbox-exec"), false, phrase("--sandbox will not start. Install bubblewrap."));
        return failed ? ExitStatus.FAILED : ExitStatus.DONE;
    }

    /** Every file that a session in this folder starts with, and what it leaves out of them. */
    private void listFiles(Settings settings) {
        try {
            FilesRead.in(
                            host.folder(),
                            environment,
                            settings,
                            options.approval.trust,
                            warning -> warn(tr("file"), warning))
                    .forEach(file -> ok(tr("file"), Phrase.plain(file)));
        } catch (IOException e) {
            fail(tr("file"), IoErrors.describe(e));
        }
    }

    /** Asks for the list of models, which proves the address and the key and costs nothing. */
    private void checkModel(Settings settings) {
        try {
            ModelChoice choice = ModelChoice.of(options.model.chosen(), settings, environment);
            Backend backend = choice.backend();
            ok(
                    tr("API key"),
                    phrase(
                            "{0}: {1}",
                            backend.name(), backend.key().map(ApiKey::origin).orElse(phrase("no key is set"))));
            List<String> listed = choice.providers().list(backend, new Cancellation());
            ok(tr("server"), phrase("{0} answers", backend.apiBase()));
            String model = choice.model(backend).isEmpty() ? backend.defaultModel() : choice.model(backend);
            if (model.isEmpty() && listed.isEmpty()) {
                warn(tr("model"), phrase("The server does not list any model. Check --model."));
            } else if (!model.isEmpty() && !listed.contains(model)) {
                warn(tr("model"), phrase("The server does not list {0}. Check --model.", model));
            } else {
                ok(tr("model"), Phrase.plain(model.isEmpty() ? listed.get(0) : model));
            }
        } catch (ConfigException e) {
            fail(tr("API key"), e.explanation());
        } catch (ProviderException e) {
            fail(tr("server"), e.explanation());
        }
    }

    private void checkStorage() {
        Path probe = environment.stateFolder().resolve("doctor.tmp");
        try {
            SafeFiles.writePrivate(probe, "probe");
            Files.delete(probe);
            ok(tr("sessions"), Phrase.plain(environment.abbreviate(environment.stateFolder())));
        } catch (IOException e) {
            fail(
                    tr("sessions"),
                    phrase("{0}. Free some space, or set XDG_STATE_HOME to a writable folder.", IoErrors.describe(e)));
        }
    }

    private void listTrees() {
        try {
            for (TaskRecord task : TaskRecord.all(environment)) {
                if (Files.exists(task.tree())) {
                    warn(
                            tr("task"),
                            phrase(
                                    "{0} is left, with {1} MB in {2}. In {3}, run wick land {0} or wick drop {0}.",
                                    task.name(),
                                    megabytesIn(task.tree()),
                                    environment.abbreviate(task.tree()),
                                    environment.abbreviate(task.checkout())));
                }
            }
            for (Path kept : LeftBehind.keptFolders(environment)) {
                warn(
                        tr("task"),
                        phrase(
                                "A landing has kept {0} MB in {1}. Delete that folder when you no longer need it.",
                                megabytesIn(kept), environment.abbreviate(kept)));
            }
        } catch (IOException e) {
            warn(tr("task"), IoErrors.describe(e));
        }
    }

    private static String megabytesIn(Path folder) throws IOException {
        long bytes = SafeFiles.filesBelow(folder, Long.MAX_VALUE).stream()
                .mapToLong(file -> file.toFile().length())
                .sum();
        return String.format(Locale.ROOT, "%.1f", bytes / 1e6);
    }

    private void checkTerminal() {
        if (host.outIsTerminal()) {
            TerminalSize size = host.device().size();
            ok(
                    tr("terminal"),
                    Phrase.list(List.of(
                            size.getColumns() + "x" + size.getRows(),
                            environment.get("TERM").map(Phrase::plain).orElse(phrase("TERM is not set")),
                            phrase(
                                    "colours: {0}",
                                    Json.of(ColorDepth.of(environment)).text()))));
        } else {
            warn(tr("terminal"), phrase("Standard output is not a terminal, so wick would run headless."));
        }
        if (!System.getProperty("sun.jnu.encoding", "UTF-8").equals("UTF-8")) {
            warn(
                    tr("locale"),
                    phrase(
                            "File names outside ASCII will not work. Start wick by its launcher, on a system with the C.UTF-8 locale."));
        }
    }

    private void checkProgram(List<String> anyOf, boolean needed, Phrase consequence) {
        Optional<Path> found = anyOf.stream()
                .flatMap(name -> environment.program(name).stream())
                .findFirst();
        if (found.isPresent()) {
            ok(anyOf.get(0), Phrase.plain(found.get().toString()));
        } else if (needed) {
            fail(anyOf.get(0), Phrase.sentences(phrase("The program was not found."), consequence));
        } else {
            warn(anyOf.get(0), Phrase.sentences(phrase("The program was not found."), consequence));
        }
    }

    private void ok(String subject, Phrase text) {
        print("ok", subject, text);
    }

    private void warn(String subject, Phrase text) {
        print("warn", subject, text);
    }

    private void fail(String subject, Phrase text) {
        failed = true;
        print("FAIL", subject, text);
    }

    /** The verdict is the same in every language, so that a script can look for it. */
    private void print(String verdict, String subject, Phrase text) {
        String label = "%-4s  ".formatted(verdict) + subject
                + " ".repeat(Math.max(0, SUBJECT_CELLS - Cells.width(subject))) + "  ";
        host.out().println(label + Sanitizer.clean(tr(text)).replace("\n", "\n" + " ".repeat(Cells.width(label))));
    }
}
