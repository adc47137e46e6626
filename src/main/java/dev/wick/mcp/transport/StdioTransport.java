package dev.wick.mcp.transport;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.LineReader;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.os.Environment;
import dev.wick.os.process.PipedProgram;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A server that runs as a child: a message a line on its standard input and output, and its log on standard error. */
public final class StdioTransport implements Transport {
    private static final int LOG_BYTES = 2000;
    private static final int MAX_UNREAD_MESSAGES = 1000;
    private static final Duration LOG_PAUSE = Duration.ofMillis(10);
    private static final Duration TIME_TO_EXIT = Duration.ofMillis(500);
    private static final byte[] END = new byte[0];

    private final PipedProgram program;
    private final HeadAndTail log = new HeadAndTail(2 * LOG_BYTES);
    private final BlockingQueue<byte[]> outgoing = new LinkedBlockingQueue<>(MAX_UNREAD_MESSAGES);
    private final Cancellation logEnded = new Cancellation();

    public StdioTransport(ServerEntry.Local entry, Environment inherited, Path workspace) throws McpException {
        Map<String, String> variables =
                new HashMap<>(inherited.without(entry.unset()).variables());
        variables.putAll(entry.variables());
        Environment environment = new Environment(variables);
        try {
            Path folder = workspace.resolve(withHome(entry.folder(), inherited));
            String command = withHome(entry.argv().get(0), inherited);
            Path file = find(command, folder, environment).orElseThrow(() -> noProgram(command));
            List<String> argv = new ArrayList<>(entry.argv());
            argv.set(0, file.toString());
            program = new PipedProgram(environment, argv, folder);
        } catch (IOException e) {
            throw new McpException(phrase("It cannot be started: {0}", IoErrors.describe(e)));
        } catch (IllegalArgumentException e) {
            throw new McpException(phrase("It cannot be started: {0}", String.valueOf(e.getMessage())));
        }
    }

    @Override
    public void open(Listener listener) {
        Threads.start("mcp log", this::copyLog);
        Threads.start("mcp writer", this::write);
        Threads.start("mcp reader", () -> listener.ended(read(listener)));
    }

    @Override
    public void send(Json message, Map<String, String> headers, Cancellation exchange) throws McpException {
        if (!outgoing.offer((message + "\n").getBytes(UTF_8))) {
            throw new McpException(phrase("It has stopped reading its input."));
        }
    }

    @Override
    public String log() {
        return log.latest(LOG_BYTES).strip();
    }

    @Override
    public void close() {
        outgoing.clear();
        outgoing.add(END);
        program.close();
    }

    private static String withHome(String path, Environment environment) {
        return path.startsWith("~/") ? environment.home() + path.substring(1) : path;
    }

    /** Returns why the output ended. */
    private Phrase read(Listener listener) {
        Process process = program.process();
        try (InputStream in = process.getInputStream()) {
            LineReader lines = new LineReader(in, MAX_MESSAGE_BYTES);
            for (String line = lines.next(); line != null; line = lines.next()) {
                listener.received(line);
            }
        } catch (LineReader.TooLong e) {
            return TOO_LARGE;
        } catch (IOException closed) {
            // The same as the end of its output.
        }
        logEnded.sleep(TIME_TO_EXIT);
        return PipedProgram.endsWithin(process, TIME_TO_EXIT)
                ? phrase("It exited with status {0}.", process.exitValue())
                : phrase("It closed its output.");
    }

    private void write() {
        OutputStream out = program.process().getOutputStream();
        try {
            for (byte[] line = outgoing.take(); line.length > 0; line = outgoing.take()) {
                out.write(line);
                out.flush();
            }
        } catch (IOException | InterruptedException gone) {
            // The reader reports how it ended.
        }
    }

    /** The pause makes a server that logs without end wait, instead of taking a core. */
    private void copyLog() {
        byte[] buffer = new byte[65536];
        try (InputStream in = program.process().getErrorStream()) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                log.write(buffer, count);
                logEnded.sleep(LOG_PAUSE);
            }
        } catch (IOException closed) {
            // What it logged is kept.
        }
        logEnded.cancel();
    }

    private static Optional<Path> find(String command, Path folder, Environment environment) {
        if (!command.contains("/")) {
            return environment.program(command);
        }
        Path file = folder.resolve(command);
        return Files.isExecutable(file) ? Optional.of(file) : Optional.empty();
    }

    private static McpException noProgram(String command) {
        return new McpException(
                command.contains(" ")
                        ? phrase("There is no program \"{0}\". Put its arguments in \"args\".", command)
                        : phrase("There is no program \"{0}\". Install it, or give its full path.", command));
    }
}
