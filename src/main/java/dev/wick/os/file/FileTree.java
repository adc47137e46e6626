package dev.wick.os.file;

import dev.wick.os.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Walks a folder as git sees it, whether or not it is in a repository. Links are not followed. */
public final class FileTree {
    public interface Visitor {
        /** Takes each file, link and folder, in order of name and a folder before its content. Returns whether to go on. */
        boolean visit(Path path, FileStat attributes);

        /** Whether to treat the path as if an ignore file named it. */
        default boolean ignores(Path path) {
            return false;
        }

        default boolean enters(Path folder) {
            return true;
        }

        /** Takes what is ignored or cannot be read. */
        default void skipped(Path path) {}
    }

    private static final Pattern EXCLUDES_FILE =
            Pattern.compile("(?im)^\\h*+excludesfile\\h*+=\\h*+\"?([^\"\\n]*[^\"\\s])\"?\\h*+$");

    private final Environment environment;

    public FileTree(Environment environment) {
        this.environment = environment;
    }

    /** {@code top} is a real path. Returns false if the visitor stopped the walk. */
    public boolean walk(Path top, Visitor visitor) {
        return walk(top, rulesAbove(top, refusal -> {}), visitor, refusal -> {});
    }

    /** Like {@link #walk}, but enters no folder. */
    public void walkTop(Path top, Visitor visitor) {
        walk(top, new Visitor() {
            @Override
            public boolean visit(Path path, FileStat attributes) {
                return visitor.visit(path, attributes);
            }

            @Override
            public boolean enters(Path folder) {
                return false;
            }
        });
    }

    /** Like {@link #walk}, but fails at an ignore file that is beyond the limits, rather than go on without it. */
    public boolean walkStrictly(Path top, Visitor visitor) throws IOException {
        List<IOException> refusals = new ArrayList<>();
        boolean whole = walk(
                top,
                rulesAbove(top, refusals::add),
                new Visitor() {
                    @Override
                    public boolean visit(Path path, FileStat attributes) {
                        return refusals.isEmpty() && visitor.visit(path, attributes);
                    }

                    @Override
                    public boolean ignores(Path path) {
                        return visitor.ignores(path);
                    }

                    @Override
                    public void skipped(Path path) {
                        visitor.skipped(path);
                    }
                },
                refusals::add);
        if (!refusals.isEmpty()) {
            throw refusals.get(0);
        }
        return whole;
    }

    /** Whether a walk from {@code top} would skip {@code path}, which is below it and need not exist. */
    public boolean ignores(Path top, Path path) {
        IgnoreRules rules = rulesAbove(top, refusal -> {});
        Path at = top;
        for (Path name : top.relativize(path)) {
            rules = rules.plus(at.resolve(".gitignore"), at, refusal -> {});
            at = at.resolve(name);
            if (name.toString().equals(".git")
                    || rules.ignores(at.toString(), name.toString(), !at.equals(path) || Files.isDirectory(at))) {
                return true;
            }
        }
        return false;
    }

    private static boolean walk(Path folder, IgnoreRules outer, Visitor visitor, Consumer<IOException> refusals) {
        String[] names = folder.toFile().list();
        if (names == null) {
            visitor.skipped(folder);
            return true;
        }
        Arrays.sort(names);
        IgnoreRules rules = Arrays.binarySearch(names, ".gitignore") < 0
                ? outer
                : outer.plus(folder.resolve(".gitignore"), folder, refusals);
        for (String name : names) {
            Path path = folder.resolve(name);
            try {
                FileStat attributes = FileStat.of(path);
                if (name.equals(".git")
                        || visitor.ignores(path)
                        || rules.ignores(path.toString(), name, attributes.isDirectory())) {
                    visitor.skipped(path);
                } else if (!visitor.visit(path, attributes)
                        || (attributes.isDirectory()
                                && visitor.enters(path)
                                && !walk(path, rules, visitor, refusals))) {
                    return false;
                }
            } catch (IOException e) {
                visitor.skipped(path);
            }
        }
        return true;
    }

    /** The user's and the repository's excludes, and the .gitignore files from the repository's root down to the parent. */
    private IgnoreRules rulesAbove(Path top, Consumer<IOException> refusals) {
        Deque<Path> folders = new ArrayDeque<>(List.of(top));
        while (!Files.exists(folders.getFirst().resolve(".git"))) {
            Path parent = folders.getFirst().getParent();
            if (parent == null) {
                return IgnoreRules.NONE;
            }
            folders.addFirst(parent);
        }
        Path root = folders.getFirst();
        IgnoreRules rules = IgnoreRules.NONE
                .plus(usersExcludes(), root, refusals)
                .plus(root.resolve(".git/info/exclude"), root, refusals);
        folders.removeLast();
        for (Path folder : folders) {
            rules = rules.plus(folder.resolve(".gitignore"), folder, refusals);
        }
        return rules;
    }

    private Path usersExcludes() {
        Path usual = environment.configFolder().resolveSibling("git/ignore");
        try {
            Matcher setting = EXCLUDES_FILE.matcher(
                    TextFile.read(environment.home().resolve(".gitconfig")).text());
            return setting.find() ? environment.home().resolve(setting.group(1).replaceFirst("^~/", "")) : usual;
        } catch (IOException | InvalidPathException none) {
            return usual;
        }
    }
}
