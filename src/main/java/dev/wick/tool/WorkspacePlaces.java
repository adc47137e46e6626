package dev.wick.tool;

import dev.wick.os.Environment;
import dev.wick.os.GuardedPaths;
import dev.wick.os.SecretFiles;
import dev.wick.os.file.KeptOutput;
import dev.wick.os.file.TrackedFiles;
import dev.wick.os.file.Workspace;
import dev.wick.policy.rule.Places;
import dev.wick.policy.rule.Rules;
import dev.wick.protocol.Entry;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tells policy where paths really lead.
 *
 * @param skillFiles whether a real path belongs to a skill that the model was told of
 * @param disposableFiles see {@link #isDisposable}
 */
public record WorkspacePlaces(
        Workspace workspace, Environment environment, Predicate<Path> skillFiles, Predicate<String> disposableFiles)
        implements Places {
    public WorkspacePlaces(Workspace workspace, Environment environment) {
        this(workspace, environment, path -> false, path -> false);
    }

    @Override
    public boolean isDisposable(String path) {
        return disposableFiles.test(path);
    }

    /** Whether a Read rule covers an absolute path. The rules are compiled for each test, so this is for a few paths. */
    public Predicate<Path> hiddenBy(Rules rules) {
        return path -> rules.hiding(this).test(path.toString());
    }

    @Override
    public String root() {
        return workspace.root().toString();
    }

    @Override
    public List<String> folders() {
        return workspace.folders().stream().map(Path::toString).toList();
    }

    @Override
    public boolean canEnter(String folder) {
        return new File(folder).isDirectory() && new File(folder).canExecute();
    }

    @Override
    public String home() {
        return real(environment.home()).toString();
    }

    @Override
    public Optional<String> variable(String name) {
        return environment.get(name);
    }

    @Override
    public Place find(String path) {
        try {
            Path real = workspace.resolve(path);
            return new Place(
                    real.toString(),
                    spelled(path),
                    workspace.contains(real),
                    Files.exists(real),
                    Files.isDirectory(real));
        } catch (IOException | InvalidPathException e) {
            return new Place(path, path, false, false, false);
        }
    }

    @Override
    public String spelled(String path) {
        try {
            boolean fromHome = path.equals("~") || path.startsWith("~/");
            return workspace
                    .root()
                    .resolve(fromHome ? home() + path.substring(1) : path)
                    .normalize()
                    .toString();
        } catch (InvalidPathException e) {
            return path;
        }
    }

    /** Paths are compared in lower case, as some file systems do. */
    @Override
    public Function<String, Guard> guards() {
        Path config = environment.configFolder();
        List<String> own = prefixes(List.of(config, config.resolve("config.json"), environment.stateFolder()));
        List<String> startUp = prefixes(GuardedPaths.startUp(environment));
        List<String> names =
                GuardedPaths.NAMES.stream().map(name -> "/" + name + "/").toList();
        String root = asPrefix(root());
        return path -> {
            String whole = asPrefix(path);
            // A workspace may itself lie below a guarded name.
            String below = whole.startsWith(root) ? whole.substring(root.length() - 1) : whole;
            if (names.stream().anyMatch(below::contains) || own.stream().anyMatch(whole::startsWith)) {
                return Guard.SETTINGS;
            }
            if (isInCheckout(path)) {
                return Guard.CHECKOUT;
            }
            return startUp.stream().anyMatch(whole::startsWith) ? Guard.START_UP : Guard.NONE;
        };
    }

    @Override
    public Optional<String> twinOf(String path) {
        return workspace
                .origin()
                .flatMap(origin -> moved(path, origin.tree(), origin.checkout())
                        .or(() -> moved(path, origin.checkout(), origin.tree())));
    }

    @Override
    public boolean isInCheckout(String path) {
        return workspace
                        .origin()
                        .filter(origin -> isBelow(path, origin.checkout()))
                        .isPresent()
                && workspace.added().stream().noneMatch(folder -> isBelow(path, folder));
    }

    private static Optional<String> moved(String path, Path from, Path to) {
        return isBelow(path, from)
                ? Optional.of(to + path.substring(from.toString().length()))
                : Optional.empty();
    }

    private static boolean isBelow(String path, Path folder) {
        return (path + "/").startsWith(folder + "/");
    }

    /** To work in a folder of keys is the user's choice, so there only the names count. */
    @Override
    public Predicate<String> secrets() {
        String root = asPrefix(root());
        List<Path> known = new ArrayList<>(environment.secretFolders());
        SecretFiles.HOME_FILES.forEach(file -> known.add(environment.home().resolve(file)));
        List<String> folders = prefixes(known).stream()
                .filter(folder -> !root.startsWith(folder))
                .toList();
        return path -> {
            if (SecretFiles.isNamedAsOne(Places.nameOf(path)) && !new File(path).isDirectory()) {
                return true;
            }
            String whole = asPrefix(path);
            return folders.stream().anyMatch(whole::startsWith) && !isOfferedToRead(path);
        };
    }

    /** Tries the nearest name that exists in the other case. */
    @Override
    public boolean ignoresCase(String path) {
        for (File file = new File(path); file != null; file = file.getParentFile()) {
            String upper = file.getName().toUpperCase(Locale.ROOT);
            String other = upper.equals(file.getName()) ? upper.toLowerCase(Locale.ROOT) : upper;
            if (!other.equals(file.getName()) && file.exists()) {
                // Some file systems give each spelling its own inode, so the listing decides.
                File folder = file.getParentFile();
                return new File(folder, other).exists()
                        && !namesIn(String.valueOf(folder)).containsAll(List.of(other, file.getName()));
            }
        }
        return false;
    }

    @Override
    public List<String> namesIn(String folder) {
        return Stream.of(Objects.requireNonNullElse(new File(find(folder).real()).list(), new String[0]))
                .sorted()
                .toList();
    }

    @Override
    public void walk(String folder, Predicate<Entry> visitor) {
        Deque<String> open = new ArrayDeque<>(List.of(""));
        while (!open.isEmpty()) {
            String parent = open.remove();
            for (String name : Objects.requireNonNullElse(new File(folder, parent).list(), new String[0])) {
                Entry entry = entry(folder, parent + name);
                if (visitor.test(entry) && entry.isFolder()) {
                    open.add(entry.path() + "/");
                }
            }
        }
    }

    @Override
    public List<String> tracked(String folder) {
        return TrackedFiles.below(folder, environment);
    }

    private static Entry entry(String folder, String path) {
        try {
            BasicFileAttributes found =
                    Files.readAttributes(Path.of(folder, path), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            return new Entry(path, found.isDirectory(), found.isSymbolicLink());
        } catch (IOException | InvalidPathException e) {
            return new Entry(path, false, false);
        }
    }

    private List<String> prefixes(List<Path> paths) {
        return paths.stream()
                .flatMap(path -> Stream.of(path, real(path)))
                .map(path -> asPrefix(path.toString()))
                .distinct()
                .toList();
    }

    private static String asPrefix(String path) {
        return path.toLowerCase(Locale.ROOT) + (path.endsWith("/") ? "" : "/");
    }

    private Path real(Path path) {
        try {
            return workspace.resolve(path.toString());
        } catch (IOException e) {
            return path;
        }
    }

    @Override
    public boolean isOfferedToRead(String path) {
        return path.startsWith(real(new KeptOutput(environment, workspace.root()).folder()) + "/") || isSkillFile(path);
    }

    private boolean isSkillFile(String path) {
        try {
            return skillFiles.test(Path.of(path));
        } catch (InvalidPathException e) {
            return false;
        }
    }
}
