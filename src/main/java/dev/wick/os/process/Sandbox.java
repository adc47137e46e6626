package dev.wick.os.process;

import static java.util.stream.Collectors.joining;

import dev.wick.base.Json;
import dev.wick.os.Environment;
import dev.wick.os.GuardedPaths;
import dev.wick.os.file.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Confines commands: they can write only to the workspace and a private temporary folder, and have no network. */
public final class Sandbox implements AutoCloseable {
    private final Path workspace;
    private final Environment environment;
    private final Path program;
    private final Path temporary;

    private Sandbox(Path workspace, Environment environment, Path program) throws IOException {
        this.workspace = workspace;
        this.environment = environment;
        this.program = program;
        this.temporary = Files.createTempDirectory(environment.tempFolder(), "wick-sandbox-")
                .toRealPath();
    }

    /** Fails, with the cause and the remedy, unless a command has really run confined. */
    public static Sandbox open(Path workspace, Environment environment) throws IOException {
        Sandbox sandbox = new Sandbox(
                workspace,
                environment,
                environment
                        .program("bwrap")
                        .or(() -> environment.program("sandbox-exec"))
                        .orElseThrow(
                                () -> new IOException(
                                        "--sandbox needs bubblewrap, and there is no bwrap on PATH.\nInstall it, or leave out --sandbox.")));
        Programs.Result probe = Programs.run(
                environment, sandbox.confine(List.of("sh", "-c", "echo confined")), "", Duration.ofSeconds(20));
        if (!probe.succeeded() || !probe.output().contains("confined")) {
            sandbox.close();
            throw new IOException("The sandbox does not start here: "
                    + probe.errors().strip().lines().findFirst().orElse("no reason given")
                    + "\nAllow unprivileged user namespaces, or leave out --sandbox.");
        }
        return sandbox;
    }

    /** Whether a path only keeps a name from a confined command, perhaps another wick's, and so counts as absent. */
    public static boolean isPlaceholder(Path path) {
        return Placeholders.isOne(path);
    }

    /** Call this before {@link #confine}, and run the result when the command has ended. */
    Runnable reserveNames() throws IOException {
        return program.endsWith("bwrap") ? Placeholders.place(workspace, environment)::close : () -> {};
    }

    List<String> confine(List<String> command) {
        return Stream.concat((program.endsWith("bwrap") ? bubblewrap() : seatbelt()).stream(), command.stream())
                .toList();
    }

    @Override
    public void close() {
        SafeFiles.deleteTree(temporary);
    }

    /** Later mounts cover earlier ones. A socket on a read-only mount still connects, so the folders that hold sockets are hidden. */
    private List<String> bubblewrap() {
        List<String> words = new ArrayList<>(List.of(
                program.toString(),
                "--ro-bind",
                "/",
                "/",
                "--dev",
                "/dev",
                "--proc",
                "/proc",
                "--bind",
                temporary.toString(),
                "/tmp"));
        existing(Stream.of(Path.of("/run"), Path.of("/var/tmp")))
                .forEach(folder -> words.addAll(List.of("--tmpfs", folder)));
        words.addAll(List.of("--bind", workspace.toString(), workspace.toString()));
        existing(guarded()).forEach(path -> words.addAll(List.of("--ro-bind", path, path)));
        existing(hidden()).forEach(folder -> words.addAll(List.of("--tmpfs", folder, "--remount-ro", folder)));
        words.addAll(List.of(
                "--unshare-net",
                "--unshare-pid",
                "--unshare-ipc",
                "--new-session",
                "--die-with-parent",
                "--cap-drop",
                "ALL",
                "--setenv",
                "TMPDIR",
                "/tmp",
                "--chdir",
                workspace.toString(),
                "--"));
        return words;
    }

    /** For macOS. Never run there. */
    private List<String> seatbelt() {
        String profile =
                "(version 1)(allow default)(deny network*)(deny file-write*)(allow file-write* (literal \"/dev/null\")"
                        + subpaths(Stream.of(workspace, temporary)) + ")" + "(deny file-write*"
                        + subpaths(guarded()) + ")(deny file-read* file-write*"
                        + subpaths(hidden()) + ")";
        return List.of(program.toString(), "-p", profile, "env", "TMPDIR=" + temporary);
    }

    /** Kept read-only, because what is written there runs later, unconfined. */
    private Stream<Path> guarded() {
        return Stream.concat(
                GuardedPaths.NAMES.stream().map(workspace::resolve),
                existing(GuardedPaths.startUp(environment).stream())
                        .map(Path::of)
                        .filter(path -> path.startsWith(workspace) && !path.equals(workspace)));
    }

    private Stream<Path> hidden() {
        return environment.secretFolders().stream().filter(folder -> !workspace.startsWith(folder));
    }

    private static Stream<String> existing(Stream<Path> paths) {
        return paths.flatMap(path -> {
            try {
                return Stream.of(path.toRealPath().toString());
            } catch (IOException absent) {
                return Stream.empty();
            }
        });
    }

    private static String subpaths(Stream<Path> paths) {
        return paths.map(path -> " (subpath " + Json.of(path.toString()) + ")").collect(joining());
    }
}
