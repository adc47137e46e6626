package dev.wick.live;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Threads;
import dev.wick.protocol.Codec;
import dev.wick.protocol.Command;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Port;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.Report;
import dev.wick.protocol.Update;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Answers other processes' requests about one session, each connection on a thread of its own. Readers pull, so one
 * that has stalled holds up nobody.
 */
final class SocketServer implements AutoCloseable {
    private final LiveSession session;
    private final Port agent;

    private final Path socket;
    private final ServerSocketChannel listener;

    SocketServer(LiveSession session, Sockets sockets) throws IOException {
        this.session = session;
        this.agent = session.agent();

        this.socket = sockets.socketOf(session.id());
        this.listener = sockets.listen(socket);
    }

    /** Returns once it is closed. */
    void serve() {
        try {
            while (true) {
                Link link = new Link(listener.accept());
                Threads.start("socket client", () -> converse(link));
            }
        } catch (IOException closed) {
            // The session has ended.
        }
    }

    @Override
    public void close() {
        try (listener) {
            Files.deleteIfExists(socket);
        } catch (IOException e) {
            // Whoever next finds it stale removes it.
        }
    }

    /** A screen that joins holds its seat for as long as its connection lasts. */
    private void converse(Link link) {
        Optional<Port> seat = Optional.empty();
        boolean holds = false;
        try (link) {
            while (true) {
                Json request = link.receive();
                if (seat.isEmpty() && request.get("ask").text().equals("join")) {
                    seat = session.seat();
                }
                if (!holds && request.get("ask").text().equals("hold")) {
                    holds = true;
                    session.hold(true);
                }
                link.send(answer(request, seat).with("ended", agent.hasEnded()));
            }
        } catch (IOException | InterruptedException gone) {
            seat.ifPresent(Port::detach);
            if (holds) {
                session.hold(false);
            }
        }
    }

    private Json answer(Json request, Optional<Port> seat) throws InterruptedException {
        long seq = request.get("seq").asLong(0);
        switch (request.get("ask").text()) {
            case "send" -> Codec.read(request.get("command"), Command.class).ifPresent(session::send);
            case "await" -> agent.feed().await(request.get("revision").asLong(-1));
            case "await_event" -> agent.feed().awaitEvent(seq);
            case "detach" -> seat.ifPresent(Port::detach);
            case "quit" -> seat.ifPresent(Port::close);
            case "stop" -> session.stop();
            default -> {
                return describe(request, seq, seat);
            }
        }
        return Json.object();
    }

    private Json describe(Json request, long seq, Optional<Port> seat) {
        return switch (request.get("ask").text()) {
            case "status" ->
                Json.object(
                        "version",
                        Link.VERSION,
                        "state",
                        agent.state(),
                        "seq",
                        agent.feed().lastSeq(),
                        "workspace",
                        session.workspace().toString());
            case "join" ->
                seat.map(taken ->
                                Codec.write(taken.arrival(), Port.Arrival.class).with("seq", taken.resumedAt()))
                        .orElse(Json.object());
            case "read" -> Codec.write(agent.feed().read(seq), Update.class);
            case "event" ->
                agent.feed()
                        .event(seq)
                        .map(event -> Codec.write(new Entry(seq, 0, Entry.MAIN_AGENT, event)))
                        .orElse(Json.object());
            case "report" ->
                Codec.write(
                        agent.report(request.get("topic").asEnum(Report.Topic.COST), new Cancellation()), Report.class);

            case "prompts" ->
                Json.object(
                        "items",
                        Json.array(agent.promptCommands(), prompt -> Codec.write(prompt, PromptCommand.class)));
            default -> Json.object();
        };
    }
}
