package dev.wick.cli;

import static dev.wick.base.UserLanguage.tr;

import com.googlecode.lanterna.TerminalSize;
import dev.wick.app.FilesRead;
import dev.wick.app.ModelChoice;
import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.config.ApiKey;
import dev.wick.config.Backend;
import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.front.tui.term.ColorDepth;
import dev.wick.front.tui.term.Themes;
import dev.wick.os.Environment;
import dev.wick.os.file.SafeFiles;
import dev.wick.provider.ProviderException;
import dev.wick.text.Sanitizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** {@code wick doctor}: checks settings, keys, the model server, the terminal and the programs that wick runs. */
final class Doctor {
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
        ok("wick", HelpText.version() + " on Java " + Runtime.version());
        try {
            Settings settings = Settings.load(environment, host.folder(), options.has(Flag.TRUST));
            if (!settings.text("theme").isEmpty()) {
                new Themes(environment.configFolder().resolve("themes"), ColorDepth.NONE).load(settings.text("theme"));
            }
            ok("settings", environment.abbreviate(environment.configFolder()));
            settings.warnings().forEach(warning -> warn("settings", warning));
            listFiles(settings);
            checkModel(settings);
        } catch (ConfigException e) {
            fail("settings", String.valueOf(e.getMessage()));
        }
        checkStorage();
        checkTerminal();
        checkProgram(List.of("bash", "sh"), true, "Commands cannot run. Put a shell on PATH.");
        checkProgram(List.of("stty"), true, "The full screen cannot start. Install coreutils.");
        checkProgram(List.of("setsid", "perl"), false, "Commands could draw over the screen. Install util-linux.");
        checkProgram(List.of("git"), false, "The model cannot use git.");
        checkProgram(List.of("bwrap", "sandbox-exec"), false, "--sandbox will not start. Install bubblewrap.");
        return failed ? ExitStatus.FAILED : ExitStatus.DONE;
    }

    /** Every file that a session in this folder starts with, and what it leaves out of them. */
    private void listFiles(Settings settings) {
        try {
            FilesRead.in(
                            host.folder(),
                            environment,
                            settings,
                            options.has(Flag.TRUST),
                            warning -> warn("files", warning))
                    .forEach(file -> ok("read", file));
        } catch (IOException e) {
            fail("files", tr(IoErrors.describe(e)));
        }
    }

    /** Asks for the list of models, which proves the address and the key and costs nothing. */
    private void checkModel(Settings settings) {
        try {
            ModelChoice choice = ModelChoice.of(new SessionFlags(host, options).model(), settings, environment);
            Backend backend = choice.backend();
            ok(
                    "key",
                    backend.name() + ": " + backend.key().map(ApiKey::toString).orElse("none set"));
            List<String> listed = choice.providers().list(backend, new Cancellation());
            ok("server", backend.apiBase() + " answers");
            String model = choice.model(backend).isEmpty() ? backend.defaultModel() : choice.model(backend);
            if (model.isEmpty() ? listed.isEmpty() : !listed.contains(model)) {
                warn(
                        "model",
                        "The server does not list " + (model.isEmpty() ? "any model" : model) + ". Check --model.");
            } else {
                ok("model", model.isEmpty() ? listed.get(0) : model);
            }
        } catch (ConfigException e) {
            fail("key", String.valueOf(e.getMessage()));
        } catch (ProviderException e) {
            fail("server", e.getMessage());
        }
    }

    private void checkStorage() {
        Path probe = environment.stateFolder().resolve("doctor.tmp");
        try {
            SafeFiles.writePrivate(probe, "probe");
            Files.delete(probe);
            ok("sessions", environment.abbreviate(environment.stateFolder()));
        } catch (IOException e) {
            fail(
                    "sessions",
                    tr(IoErrors.describe(e)) + ". Free some space, or set XDG_STATE_HOME to a writable folder.");
        }
    }

    private void checkTerminal() {
        if (host.outIsTerminal()) {
            TerminalSize size = host.device().size();
            ok(
                    "terminal",
                    size.getColumns() + "x" + size.getRows() + ", "
                            + environment.get("TERM").orElse("TERM unset") + ", colours: "
                            + Json.of(ColorDepth.of(environment)).text());
        } else {
            warn("terminal", "Standard output is not a terminal, so wick would run headless.");
        }
        if (!System.getProperty("sun.jnu.encoding", "UTF-8").equals("UTF-8")) {
            warn(
                    "locale",
                    "File names outside ASCII will not work. Start wick by its launcher, on a system with the C.UTF-8 locale.");
        }
    }

    private void checkProgram(List<String> anyOf, boolean needed, String consequence) {
        Optional<Path> found = anyOf.stream()
                .flatMap(name -> environment.program(name).stream())
                .findFirst();
        if (found.isPresent()) {
            ok(anyOf.get(0), found.get().toString());
        } else if (needed) {
            fail(anyOf.get(0), "Not found. " + consequence);
        } else {
            warn(anyOf.get(0), "Not found. " + consequence);
        }
    }

    private void ok(String subject, String text) {
        print("ok", subject, text);
    }

    private void warn(String subject, String text) {
        print("warn", subject, text);
    }

    private void fail(String subject, String text) {
        failed = true;
        print("FAIL", subject, text);
    }

    private void print(String verdict, String subject, String text) {
        host.out()
                .printf(
                        "%-4s  %-8s  %s%n",
                        verdict, subject, Sanitizer.clean(text).replace("\n", "\n" + " ".repeat(16)));
    }
}
