package dev.wick.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wick.os.Environment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The built launcher in a real terminal: a private tmux server, with a cleared environment. */
public final class Tmux implements AutoCloseable {
    public static final String LAUNCHER =
            Path.of("target/wick").toAbsolutePath().toString();

    private static final Pattern FOCUSED_KEY = Pattern.compile("\\[y](\033\\[[\\d;]*m)+\\p{L}");

    private final Scratch scratch;
    private final Path folder;

    /** Runs {@code command}, and notes the terminal's modes before and after. */
    public Tmux(Scratch scratch, int columns, int rows, List<String> command) throws IOException {
        this.scratch = scratch;
        this.folder = Files.createTempDirectory(scratch.root, "tmux");
        scratch.variables.putIfAbsent(
                "XDG_CACHE_HOME", Path.of("target/test-cache").toAbsolutePath().toString());
        scratch.variables.putIfAbsent("JAVA_HOME", System.getProperty("java.home"));
        Files.writeString(folder.resolve("conf"), "set -g status off\nset -s escape-time 0\n");
        run(
                "-f",
                folder.resolve("conf").toString(),
                "new-session",
                "-d",
                "-x",
                String.valueOf(columns),
                "-y",
                String.valueOf(rows),
                "cat");
        run("pipe-pane", "cat >>'" + folder.resolve("output") + "'");
        List<String> words = new ArrayList<>(List.of(
                "respawn-pane",
                "-k",
                "-c",
                scratch.work.toString(),
                "sh",
                "-c",
                "trap : INT; stty -g >\"$0/before\"; \"$@\"; status=$?; stty -g >\"$0/after\"; echo $status >\"$0/status\"; exec cat",
                folder.toString(),
                "env",
                "-i"));
        scratch.variables.forEach((name, value) -> words.add(name + "=" + value));
        words.addAll(command);
        run(words.toArray(String[]::new));
    }

    /** wick against {@code server}, once its first frame is up. */
    public static Tmux wick(Scratch scratch, ModelServer server, int columns, int rows, String... arguments)
            throws IOException {
        return new Tmux(scratch, columns, rows, command(server, arguments)).see("deepseek-flash");
    }

    public static List<String> command(ModelServer server, String... arguments) {
        return Stream.concat(
                        Stream.of(
                                LAUNCHER, "--backend", "deepseek", "--api-base", server.url(), "-m", "deepseek-flash"),
                        Stream.of(arguments))
                .toList();
    }

    /** Skips the test if {@code program} is missing, unless the build is run with -DrequirePrograms, as CI does. */
    public static void need(String program) {
        boolean found = new Environment(System.getenv()).program(program).isPresent();
        assertThat(found || System.getProperty("requirePrograms") == null)
                .as("%s is installed", program)
                .isTrue();
        if (!found) {
            System.err.println("Skipping a test, because " + program + " is not installed.");
        }
        assumeTrue(found, program + " is not installed");
    }

    public String run(String... arguments) {
        try {
            Process tmux = new Environment(Map.of("PATH", System.getenv("PATH"), "LANG", "C.UTF-8"))
                    .child(Stream.concat(
                                    Stream.of(
                                            "tmux",
                                            "-u",
                                            "-S",
                                            folder.resolve("socket").toString()),
                                    Stream.of(arguments))
                            .toList())
                    .redirectErrorStream(true)
                    .start();
            return new String(tmux.getInputStream().readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String screen() {
        return run("capture-pane", "-p");
    }

    public Tmux see(String text) {
        Await.until(() -> screen().contains(text), () -> "\"" + text + "\" in:\n" + screen());
        return this;
    }

    public Tmux press(String... keys) {
        run(Stream.concat(Stream.of("send-keys"), Stream.of(keys)).toArray(String[]::new));
        return this;
    }

    /** Waits for the text to show at the cursor. wick shows a burst only once it has ended, so Enter is no part of it. */
    public Tmux say(String text) {
        press("-l", "--", text);
        Await.until(() -> cursorRow().endsWith(text), () -> "\"" + text + "\" at the cursor in:\n" + screen());
        return press("Enter");
    }

    /** Answers the dialog that shows {@code text} once it has the focus, and waits until the answer has been taken. */
    public Tmux answer(String text, String key) {
        see(text);
        // Only with the focus does the key have another style than the rest of its word.
        Await.until(
                () -> FOCUSED_KEY.matcher(run("capture-pane", "-p", "-e")).find(),
                () -> "the dialog to take the focus:\n" + screen());
        String asked = dialog();
        press("-l", key);
        Await.until(() -> !dialog().equals(asked), () -> "the dialog to take its answer:\n" + screen());
        return this;
    }

    /** Waits for a one-line question. Its last bytes ask for the cursor's position, and keys count from tmux's reply. */
    public Tmux seePrompt(String text) {
        see(text);
        Await.until(() -> scratch.read(folder + "/output").endsWith("\033[6n"), () -> "a prompt in:\n" + screen());
        return this;
    }

    private String cursorRow() {
        String row = run("display", "-p", "#{cursor_y}").strip();
        return run("capture-pane", "-p", "-S", row, "-E", row).stripTrailing();
    }

    /** The text inside the dialog's frame, or "". */
    private String dialog() {
        String screen = screen();
        int start = screen.lastIndexOf('╭');
        return start < 0 ? "" : screen.substring(start, Math.max(start, screen.lastIndexOf(']')));
    }

    public int exitStatus() {
        Await.until(() -> scratch.read(folder + "/status").endsWith("\n"), () -> "the program to exit:\n" + screen());
        return Integer.parseInt(scratch.read(folder + "/status").strip());
    }

    public boolean isRestored() {
        return scratch.read(folder + "/before").equals(scratch.read(folder + "/after"))
                && run("display", "-p", "#{alternate_on}#{cursor_flag}#{mouse_any_flag}#{wrap_flag}")
                        .strip()
                        .equals("0101");
    }

    public long bytesWritten() {
        return folder.resolve("output").toFile().length();
    }

    public ProcessHandle jvm() {
        return ProcessHandle.of(
                        Long.parseLong(run("display", "-p", "#{pane_pid}").strip()))
                .orElseThrow()
                .descendants()
                .filter(process -> process.info().command().orElse("").endsWith("/java"))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void close() {
        run("kill-server");
    }
}
