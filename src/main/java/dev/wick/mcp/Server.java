package dev.wick.mcp;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.mcp.oauth.StoredAccess;
import dev.wick.mcp.transport.Access;
import dev.wick.mcp.transport.Client;
import dev.wick.mcp.transport.HttpLink;
import dev.wick.mcp.transport.McpException;
import dev.wick.mcp.transport.OldSseTransport;
import dev.wick.mcp.transport.Rpc;
import dev.wick.mcp.transport.ServerContext;
import dev.wick.mcp.transport.ServerEntry;
import dev.wick.mcp.transport.StdioTransport;
import dev.wick.mcp.transport.StreamableHttp;
import dev.wick.mcp.transport.Transport;
import dev.wick.protocol.Report;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One configured server through its life: starting, ready, failed, and started again. Its faults go no further. */
final class Server implements AutoCloseable {
    static final int MAX_TOOLS = 500;

    private static final Duration RELIST_PAUSE = Duration.ofMillis(200);
    private static final Duration RELIST_WAIT = Duration.ofSeconds(2);
    private static final long USUAL_CALL_SECONDS = 300;
    private static final long MAX_CALL_SECONDS = 86_400;

    /** What it last said that it offers. This outlasts a failure, so that the model's tool list need not change. */
    record Offer(List<Json> tools, List<Json> prompts, boolean hasResources, String instructions) {
        static final Offer NOTHING = new Offer(List.of(), List.of(), false, "");
    }

    private final String name;
    private final Json entry;
    private final ServerContext surroundings;
    private final Function<ServerEntry.Remote, Access> access;
    private final Set<Phrase> notices = ConcurrentHashMap.newKeySet();
    private volatile Offer offer = Offer.NOTHING;
    private volatile Run run;

    Server(String name, Json entry, ServerContext surroundings) {
        this(name, entry, surroundings, remote -> StoredAccess.of(name, remote, surroundings));
    }

    Server(String name, Json entry, ServerContext surroundings, Function<ServerEntry.Remote, Access> access) {
        this.access = access;
        this.name = name;
        this.entry = entry;
        this.surroundings = surroundings;
        this.run = new Run();
    }

    String name() {
        return name;
    }

    Offer offer() {
        return offer;
    }

    Duration callPatience() {
        return Duration.ofSeconds(Math.max(
                1, Math.min(MAX_CALL_SECONDS, entry.get("timeoutSeconds").asLong(USUAL_CALL_SECONDS))));
    }

    void start() {
        Threads.start("mcp " + name, run::serve);
    }

    synchronized void restart() {
        Run old = run;
        Run fresh = new Run();
        run = fresh;
        Threads.start("mcp " + name, () -> {
            old.stop(phrase("It was stopped."));
            fresh.serve();
        });
    }

    /** Cancelling stops the server. */
    void awaitStart(Cancellation cancellation) {
        Cancellation.Registration onCancel = cancellation.onCancel(() -> Threads.start("mcp close", this::close));
        try (onCancel) {
            run.settled.sleep(Duration.ofSeconds(USUAL_CALL_SECONDS));
        }
    }

    boolean isStarting() {
        return !run.settled.isCancelled();
    }

    /** Whether it has just said that its lists have changed, and they are being read again. */
    boolean isRelisting() {
        long since = run.staleSince.get();
        return since != 0 && System.nanoTime() - since < RELIST_WAIT.toNanos();
    }

    boolean isReady() {
        return !isStarting() && run.failure.isEmpty();
    }

    Client client() throws McpException {
        Run current = run;
        Client client = current.client;
        if (!current.failure.isEmpty() || client == null || isStarting()) {
            throw new McpException(
                    current.failure.isEmpty()
                            ? phrase("It is still starting.")
                            : Phrase.sentences(current.failure, phrase("The user can restart it with /mcp.")));
        }
        return client;
    }

    Report.Server report() {
        Run current = run;
        Client client = current.client;
        String revision = client == null || isStarting() ? "" : client.revision();
        return new Report.Server(
                name,
                current.failure,
                revision,
                offer.tools().size(),
                offer.prompts().size(),
                client == null ? "" : client.log());
    }

    @Override
    public synchronized void close() {
        run.stop(phrase("It was stopped."));
    }

    /** One start of the server. */
    private final class Run implements Rpc.Watcher {
        final Cancellation settled = new Cancellation();
        final Cancellation stopped = new Cancellation();
        final Semaphore changes = new Semaphore(0);
        /** When a change was announced that is not yet in the offer, or 0. */
        final AtomicLong staleSince = new AtomicLong();

        volatile @Nullable Client client;
        volatile Phrase failure = Phrase.NONE;

        void serve() {
            try {
                Client connected = connect();
                offer = offerOf(connected);
                settled.cancel();
                relistOnChanges(connected);
            } catch (McpException e) {
                ended(e.explanation());
            }
        }

        @Override
        public void notified(String method) {
            if (method.equals("notifications/tools/list_changed")
                    || method.equals("notifications/prompts/list_changed")) {
                staleSince.compareAndSet(0, System.nanoTime());
                changes.release();
            }
        }

        @Override
        public void ended(Phrase why) {
            if (fail(why)) {
                surroundings
                        .warnings()
                        .accept(Phrase.sentences(McpException.ofServer(name, why), phrase("/mcp has more.")));
            }
            stop(why);
        }

        void stop(Phrase why) {
            fail(why);
            settled.cancel();
            stopped.cancel();
            changes.release();
            Optional.ofNullable(client).ifPresent(Client::close);
        }

        private synchronized boolean fail(Phrase why) {
            boolean first = failure.isEmpty();
            failure = first ? why : failure;
            return first;
        }

        private Client connect() throws McpException {
            ServerEntry parsed = ServerEntry.parse(entry, surroundings.forEntries());
            if (parsed instanceof ServerEntry.Local local) {
                return connect(() -> new StdioTransport(local, surroundings.forPrograms(), surroundings.workspace()));
            }
            ServerEntry.Remote remote = (ServerEntry.Remote) parsed;
            Opener oldSse = () -> new OldSseTransport(linkTo(remote));
            try {
                return connect(remote.oldSse() ? oldSse : () -> new StreamableHttp(linkTo(remote)));
            } catch (McpException e) {
                if (remote.oldSse()
                        || e.kind() != McpException.Kind.REJECTED
                        || e.error().get("data").isPresent()) {
                    throw e;
                }
                return connect(oldSse);
            }
        }

        private HttpLink linkTo(ServerEntry.Remote remote) throws McpException {
            return new HttpLink(remote, surroundings.forEntries(), access.apply(remote));
        }

        private Client connect(Opener opener) throws McpException {
            Client opened;
            synchronized (this) { // so that no program starts after stop() has looked for one
                if (!failure.isEmpty()) {
                    throw new McpException(failure);
                }
                opened = new Client(opener.open(), this);
                client = opened;
            }
            opened.connect();
            return opened;
        }

        /** Changes come in bursts, which the pause gathers. */
        private void relistOnChanges(Client connected) {
            while (true) {
                changes.acquireUninterruptibly();
                if (!stopped.sleep(RELIST_PAUSE)) {
                    return;
                }
                changes.drainPermits();
                try {
                    offer = offerOf(connected);
                } catch (McpException e) {
                    // The earlier lists stand. If the server has gone, the transport says so.
                }
                if (changes.availablePermits() == 0) {
                    staleSince.set(0);
                }
            }
        }

        private Offer offerOf(Client connected) throws McpException {
            ToolList list = ToolList.of(name, entry, listed(connected, "tools"));
            List<Json> tools = list.tools();
            if (tools.size() > MAX_TOOLS) {
                throw new McpException(phrase(
                        "It offers {0} tools, and the limit is {1}. Choose some with \"enabledTools\".",
                        tools.size(), MAX_TOOLS));
            }
            list.notices().stream().filter(notices::add).forEach(surroundings.warnings());
            return new Offer(
                    tools,
                    connected.offers("prompts") ? listed(connected, "prompts") : List.of(),
                    connected.offers("resources"),
                    connected.instructions());
        }

        /** Servers declare what they lack, and lack what they declare, so a refusal to list is no failure. */
        private List<Json> listed(Client connected, String kind) throws McpException {
            try {
                return kind.equals("tools") ? connected.tools() : connected.list(kind + "/list", kind, stopped);
            } catch (McpException e) {
                if (!e.isRefusal() || (kind.equals("tools") && connected.offers(kind))) {
                    throw e;
                }
                return List.of();
            }
        }
    }

    private interface Opener {
        Transport open() throws McpException;
    }
}
