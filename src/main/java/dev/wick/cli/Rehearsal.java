package dev.wick.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.googlecode.lanterna.TerminalSize;
import dev.wick.app.Application;
import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Resources;
import dev.wick.base.Threads;
import dev.wick.base.Untranslated;
import dev.wick.front.tui.term.Device;
import dev.wick.os.Environment;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import sun.misc.Signal;

/**
 * Runs wick through its common paths, so that the JVM can list the classes for the launcher's class-data archive.
 * It has its own home folder, a made-up key, and a server of its own on loopback.
 */
@Untranslated
public final class Rehearsal {
    private static final int TLS_HANDSHAKE = 0x16;
    /** The archive is in every wick's memory, so it leaves out what most runs never load. */
    private static final String USUALLY_USED = "dev/wick/(?!front/(chat|telegram|acp)/|demo/|tool/|undo/|mcp/).*";

    private Rehearsal() {}

    /** Takes a scratch folder.  */
    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        Path folder = Path.of(arguments[0]);
        Threads.start("watchdog", () -> {
            new Cancellation().sleep(Duration.ofMinutes(3));
            Runtime.getRuntime().halt(ExitStatus.FAILED);
        });
        try (ServerSocket server = new ServerSocket(0, 4, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            Threads.start("rehearsal server", () -> serve(server));
            String address = "://127.0.0.1:" + server.getLocalPort();
            int status = play(
                            folder,
                            "--yolo",
                            "--backend",
                            "anthropic",
                            "--api-base",
                            "http" + address,
                            "-m",
                            "claude-sonnet-5-6",
                            "go")
                    + play(
                            folder,
                            "-p",
                            "--backend",
                            "deepseek",
                            "--api-base",
                            "http" + address,
                            "-m",
                            "deepseek-flash",
                            "go");
            play(folder, "mcp", "list", "--trust");
            play(folder, "-p", "-c", "--api-base", "https" + address, "-m", "any", "go"); // fails, having loaded TLS
            touchTheRest();
            System.exit(status);
        }
    }

    /** A class that the archive lacks must be inflated and verified, so this loads what no rehearsed path reaches. */
    private static void touchTheRest() throws IOException, ClassNotFoundException {
        try (ZipFile jar = new ZipFile(System.getProperty("java.class.path"))) {
            for (String path : jar.stream().map(ZipEntry::getName).toList()) {
                if (path.matches(USUALLY_USED + "\\.class")) {
                    Class.forName(
                            path.replace(".class", "").replace('/', '.'), false, Rehearsal.class.getClassLoader());
                }
            }
        }
        // What only a real terminal and a real environment use.
        Signal.handle(new Signal("WINCH"), signal -> {});
        Host.ofThisProcess().environment().without(Set.of());
    }

    private static int play(Path folder, String... arguments) {
        Host real = Host.ofThisProcess();
        Environment environment = new Environment(Map.of(
                "HOME",
                folder.toString(),
                "PATH",
                real.environment().get("PATH").orElse(""),
                "ANTHROPIC_API_KEY",
                "a-made-up-key-for-the-rehearsal",
                "TERM",
                "xterm-256color"));
        return Wick.run(
                new Host(
                        Application.of(environment, real::report),
                        folder,
                        InputStream.nullInputStream(),
                        real.out(),
                        real.err(),
                        false,
                        true,
                        new Audience()),
                List.of(arguments));
    }

    /** Replies with tool calls and with the final text in turn. */
    private static void serve(ServerSocket server) {
        Json script = Resources.json("rehearsal.json");
        for (int count = 0; !server.isClosed(); count++) {
            try (Socket socket = server.accept()) {
                if (socket.getInputStream().read() == TLS_HANDSHAKE) {
                    continue;
                }
                BufferedReader request =
                        new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.ISO_8859_1));
                String head = request.lines().takeWhile(line -> !line.isEmpty()).collect(joining("\n", "", "\n"));
                Matcher length = Pattern.compile("Content-Length: (\\d+)").matcher(head);
                request.skip(length.find() ? Long.parseLong(length.group(1)) : 0);
                String events = script
                        .get(head.contains("/messages") ? "messages" : "completions")
                        .items()
                        .get(count % 2)
                        .items()
                        .stream()
                        .map(event -> "data: " + event + "\n\n")
                        .collect(joining());
                socket.getOutputStream()
                        .write(("HTTP/1.1 200 OK\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n"
                                        + Integer.toHexString(events.getBytes(UTF_8).length) + "\r\n" + events
                                        + "\r\n0\r\n\r\n")
                                .getBytes(UTF_8));
            } catch (IOException e) {
                // The client will report it.
            }
        }
    }

    /** A terminal whose user types a little and quits when the reply has ended. */
    private static final class Audience implements Device {
        private @Nullable Listener listener;

        @Override
        public void acquire(Listener keys) {
            listener = keys;
        }

        @Override
        public void release() {
            listener = null;
        }

        @Override
        public TerminalSize size() {
            return new TerminalSize(100, 30);
        }

        @Override
        public void write(byte[] bytes) {
            if (listener != null && new String(bytes, UTF_8).contains("Curtain")) {
                listener.received("hi\033[D\003\003".getBytes(UTF_8));
            }
        }
    }
}
