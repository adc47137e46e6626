package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.model.Limits;
import dev.wick.app.LiveSessions;
import dev.wick.app.SessionSpec;
import dev.wick.app.SessionSpec.Switch;
import dev.wick.app.Wiring;
import dev.wick.base.UserLanguage;
import dev.wick.config.ConfigException;
import dev.wick.config.Languages;
import dev.wick.config.Settings;
import dev.wick.protocol.Sessions;
import dev.wick.session.SessionStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns the flags into the terms of a session. */
record SessionFlags(Host host, Options options) {

    /** A trusted project may choose the language too, so it is set again here. */
    Settings loadSettings() throws ConfigException {
        return useLanguage(Settings.load(host.environment(), host.folder(), options.approval.trust));
    }

    /** Sets the terminal's language, and returns the settings with {@code --lang} laid over them. */
    Settings useLanguage(Settings loaded) {
        String language = options.other.language;
        Settings settings = language == null ? loaded : loaded.with(Languages.SETTING, language);
        UserLanguage.set(Languages.of(settings, host.environment()));
        return settings;
    }

    Wiring wiring(Settings settings) throws ConfigException, IOException {
        return wiring(settings, List.of());
    }

    /** The demo works in a new temporary folder. */
    Wiring wiring(Settings settings, List<Path> moreFolders) throws ConfigException, IOException {
        Path folder = options.other.demo
                ? Files.createTempDirectory(host.environment().tempFolder(), "wick-demo-")
                : host.folder();
        Limits limits = new Limits(options.limits.requests, options.limits.tokens, options.limits.dollars);
        List<String> folders = new ArrayList<>(options.approval.folders);
        moreFolders.forEach(more -> folders.add(more.toString()));
        SessionSpec.Grants grants = new SessionSpec.Grants(folders, options.approval.rules);
        return new Wiring(
                host.application(),
                new SessionSpec(
                        folder,
                        options.session.task(),
                        settings,
                        options.model.chosen(),
                        options.approval.mode(),
                        limits,
                        switches(),
                        grants));
    }

    private Set<Switch> switches() {
        Map<Switch, Boolean> isOn = Map.ofEntries(
                Map.entry(Switch.PLAN, options.approval.plan),
                Map.entry(Switch.ALLOW_HTTP, options.approval.allowHttp),
                Map.entry(Switch.SANDBOX, options.approval.sandbox || options.approval.sandboxNetwork),
                Map.entry(Switch.SANDBOX_NETWORK, options.approval.sandboxNetwork),
                Map.entry(Switch.NO_SANDBOX, options.approval.noSandbox),
                Map.entry(Switch.NO_MEMORY, options.session.noMemory),
                Map.entry(Switch.NO_PARALLEL, options.approval.noParallel),
                Map.entry(Switch.TRUST, options.approval.trust),
                Map.entry(Switch.DEMO, options.other.demo),
                Map.entry(Switch.UNATTENDED, isHeadless() && options.chatApp().isEmpty()));
        return isOn.keySet().stream()
                .filter(each -> isOn.getOrDefault(each, false))
                .collect(Collectors.toSet());
    }

    LiveSessions liveSessions(Wiring wiring) {
        return new LiveSessions(wiring, () -> Shutdown.exitIfStillOpen(host.scope()));
    }

    /** The session that -c or -r names, or "". */
    String sessionId(SessionStore store) throws Sessions.Unavailable {
        if (!options.session.latest) {
            return options.session.id();
        }
        return store.latestId()
                .orElseThrow(() -> new Sessions.Unavailable(
                        phrase("This folder has no session to continue. Start one by leaving out -c.")));
    }

    boolean isHeadless() {
        return !options.headless.interactive
                && (options.headless.print || options.headless.format != null || !host.outIsTerminal());
    }
}
