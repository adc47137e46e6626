package dev.wick.app;

import static dev.wick.base.Phrase.phrase;

import dev.wick.app.SessionSpec.Switch;
import dev.wick.base.IoErrors;
import dev.wick.base.Phrase;
import dev.wick.base.Scope;
import dev.wick.config.ConfigException;
import dev.wick.os.Environment;
import dev.wick.os.file.Workspace;
import dev.wick.os.process.Sandbox;
import dev.wick.protocol.Event;
import dev.wick.session.Conversation;
import dev.wick.session.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides which of a folder's sessions run in the sandbox. They share one, and so its temporary folder. */
final class SandboxChoice {
    private final SessionSpec spec;
    private final Workspace workspace;
    private final Environment environment;
    private final Scope scope;
    private @Nullable Sandbox sandbox;

    /** A new session takes over the sandbox of the one that the user comes from. */
    private boolean confinesNewSessions;

    private boolean newSessionsHaveNetwork;

    SandboxChoice(SessionSpec spec, Workspace workspace, Environment environment, Scope scope) {
        this.spec = spec;
        this.workspace = workspace;
        this.environment = environment;
        this.scope = scope;
        this.confinesNewSessions = spec.has(Switch.SANDBOX);
        this.newSessionsHaveNetwork = spec.has(Switch.SANDBOX_NETWORK);
    }

    /** Also puts the choice into the session's log, with the folders added to {@code own}. A stored sandbox is lifted only if the spec {@code overrides}. */
    Optional<Sandbox> forSession(Session session, Workspace own, boolean overrides) throws ConfigException {
        boolean asked = spec.has(Switch.SANDBOX);
        Conversation stored = session.conversation();
        boolean hadOne = stored.terms()
                .map(Event.TermsSet::sandboxed)
                .or(() -> stored.prefix().map(Event.PrefixSet::sandboxed))
                .orElse(false);
        boolean keepsIt = hadOne && !(overrides && spec.has(Switch.NO_SANDBOX));
        boolean wanted = session.resumedAt() == 0 ? confinesNewSessions : keepsIt || asked;
        boolean network = hasNetwork(session, keepsIt, overrides);
        if (wanted && sandbox == null) {
            try {
                sandbox = scope.add(Sandbox.open(workspace, environment));
            } catch (IOException e) {
                Phrase why = keepsIt
                        ? phrase("This session was started with --sandbox. --no-sandbox resumes it without.")
                        : Phrase.NONE;
                throw new ConfigException(Phrase.join("\n", List.of(IoErrors.describe(e), why)));
            }
        }
        if (wanted || hadOne || !own.added().isEmpty()) {
            session.bus()
                    .publish(new Event.TermsSet(
                            wanted, own.added().stream().map(Path::toString).toList(), wanted && network));
        }
        if (keepsIt && !asked) {
            session.bus()
                    .publish(Event.info(phrase("This session keeps its sandbox. --no-sandbox resumes it without.")));
        }
        confinesNewSessions = wanted || asked;
        newSessionsHaveNetwork = network;
        return wanted ? Optional.ofNullable(sandbox).map(shared -> shared.over(own, network)) : Optional.empty();
    }

    /** Flags that were given for another session can only take the network away. */
    private boolean hasNetwork(Session session, boolean keepsSandbox, boolean overrides) {
        if (session.resumedAt() == 0) {
            return newSessionsHaveNetwork;
        }
        boolean asked = spec.has(Switch.SANDBOX_NETWORK);
        boolean had =
                session.conversation().terms().filter(Event.TermsSet::network).isPresent();
        if (!keepsSandbox || (overrides && spec.has(Switch.SANDBOX))) {
            return asked;
        }
        return had && (asked || !spec.has(Switch.SANDBOX));
    }
}
