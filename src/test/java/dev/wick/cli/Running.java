package dev.wick.cli;

import dev.wick.app.LiveSessions;
import dev.wick.app.Wiring;
import dev.wick.config.ConfigException;
import dev.wick.config.Settings;
import dev.wick.live.Sockets;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Question;
import dev.wick.protocol.Sessions;
import dev.wick.testing.Await;
import dev.wick.testing.Cli;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a wick process holds behind its screen, in this JVM: sessions that are kept alive and listen on their sockets. */
public final class Running implements AutoCloseable {
    public final LiveSessions sessions;
    private final Host host;
    private final SessionFlags given;
    private final Wiring wiring;

    public Running(Cli cli, String... flags) throws ConfigException, IOException {
        host = cli.host();
        Options options = Grammar.parse(Stream.concat(
                                Stream.of(
                                        "--backend",
                                        "deepseek",
                                        "--api-base",
                                        cli.server.url(),
                                        "-m",
                                        "deepseek-flash"),
                                Stream.of(flags))
                        .toList())
                .options();
        Settings settings = Settings.load(host.environment(), host.folder(), true);
        given = new SessionFlags(host, options);
        wiring = given.wiring(settings);
        sessions = new LiveSessions(wiring, () -> {});
    }

    /** Returns once other processes can find it. */
    public Port open() throws Sessions.Unavailable {
        Port port = sessions.openFirst(given.sessionId(wiring.store()));
        Await.until(
                () -> !new Sockets(host.environment())
                        .find(port.sessionId()::equals)
                        .isEmpty(),
                () -> "the socket");
        return port;
    }

    public static <E extends Event> List<E> events(Port port, Class<E> kind) {
        List<Event> events = new ArrayList<>();
        port.feed().forEachAfter(0, entry -> events.add(entry.event()));
        return events.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /** Waits for the {@code number}th event of that kind, counted from 1. */
    public static <E extends Event> E await(Port port, Class<E> kind, int number) {
        Await.until(
                () -> events(port, kind).size() >= number,
                () -> kind.getSimpleName() + " " + number + " in "
                        + events(port, Event.class).stream()
                                .filter(event -> !(event instanceof Event.PrefixSet))
                                .toList());
        return events(port, kind).get(number - 1);
    }

    public static Question question(Port port, int number) {
        return await(port, Event.Asked.class, number).question();
    }

    public static void answer(Port port, int number, Answer.Choice choice) {
        port.send(new Command.Respond(question(port, number).id(), Answer.of(choice)));
    }

    @Override
    public void close() {
        host.scope().close();
    }
}
