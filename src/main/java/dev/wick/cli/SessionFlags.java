package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.Limits;
import dev.wick.app.LiveSessions;
import dev.wick.app.SessionSpec;
import dev.wick.app.SessionSpec.Switch;
import dev.wick.app.Wiring;
import dev.wick.base.UserLanguage;
import dev.wick.config.ConfigException;
import dev.wick.config.Effort;
import dev.wick.config.Languages;
import dev.wick.config.Settings;
import dev.wick.config.Thinking;
import dev.wick.policy.Rule;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Sessions;
import dev.wick.session.SessionStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns the flags into the terms of a session. */
record SessionFlags(Host host, Options options) {
    private static final Map<Flag, Switch> SWITCHES = Map.of(
            Flag.PLAN, Switch.PLAN,
            Flag.ALLOW_HTTP, Switch.ALLOW_HTTP,
            Flag.SANDBOX, Switch.SANDBOX,
            Flag.NO_SANDBOX, Switch.NO_SANDBOX,
            Flag.NO_MEMORY, Switch.NO_MEMORY,
            Flag.NO_PARALLEL, Switch.NO_PARALLEL,
            Flag.TRUST, Switch.TRUST,
            Flag.DEMO, Switch.DEMO);
    private static final Map<Flag, Mode> MODES = Map.of(
            Flag.ACCEPT_EDITS,
            Mode.ACCEPT_EDITS,
            Flag.APPROVE,
            Mode.ASK_ALL,
            Flag.APPROVE_BASH,
            Mode.AUTO_EDIT,
            Flag.YOLO,
            Mode.YOLO);

    /** A trusted project may choose the language too, so it is set again here. */
    Settings loadSettings() throws ConfigException {
        return useLanguage(Settings.load(host.environment(), host.folder(), options.has(Flag.TRUST)));
    }

    /** Sets the terminal's language, and returns the settings with {@code --lang} laid over them. */
    Settings useLanguage(Settings loaded) {
        Settings settings =
                options.has(Flag.LANG) ? loaded.with(Languages.SETTING, options.text(Flag.LANG, "")) : loaded;
        UserLanguage.set(Languages.of(settings, host.environment()));
        return settings;
    }

    /** The demo works in a new temporary folder. */
    Wiring wiring(Settings settings) throws ConfigException, IOException {
        Path folder = options.has(Flag.DEMO)
                ? Files.createTempDirectory(host.environment().tempFolder(), "wick-demo-")
                : host.folder();
        Mode mode = given(MODES).stream().findFirst().orElse(Mode.ASK);
        Limits limits = new Limits(
                Long.parseLong(options.text(Flag.MAX_TURNS, "0")),
                Long.parseLong(options.text(Flag.BUDGET, "0")),
                Double.parseDouble(options.text(Flag.MAX_COST, "0")));
        Set<Switch> switches = given(SWITCHES);
        if (isHeadless() && !options.has(Flag.TELEGRAM)) {
            switches.add(Switch.UNATTENDED);
        }
        return new Wiring(
                host.application(),
                new SessionSpec(folder, folder, settings, model(), mode, limits, switches, grants()));
    }

    private SessionSpec.Grants grants() throws ConfigException {
        List<Rule> rules = new ArrayList<>();
        for (String text : options.all(Flag.ALLOW)) {
            rules.add(Rule.parse(text)
                    .orElseThrow(() -> new ConfigException(
                            phrase("--allow cannot be \"{0}\". Give one rule, such as 'Bash(npm test *)'.", text))));
        }
        return new SessionSpec.Grants(options.all(Flag.ADD_DIR), rules);
    }

    LiveSessions liveSessions(Wiring wiring) {
        return new LiveSessions(wiring, () -> Shutdown.exitIfStillOpen(host.scope()));
    }

    SessionSpec.Model model() {
        return new SessionSpec.Model(
                options.value(Flag.BACKEND), options.value(Flag.API_BASE), options.value(Flag.MODEL), thinking());
    }

    /** The session that -c or -r names, or "". */
    String sessionId(SessionStore store) throws Sessions.Unavailable {
        if (!options.has(Flag.CONTINUE)) {
            return options.text(Flag.RESUME, "");
        }
        return store.latestId()
                .orElseThrow(() -> new Sessions.Unavailable(
                        phrase("This folder has no session to continue. Start one by leaving out -c.")));
    }

    boolean isHeadless() {
        return !options.has(Flag.INTERACTIVE)
                && (options.has(Flag.PRINT) || options.has(Flag.OUTPUT_FORMAT) || !host.outIsTerminal());
    }

    /** Empty leaves thinking to the model's own default. */
    private Optional<Thinking> thinking() {
        Optional<Effort> effort = Effort.named(options.text(Flag.THINK, ""));
        if (!options.has(Flag.THINK_BUDGET)) {
            return effort.map(Thinking::of);
        }
        long budget = Long.parseLong(options.text(Flag.THINK_BUDGET, "0"));
        return Optional.of(new Thinking(effort.orElse(Effort.forBudget(budget)), budget));
    }

    private <T> Set<T> given(Map<Flag, T> meanings) {
        Set<T> given = new HashSet<>();
        meanings.forEach((flag, meaning) -> {
            if (options.has(flag)) {
                given.add(meaning);
            }
        });
        return given;
    }
}
