package dev.wick.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.os.Environment;
import dev.wick.os.Programs;
import dev.wick.os.file.SafeFiles;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import java.io.File;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The private folder in which each live session has a Unix socket, named ID-PID.sock. */
public record Sockets(Environment environment) {
    static final String SUFFIX = ".sock";
    /** macOS has the shortest limit. */
    private static final int MAX_ADDRESS_BYTES = 100;

    private static final Duration STATUS_TIME = Duration.ofMillis(1500);
    private static final Duration TIME_TO_WAKE = Duration.ofSeconds(10);

    /** A session whose process is alive. Only one that answers, in this version, tells its state and workspace. */
    public record Found(String id, Path socket, long pid, Optional<Port.State> state, Optional<Path> workspace) {
        /** {@code ifIdle} is how its last turn ended. */
        public Sessions.Standing standing(Sessions.Standing ifIdle) {
            return state.map(now -> switch (now) {
                        case WAITING -> Sessions.Standing.WAITING;
                        case WORKING -> Sessions.Standing.WORKING;
                        case IDLE -> ifIdle;
                    })
                    .orElse(Sessions.Standing.SUSPENDED);
        }

        public Phrase label() {
            return standing(Sessions.Standing.DONE).whileLive();
        }
    }

    private interface Use<T> {
        T at(UnixDomainSocketAddress address) throws IOException;
    }

    /** The sessions whose ids pass {@code wanted}, newest first. Sockets that nobody listens on are removed. */
    public List<Found> find(Predicate<String> wanted) {
        File[] files = folder().toFile().listFiles((parent, name) -> name.matches(".+-\\d{1,18}\\" + SUFFIX));
        List<File> newestFirst = Stream.of(files == null ? new File[0] : files)
                .filter(file -> wanted.test(idOf(file.getName())))
                .sorted(Comparator.comparingLong(File::lastModified).reversed())
                .toList();
        Map<File, Found> found = new ConcurrentHashMap<>();
        Threads.runAll( // together, so that the sessions that do not answer cost one wait in all
                "probe",
                newestFirst.stream()
                        .<Runnable>map(file -> () -> probe(file, STATUS_TIME).ifPresent(one -> found.put(file, one)))
                        .toList());
        return newestFirst.stream().map(found::get).filter(Objects::nonNull).toList();
    }

    /** Lets a session that was suspended with Ctrl+Z run again. Its own screen stays away until fg. Empty if it has ended. */
    public Optional<Found> awake(Found found) {
        if (found.state().isPresent()) {
            return Optional.of(found);
        }
        Programs.run(
                environment, List.of("sh", "-c", "kill -s CONT \"$0\"", String.valueOf(found.pid())), "", TIME_TO_WAKE);
        return probe(found.socket().toFile(), TIME_TO_WAKE);
    }

    Path socketOf(String id) {
        return folder().resolve(id + "-" + ProcessHandle.current().pid() + SUFFIX);
    }

    /** The socket gets its name only once it listens, so that one which refuses is sure to be stale. */
    ServerSocketChannel listen(Path socket) throws IOException {
        SafeFiles.createPrivateFolder(folder());
        Files.setPosixFilePermissions(folder(), PosixFilePermissions.fromString("rwx------"));
        Path unnamed = Path.of(socket + "~");
        Files.deleteIfExists(unnamed);
        ServerSocketChannel channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            reach(unnamed, channel::bind);
            Files.move(unnamed, socket, StandardCopyOption.ATOMIC_MOVE);
            return channel;
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    Link connect(Path socket) throws IOException {
        return new Link(reach(socket, address -> {
            SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
            try {
                // Once a stuck session's queue of connections is full, a blocking connect would wait for ever.
                channel.configureBlocking(false);
                if (!channel.connect(address) && !channel.finishConnect()) {
                    throw new SocketTimeoutException();
                }
                return channel;
            } catch (IOException e) {
                channel.close();
                throw e;
            }
        }));
    }

    private Optional<Found> probe(File file, Duration limit) {
        String name = file.getName();
        long pid = Long.parseLong(name.substring(name.lastIndexOf('-') + 1, name.length() - SUFFIX.length()));
        Json status = Json.ABSENT;
        try (Link link = connect(file.toPath())) {
            status = link.call(Json.object("ask", "status"), limit);
        } catch (ConnectException stale) {
            file.delete();
        } catch (IOException silent) {
            // It is suspended, or has just ended.
        }
        if (!file.exists()) {
            return Optional.empty();
        }
        Optional<Json> known = status.get("version").asLong(0) == Link.VERSION ? Optional.of(status) : Optional.empty();
        return Optional.of(new Found(
                idOf(name),
                file.toPath(),
                pid,
                known.map(reply -> reply.get("state").asEnum(Port.State.IDLE)),
                known.map(reply -> Path.of(reply.get("workspace").text()))));
    }

    /** A path too long to be an address is reached through a short-lived link in the temporary folder. */
    private <T> T reach(Path socket, Use<T> use) throws IOException {
        if (socket.toString().getBytes(UTF_8).length <= MAX_ADDRESS_BYTES) {
            return use.at(UnixDomainSocketAddress.of(socket));
        }
        Path detour = Files.createTempDirectory(environment.tempFolder(), "w");
        try {
            return use.at(UnixDomainSocketAddress.of(
                    Files.createSymbolicLink(detour.resolve("s"), folder()).resolve(socket.getFileName())));
        } finally {
            SafeFiles.deleteTree(detour);
        }
    }

    Path folder() {
        return environment.stateFolder().resolve("live");
    }

    private static String idOf(String fileName) {
        return fileName.substring(0, fileName.lastIndexOf('-'));
    }
}
