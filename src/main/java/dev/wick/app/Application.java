package dev.wick.app;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Scope;
import dev.wick.front.phone.WakeLock;
import dev.wick.os.Environment;
import dev.wick.os.device.Termux;
import dev.wick.os.file.SafeFiles;
import dev.wick.protocol.Sessions;
import dev.wick.session.SessionStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What all the sessions of one process share.
 *
 * @param scope is closed when the process ends, by whatever way
 * @param wakeLock is present on a phone
 */
public record Application(Environment environment, Scope scope, Failures failures, Optional<WakeLock> wakeLock) {
    /** {@code errors} is told of failures while no session is open. */
    public static Application of(Environment environment, Consumer<String> errors) {
        Scope scope = new Scope();
        Optional<WakeLock> wakeLock = Termux.isHost(environment)
                ? Optional.of(scope.add(new WakeLock(new Termux(environment))))
                : Optional.empty();
        return new Application(
                environment, scope, new Failures(environment, failure -> errors.accept(tr(failure))), wakeLock);
    }

    public Application withVariable(String name, String value) {
        return new Application(environment.with(name, value), scope, failures, wakeLock);
    }

    /** The stored sessions of a folder. */
    public SessionStore store(Path folder) throws IOException {
        return new SessionStore(environment.stateFolder().resolve("sessions"), folder.toRealPath());
    }

    /** Keeps a phone awake until the returned action is run. */
    public Runnable stayAwake() {
        Object holder = new Object();
        wakeLock.ifPresent(lock -> lock.set(holder, true));
        return () -> wakeLock.ifPresent(lock -> lock.set(holder, false));
    }

    /** Where undo keeps its copies for the sessions of {@code store}. */
    Path checkpointsOf(SessionStore store) {
        return environment()
                .stateFolder()
                .resolve("checkpoints")
                .resolve(store.folder().getFileName());
    }

    /** For a session whose folder has gone. Undo's copies go along, and also stay for that folder's other sessions. */
    public void moveSession(String id, Path from, Path to) throws IOException, Sessions.Unavailable {
        SessionStore target = store(to);
        SessionStore source = new SessionStore(target.root(), from);
        SafeFiles.copyMissing(checkpointsOf(source), checkpointsOf(target));
        source.find(id).moveTo(target);
    }
}
