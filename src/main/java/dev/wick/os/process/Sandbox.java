package dev.wick.os.process;

import static dev.wick.base.Phrase.phrase;
import static java.util.stream.Collectors.joining;

import dev.wick.base.IoFailure;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Untranslated;
import dev.wick.os.Environment;
import dev.wick.os.GuardedPaths;
import dev.wick.os.Programs;
import dev.wick.os.file.SafeFiles;
import dev.wick.os.file.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Confines commands: they can write only to the workspace and a private temporary folder, and usually have no network. */
public final class Sandbox implements AutoCloseable {
    private final Workspace workspace;
    private final Environment environment;
    private final Path program;
    private final Path temporary;

    private final boolean hasNetwork;

    private Sandbox(Workspace workspace, Environment environment, Path program, Path temporary, boolean hasNetwork) {
        this.hasNetwork = hasNetwork;
        this.workspace = workspace;
        this.environment = environment;
        this.program = program;
        this.temporary = temporary;
    }

    /** Fails, with the cause and the remedy, unless a command has really run confined. */
    public static Sandbox open(Workspace workspace, Environment environment) throws IOException {
        Path program = environment
                .program("bwrap")
                .or(() -> environment.program("sandbox-exec"))
                .orElseThrow(
                        () -> new IoFailure(
                                phrase(
                                        "--sandbox needs bubblewrap, and there is no bwrap on PATH.\nInstall it, or leave out --sandbox.")));
        Path temporary = Files.createTempDirectory(environment.tempFolder(), "wick-sandbox-")
                .toRealPath();
        Sandbox sandbox = new Sandbox(workspace, environment, program, temporary, false);
        @Untranslated
        Programs.Result probe = Programs.run(
                environment, sandbox.confine(List.of("sh", "-c", "echo confined")), "", Duration.ofSeconds(20));
        if (!probe.succeeded() || !probe.output().contains("confined")) {
            sandbox.close();
            Phrase why = probe.errors()
                    .strip()
                    .lines()
                    .findFirst()
                    .map(Phrase::plain)
                    .orElse(phrase("no reason given"));
            throw new IoFailure(phrase(
                    "The sandbox does not start here: {0}\nAllow unprivileged user namespaces, or leave out --sandbox.",
                    why));
        }
        return sandbox;
    }

    /** For a session with other added folders. It shares the temporary folder, so only this one is to be closed. */
    public Sandbox over(Workspace other, boolean withNetwork) {
        return new Sandbox(other, environment, program, temporary, withNetwork);
    }

    public boolean hasNetwork() {
        return hasNetwork;
    }

    Path temporary() {
        return temporary;
    }

    /** The path by which commands reach a file in the temporary folder. */
    String inside(Path file) {
        return program.endsWith("bwrap") ? "/tmp/" + file.getFileName() : file.toString();
    }

    /** Whether a path only keeps a name from a confined command, perhaps another wick's, and so counts as absent. */
    public static boolean isPlaceholder(Path path) {
        return Placeholders.isOne(path);
    }

    /** Call this before {@link #confine}, and run the result when the command has ended. */
    Runnable reserveNames() throws IOException {
        List<Placeholders> placed = new ArrayList<>();
        Runnable release = () -> placed.forEach(Placeholders::close);
        try {
            for (Path folder : program.endsWith("bwrap") ? writable().toList() : List.<Path>of()) {
                placed.add(Placeholders.place(folder, environment));
            }
        } catch (IOException e) {
            release.run();
            throw e;
        }
        return release;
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
        // A task's .git points into the checkout's, and either may lie in a folder that is hidden above.
        existing(workspace.origin().stream().flatMap(origin -> Stream.of(origin.tree(), origin.gitFolder())))
                .forEach(folder -> words.addAll(List.of("--ro-bind", folder, folder)));
        writable().map(Path::toString).forEach(folder -> words.addAll(List.of("--bind", folder, folder)));
        existing(guarded()).forEach(path -> words.addAll(List.of("--ro-bind", path, path)));
        existing(hidden()).forEach(folder -> words.addAll(List.of("--tmpfs", folder, "--remount-ro", folder)));
        if (hasNetwork) { // the list of name servers is often in /run
            existing(Stream.of(Path.of("/etc/resolv.conf")))
                    .forEach(file -> words.addAll(List.of("--ro-bind", file, file)));
        } else {
            words.add("--unshare-net");
        }
        words.addAll(List.of(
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
                workspace.root().toString(),
                "--"));
        return words;
    }

    /** For macOS. Never run there. */
    @Untranslated
    private List<String> seatbelt() {
        String profile = "(version 1)(allow default)" + (hasNetwork ? "" : "(deny network*)")
                + "(deny file-write*)(allow file-write* (literal \"/dev/null\")"
                + subpaths(Stream.concat(writable(), Stream.of(temporary))) + ")" + "(deny file-write*"
                + subpaths(guarded()) + ")(deny file-read* file-write*"
                + subpaths(hidden()) + ")";
        return List.of(program.toString(), "-p", profile, "env", "TMPDIR=" + temporary);
    }

    /** An outer folder comes before one in it. An added folder that has gone, or now leads elsewhere, is left out. */
    private Stream<Path> writable() {
        return workspace.folders().stream()
                .filter(folder -> folder.equals(workspace.root())
                        || existing(Stream.of(folder)).anyMatch(folder.toString()::equals))
                .sorted();
    }

    /** Kept read-only, because what is written there runs later, unconfined. */
    private Stream<Path> guarded() {
        return Stream.concat(
                writable().flatMap(folder -> GuardedPaths.NAMES.stream().map(folder::resolve)),
                existing(GuardedPaths.startUp(environment).stream())
                        .map(Path::of)
                        .filter(path -> workspace.contains(path) && !path.equals(workspace.root())));
    }

    private Stream<Path> hidden() {
        return environment.secretFolders().stream()
                .filter(folder -> !workspace.root().startsWith(real(folder)));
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

    private Path real(Path path) {
        try {
            return workspace.resolve(path.toString());
        } catch (IOException loop) {
            return path;
        }
    }

    /** Seatbelt matches real paths, and on macOS even /tmp is a link. The name as written stays, to cover the link itself. */
    private String subpaths(Stream<Path> paths) {
        return paths.flatMap(path -> Stream.of(path, real(path)))
                .distinct()
                .map(path -> " (subpath " + Json.of(path.toString()) + ")")
                .collect(joining());
    }
}
