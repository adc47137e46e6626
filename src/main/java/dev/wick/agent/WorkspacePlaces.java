package dev.wick.agent;

import dev.wick.os.Environment;
import dev.wick.os.Programs;
import dev.wick.os.Workspace;
import dev.wick.policy.Places;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Tells policy where paths really lead. */
public record WorkspacePlaces(Workspace workspace, Environment environment) implements Places {
    private static final int MAX_SEARCHED = 200_000;
    private static final Set<String> GUARDED_NAMES = Set.of(".git", ".wick", ".mcp.json", ".gitconfig");

    @Override
    public String root() {
        return workspace.root().toString();
    }

    @Override
    public String home() {
        return real(environment.home()).toString();
    }

    @Override
    public Place find(String path) {
        try {
            Path real = workspace.resolve(path);
            Path spelled = workspace
                    .root()
                    .resolve(path.startsWith("~/") ? home() + path.substring(1) : path)
                    .normalize();
            return new Place(
                    real.toString(),
                    spelled.toString(),
                    workspace.contains(real),
                    isGuarded(real) || isGuarded(spelled),
                    Files.exists(real),
                    Files.isDirectory(real));
        } catch (IOException | InvalidPathException e) {
            return new Place(path, path, false, false, false, false);
        }
    }

    @Override
    public List<String> namesIn(String folder) {
        return Stream.of(Objects.requireNonNullElse(new File(find(folder).real()).list(), new String[0]))
                .sorted()
                .toList();
    }

    @Override
    public Optional<String> fileBelow(String folder, boolean tracked, Predicate<String> wanted) {
        if (tracked) {
            String names = Programs.run(
                            environment,
                            List.of("git", "-C", folder, "-c", "core.fsmonitor=", "ls-files", "-z"),
                            "",
                            Duration.ofSeconds(10))
                    .output();
            return Stream.of(names.split("\0", -1))
                    .filter(name -> !name.isEmpty())
                    .map(name -> folder + "/" + name)
                    .filter(wanted)
                    .findFirst();
        }
        Deque<File> unseen = new ArrayDeque<>(List.of(new File(folder)));
        for (int seen = 0; seen < MAX_SEARCHED && !unseen.isEmpty(); seen++) {
            File file = unseen.remove();
            if (wanted.test(file.getPath())) {
                return Optional.of(file.getPath());
            }
            unseen.addAll(List.of(Objects.requireNonNullElse(
                    Files.isSymbolicLink(file.toPath()) ? null : file.listFiles(), new File[0])));
        }
        return Optional.empty();
    }

    /** Names are compared in lower case, as some file systems do. */
    private boolean isGuarded(Path path) {
        for (Path name : workspace.contains(path) ? workspace.root().relativize(path) : path) {
            if (GUARDED_NAMES.contains(name.toString().toLowerCase(Locale.ROOT))) {
                return true;
            }
        }
        return Stream.of(
                        environment.configFolder(),
                        environment.stateFolder(),
                        environment.configFolder().resolve("config.json"))
                .anyMatch(own -> path.startsWith(real(own)));
    }

    private Path real(Path path) {
        try {
            return workspace.resolve(path.toString());
        } catch (IOException e) {
            return path;
        }
    }
}
