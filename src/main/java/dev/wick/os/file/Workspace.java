package dev.wick.os.file;

import static dev.wick.base.Phrase.phrase;
import static java.util.Objects.requireNonNull;

import dev.wick.base.IoFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** The folder that the agent works in, and any that the user has added. Paths are judged by where they really lead. */
public final class Workspace {
    private static final int MAX_LINKS = 40;
    /** Well above what the kernel takes, even after a folder has been put in front. */
    private static final int MAX_PATH_CHARS = 16_384;

    /** A task's tree, the checkout that it was made from, and the git folder that they share. */
    public record Origin(Path tree, Path checkout, Path gitFolder) {}

    private final Path root;
    private final Path home;
    private final Encoding encoding;
    private final Optional<Origin> origin;
    private final CopyOnWriteArrayList<Path> added = new CopyOnWriteArrayList<>();

    public Workspace(Path folder, Path home) throws IOException {
        this(folder, home, Encoding.UNNAMED);
    }

    public Workspace(Path folder, Path home, Encoding encoding) throws IOException {
        this(folder.toRealPath(), home, encoding, Optional.empty());
    }

    private Workspace(Path root, Path home, Encoding encoding, Optional<Origin> origin) {
        this.root = root;
        this.home = home;
        this.encoding = encoding;
        this.origin = origin;
    }

    /** For a task that works in {@code folder}, a real path. */
    public Workspace inTree(Path folder, Origin itsOrigin) {
        return new Workspace(folder, home, encoding, Optional.of(itsOrigin));
    }

    public Optional<Origin> origin() {
        return origin;
    }

    /** For another session, which adds folders of its own. */
    public Workspace withoutAdded() {
        return new Workspace(root, home, encoding, origin);
    }

    /** The folder at which relative paths start. */
    public Path root() {
        return root;
    }

    /** For its files and its commands' output, as the setting names it. */
    public Encoding encoding() {
        return encoding;
    }

    public List<Path> added() {
        return List.copyOf(added);
    }

    /** The root, and then the added folders. */
    public List<Path> folders() {
        return Stream.concat(Stream.of(root), added.stream()).toList();
    }

    /** The real path of a folder that can be added. Fails with a whole sentence. */
    public Path folderToAdd(String name) throws IOException {
        Path folder = resolve(name);
        if (name.isBlank()) {
            throw new IoFailure(phrase("There is no folder without a name. Give one that exists."));
        }
        if (!Files.isDirectory(folder)) {
            throw new IoFailure(phrase("There is no folder {0}. Give one that exists.", folder));
        }
        if (folder.getNameCount() == 0) {
            throw new IoFailure(
                    phrase("The whole file system cannot be added to the workspace. Give a smaller folder."));
        }
        return folder;
    }

    /** Takes a result of {@link #folderToAdd}. Returns false if it is inside the workspace already. */
    public boolean add(Path folder) {
        return !contains(folder) && added.addIfAbsent(folder);
    }

    /** The real path of {@code name}, which need not exist. Links are followed as the kernel would, dangling ones too. */
    public Path resolve(String name) throws IOException {
        if (name.length() > MAX_PATH_CHARS) {
            throw new IoFailure(phrase("the path has over {0} characters; give a shorter one", MAX_PATH_CHARS));
        }
        try {
            Path given = name.equals("~") || name.startsWith("~/")
                    ? Path.of(home.toString(), name.substring(1))
                    : Path.of(name);
            return followLinks(root.resolve(given));
        } catch (InvalidPathException e) {
            throw new IoFailure(phrase("not a valid path: {0}", e.getReason()));
        }
    }

    public boolean contains(Path realPath) {
        return realPath.startsWith(root) || added.stream().anyMatch(realPath::startsWith);
    }

    /** Relative below the root, and absolute anywhere else. */
    public String describe(Path realPath) {
        if (realPath.equals(root)) {
            return ".";
        }
        return (realPath.startsWith(root) ? root.relativize(realPath) : realPath).toString();
    }

    private static Path followLinks(Path path) throws IOException {
        Deque<Path> remaining = new ArrayDeque<>();
        path.forEach(remaining::add);
        Path real = requireNonNull(path.getRoot());
        int links = 0;
        while (!remaining.isEmpty()) {
            Path next = real.resolve(remaining.remove()).normalize();
            if (!Files.isSymbolicLink(next)) {
                real = next;
                continue;
            }
            if (++links > MAX_LINKS) {
                throw IoFailure.about(path, phrase("too many levels of symbolic links"));
            }
            Path target = Files.readSymbolicLink(next);
            for (int i = target.getNameCount() - 1; i >= 0; i--) {
                remaining.addFirst(target.getName(i));
            }
            real = Objects.requireNonNullElse(target.getRoot(), real);
        }
        return real;
    }

    /** Without this test, a missing workspace would show as a missing file or program. */
    public void requirePresent() throws IOException {
        requirePresent(root);
    }

    public static void requirePresent(Path root) throws IOException {
        if (!Files.isDirectory(root)) {
            throw new IoFailure(phrase(
                    "the workspace {0} no longer exists. It was deleted, moved or unmounted, and nothing can run until the user brings it back or starts wick in another folder",
                    root));
        }
    }
}
