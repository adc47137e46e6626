package dev.wick.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import dev.wick.testing.Await;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Sessions that are made with no command line, as a chat or an editor makes them. */
class WiringTest {
    private final Scratch scratch = new Scratch();
    private final ModelServer server = new ModelServer();
    private final List<String> errors = new ArrayList<>();
    private final Application application = Application.of(scratch.environment(), errors::add);

    @BeforeEach
    void configure() {
        scratch.configure("{'backend': 'box', 'model': 'm', 'backends': {'box': {'apiBase': '" + server.url() + "'}}}");
    }

    @AfterEach
    void close() {
        application.scope().close();
        server.close();
        scratch.close();
    }

    private SessionSpec spec() throws ConfigException {
        return SessionSpec.of(scratch.work, Settings.load(scratch.environment(), scratch.work, false));
    }

    private static List<Event> events(Port port) {
        List<Event> events = new ArrayList<>();
        port.feed().forEachAfter(0, entry -> events.add(entry.event()));
        return events;
    }

    private static void runTurn(Port port) {
        port.send(new Command.Say("go"));
        Await.until(
                () -> events(port).stream().anyMatch(Event.TurnEnded.class::isInstance), () -> "the end of the turn");
    }

    @Test
    void sessionsInTwoFoldersRunInOneProcessAndEndOneByOne() throws Exception {
        scratch.write("name", "FIRST");
        Path other = Files.createDirectory(scratch.work.resolveSibling("other"));
        Files.writeString(other.resolve("name"), "SECOND");
        Port first = new Wiring(application, spec()).create();
        Port second =
                new Wiring(application, spec().in(other, Settings.load(scratch.environment(), other, false))).create();
        server.then(Script.call("read_file", "path", "name"), Script.say("one"));
        runTurn(first);
        assertThat(server.results().get(0)).contains("FIRST");
        first.close();

        server.then(Script.call("read_file", "path", "name"), Script.say("two"));
        runTurn(second);
        assertThat(server.results().get(0)).contains("SECOND");
        application.scope().close();
        assertThat(second.hasEnded()).isTrue();
    }

    @Test
    void aClosedSessionLeavesNoThreadAndNoObjectBehindEvenOnAPhone() throws Exception {
        scratch.variables.put("TERMUX_VERSION", "0.118");
        Application phone = Application.of(scratch.environment(), errors::add);
        application.scope().add(phone.scope());
        assertThat(phone.wakeLock()).isPresent();
        LiveSessions sessions = new LiveSessions(new Wiring(phone, spec()), () -> {});
        WeakReference<Feed> feed = openAndClose(sessions);
        openAndClose(sessions);
        // A thread that still followed the session would keep its log alive.
        Await.until(
                () -> {
                    System.gc();
                    return feed.get() == null;
                },
                () -> "the first session to be dropped");
    }

    private WeakReference<Feed> openAndClose(Sessions sessions) throws Sessions.Unavailable {
        try (Port port = sessions.create()) {
            server.then(Script.say("done"));
            runTurn(port);
            return new WeakReference<>(port.feed());
        }
    }

    @Test
    void aFailedJobIsLoggedAndToldToTheOpenSessionsOrElseToTheTerminal() throws Exception {
        Port port = new Wiring(application, spec()).create();
        application.failures().report(Thread.currentThread(), new IllegalStateException("FIRST"));
        assertThat(events(port).toString()).contains("FIRST", "crash.log");
        assertThat(errors).isEmpty();
        port.close();
        application.failures().report(Thread.currentThread(), new IllegalStateException("SECOND"));
        assertThat(errors).singleElement().asString().contains("SECOND");
        assertThat(scratch.environment().stateFolder().resolve("crash.log"))
                .content()
                .contains("FIRST", "SECOND", "WiringTest");
    }
}
