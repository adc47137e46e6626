package dev.wick.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.os.Environment;
import dev.wick.os.file.Workspace;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A home folder and a workspace that are deleted afterwards, and an environment with nothing of the real one but PATH. */
public final class Scratch implements AutoCloseable {
    public final Path root;
    public final Path home;
    public final Path work;
    public final Map<String, String> variables = new HashMap<>();

    public Scratch() {
        try {
            root = Files.createTempDirectory("wick-test").toRealPath();
            home = Files.createDirectory(root.resolve("home"));
            work = Files.createDirectory(home.resolve("project"));
            variables.putAll(Map.of(
                    "HOME",
                    home.toString(),
                    "PATH",
                    System.getenv("PATH"),
                    "TMPDIR",
                    root.toString(),
                    "TERM",
                    "tmux-256color"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Environment environment() {
        return new Environment(variables);
    }

    public Workspace workspace() {
        try {
            return new Workspace(work, home);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** {@code name} is relative to the workspace. */
    public Path write(String name, String content) {
        return write(name, content.getBytes(UTF_8));
    }

    public Path write(String name, byte[] content) {
        try {
            Path file = work.resolve(name).normalize();
            Files.createDirectories(file.getParent());
            return Files.write(file, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path program(String name, String script) {
        Path file = write("../bin/" + name, "#!/bin/sh\n" + script + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
        variables.put("PATH", file.getParent() + File.pathSeparator + System.getenv("PATH"));
        return file;
    }

    /** Single quotes in {@code json} stand for double ones. */
    public Path configure(String json) {
        return write("../.config/wick/config.json", json.replace('\'', '"'));
    }

    public boolean has(String name) {
        return Files.exists(work.resolve(name));
    }

    /** "" if there is no such file. */
    public String read(String name) {
        try {
            return has(name) ? Files.readString(work.resolve(name)) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<Path> logs() {
        try (Stream<Path> files = Files.walk(home)) {
            return files.filter(file -> file.toString().contains("/sessions/")
                            && file.toString().endsWith(".jsonl"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether the process whose id is in the file {@code name} is running. One that is dead but not yet reaped has no command. */
    public boolean isRunning(String name) {
        return ProcessHandle.of(Long.parseLong(read(name).strip()))
                .flatMap(process -> process.info().command())
                .isPresent();
    }

    @Override
    public void close() {
        try (Stream<Path> files = Files.walk(root)) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        } catch (IOException | UncheckedIOException e) {
            // A process that is still ending may be writing there; the system will clear it.
        }
    }
}
