package dev.wick.os.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;

/** The folder that the agent works in. Paths are judged by where they really lead. */
public final class Workspace {
    private static final int MAX_LINKS = 40;
    /** Well above what the kernel takes, even after a folder has been put in front. */
    private static final int MAX_PATH_CHARS = 16_384;

    private final Path root;
    private final Path home;

    public Workspace(Path folder, Path home) throws IOException {
        this.root = folder.toRealPath();
        this.home = home;
    }

    public Path root() {
        return root;
    }

    /** The real path of {@code name}, which need not exist. Links are followed as the kernel would, dangling ones too. */
    public Path resolve(String name) throws IOException {
        if (name.length() > MAX_PATH_CHARS) {
            throw new FileSystemException(
                    null, null, "the path has over " + MAX_PATH_CHARS + " characters; give a shorter one");
        }
        try {
            Path given = name.equals("~") || name.startsWith("~/")
                    ? Path.of(home.toString(), name.substring(1))
                    : Path.of(name);
            return followLinks(root.resolve(given));
        } catch (InvalidPathException e) {
            throw new FileSystemException(null, null, "not a valid path: " + e.getReason());
        }
    }

    public boolean contains(Path realPath) {
        return realPath.startsWith(root);
    }

    /** Relative inside the workspace, absolute outside it. */
    public String describe(Path realPath) {
        if (realPath.equals(root)) {
            return ".";
        }
        return (contains(realPath) ? root.relativize(realPath) : realPath).toString();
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
                throw new FileSystemException(path.toString(), null, "too many levels of symbolic links");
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
            throw new FileSystemException(
                    null,
                    null,
                    "the workspace " + root
                            + " no longer exists. It was deleted, moved or unmounted, and nothing can run until the user brings it back or starts wick in another folder");
        }
    }
}
