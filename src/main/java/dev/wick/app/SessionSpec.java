package dev.wick.app;

import dev.wick.agent.model.Limits;
import dev.wick.config.Settings;
import dev.wick.config.Thinking;
import dev.wick.policy.rule.Rule;
import dev.wick.protocol.Mode;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The terms on which sessions run, whether a command line, a chat or an editor chose them.
 *
 * @param project the folder that identifies the project, whose trust, remembered rules and list of sessions apply
 * @param task the task in whose tree the first session works, or ""
 * @param settings as loaded for the project
 * @param limits counts what is spent by all the sessions that are given this same object
 */
public record SessionSpec(
        Path project,
        String task,
        Settings settings,
        Model model,
        Mode mode,
        Limits limits,
        Set<Switch> switches,
        Grants grants) {
    /** Further workspace folders, as the user wrote them, and allow rules besides those in the settings. */
    public record Grants(List<String> folders, List<Rule> rules) {
        public static final Grants NONE = new Grants(List.of(), List.of());
    }
    /** What is empty is left to the settings, or to a resumed session's log. */
    public record Model(
            Optional<String> backend,
            Optional<String> apiBase,
            Optional<String> id,
            Optional<Thinking> thinking,
            List<String> fallback) {
        public static final Model DEFAULT =
                new Model(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), List.of());
    }

    /** The ways in which a session can differ from the usual one. */
    public enum Switch {
        PLAN,
        ALLOW_HTTP,
        SANDBOX,
        /** With {@link #SANDBOX}: it confines only files. */
        SANDBOX_NETWORK,
        /** Lifts the sandbox of a resumed session. */
        NO_SANDBOX,
        NO_MEMORY,
        NO_PARALLEL,
        /** The project's own commands and skills are used without asking. */
        TRUST,
        /** Nobody follows the session on a screen or in a chat. */
        UNATTENDED,
        /** The model is a recording. */
        DEMO
    }

    /** The usual terms: the configured model, asking before changes, and no limits. */
    public static SessionSpec of(Path folder, Settings settings) {
        return new SessionSpec(
                folder, "", settings, Model.DEFAULT, Mode.ASK, new Limits(0, 0, 0), Set.of(), Grants.NONE);
    }

    /** The same terms in another project, but for the trust that was given to this one. */
    public SessionSpec in(Path otherFolder, Settings itsSettings) {
        List<String> sameFolders = grants.folders().stream()
                .map(name -> name.matches("(?s)/.*|~|~/.*") ? name : project + "/" + name)
                .toList();

        Set<Switch> kept = new HashSet<>(switches);
        kept.remove(Switch.TRUST);
        return new SessionSpec(
                otherFolder, "", itsSettings, model, mode, limits, kept, new Grants(sameFolders, grants.rules()));
    }

    public boolean has(Switch option) {
        return switches.contains(option);
    }
}
