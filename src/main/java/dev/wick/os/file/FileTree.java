package dev.wick.os.file;

import dev.wick.os.Environment;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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

    public static final String IGNORE_FILE = ".gitignore";

    /** Its anchored patterns start at {@code folder}. */
    private record IgnoreFile(Path file, Path folder) {}

    private static final Pattern EXCLUDES_FILE =
            Pattern.compile("(?im)^\\h*+excludesfile\\h*+=\\h*+\"?([^\"\\n]*[^\"\\s])\"?\\h*+$");

    private final Environment environment;
    /** As of the last strict walk of all of each, so that a walk of a part runs no program. */
    private final Map<Path, Set<String>> trackedByTop = new HashMap<>();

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

    /** Like {@link #walk}, but also takes the tracked files that a rule matches, and fails at an ignore file that is beyond the limits. */
    public boolean walkStrictly(Path top, Visitor visitor) throws IOException {
        return walkStrictly(top, List.of(top), visitor);
    }

    /** Only these parts of the walk from {@code top}, each with all that is in it. Their folders must not be ignored. */
    public boolean walkStrictly(Path top, Collection<Path> parts, Visitor visitor) throws IOException {
        List<IOException> refusals = new ArrayList<>();
        Visitor untilRefused = new Visitor() {
            @Override
            public boolean visit(Path path, FileStat attributes) {
                return refusals.isEmpty() && visitor.visit(path, attributes);
            }

            @Override
            public boolean ignores(Path path) {
                return visitor.ignores(path);
            }

            @Override
            public boolean enters(Path folder) {
                return visitor.enters(folder);
            }

            @Override
            public void skipped(Path path) {
                visitor.skipped(path);
            }
        };
        if (parts.contains(top)) {
            trackedByTop.put(top, trackedThoughIgnored(top));
        }
        IgnoreRules above = rulesAbove(top, refusals::add).except(trackedByTop.getOrDefault(top, Set.of()));
        Map<Path, IgnoreRules> byFolder = new HashMap<>();
        boolean whole = true;
        for (Path part : parts) {
            if (part.equals(top)) {
                whole = whole && walk(top, above, untilRefused, refusals::add);
            } else if (!Files.notExists(part, LinkOption.NOFOLLOW_LINKS)) {
                IgnoreRules rules = above;
                Path folder = top;
                for (Path name : top.relativize(part)) {
                    IgnoreRules outer = rules;
                    rules = byFolder.computeIfAbsent(
                            folder,
                            at -> (at.equals(top) ? outer : outer.inside(at))
                                    .plus(at.resolve(IGNORE_FILE), at, refusals::add));
                    folder = folder.resolve(name);
                }
                whole = whole && visit(part, String.valueOf(part.getFileName()), rules, untilRefused, refusals::add);
            }
        }
        if (!refusals.isEmpty()) {
            throw refusals.get(0);
        }
        return whole;
    }

    /** A text that changes whenever the ignore rules do that reach {@code top} from outside it, or from its .git. */
    public String stampOfRulesAbove(Path top) {
        StringBuilder stamp = new StringBuilder();
        for (IgnoreFile rules : filesAbove(top)) {
            stamp.append(rules.file())
                    .append('\0')
                    .append(new String(bytesOf(rules.file()), StandardCharsets.ISO_8859_1))
                    .append('\0');
        }
        return stamp.toString();
    }

    /** Whether a walk from {@code top} would skip {@code path}, which is below it and need not exist. */
    public boolean ignores(Path top, Path path) {
        IgnoreRules rules = rulesAbove(top, refusal -> {});
        Path at = top;
        for (Path name : top.relativize(path)) {
            rules = rules.plus(at.resolve(IGNORE_FILE), at, refusal -> {});
            at = at.resolve(name);
            if (name.toString().equals(".git")
                    || rules.ignores(at.toString(), name.toString(), !at.equals(path) || Files.isDirectory(at))) {
                return true;
            }
        }
        return false;
    }

    private static boolean walk(Path folder, IgnoreRules outer, Visitor visitor, Consumer<IOException> refusals) {
        // A name that is not UTF-8 survives only as a Path.
        List<Map.Entry<String, Path>> entries = new ArrayList<>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
            listing.forEach(path -> entries.add(Map.entry(String.valueOf(path.getFileName()), path)));
        } catch (IOException | DirectoryIteratorException unlistable) {
            visitor.skipped(folder);
            return true;
        }
        entries.sort((one, other) -> one.getKey().compareTo(other.getKey()));
        boolean hasRules = entries.stream().anyMatch(entry -> entry.getKey().equals(IGNORE_FILE));
        IgnoreRules rules = hasRules ? outer.plus(folder.resolve(IGNORE_FILE), folder, refusals) : outer;
        for (Map.Entry<String, Path> entry : entries) {
            if (!visit(entry.getValue(), entry.getKey(), rules, visitor, refusals)) {
                return false;
            }
        }
        return true;
    }

    private static boolean visit(
            Path path, String name, IgnoreRules rules, Visitor visitor, Consumer<IOException> refusals) {
        Optional<FileStat> found = FileStat.find(path);
        if (found.isEmpty()
                || name.equals(".git")
                || visitor.ignores(path)
                || rules.ignores(path.toString(), name, found.get().isDirectory())) {
            visitor.skipped(path);
            return true;
        }
        return visitor.visit(path, found.get())
                && (!found.get().isDirectory()
                        || !visitor.enters(path)
                        || walk(path, rules.inside(path), visitor, refusals));
    }

    private Set<String> trackedThoughIgnored(Path top) {
        Set<String> paths = new HashSet<>();
        if (filesAbove(top).isEmpty()) {
            return paths;
        }
        for (String name : TrackedFiles.below(top.toString(), environment, "-c", "-i", "--exclude-standard")) {
            for (int end = name.length(); end > 0; end = name.lastIndexOf('/', end - 1)) {
                paths.add(top + "/" + name.substring(0, end));
            }
        }
        return paths;
    }

    private IgnoreRules rulesAbove(Path top, Consumer<IOException> refusals) {
        IgnoreRules rules = IgnoreRules.NONE;
        for (IgnoreFile above : filesAbove(top)) {
            rules = rules.plus(above.file(), above.folder(), refusals);
        }
        return rules;
    }

    /** The user's and the repository's excludes, and the .gitignore files from the repository's root down to the parent. */
    private List<IgnoreFile> filesAbove(Path top) {
        Deque<Path> folders = new ArrayDeque<>(List.of(top));
        while (!Files.exists(folders.getFirst().resolve(".git"))) {
            Path parent = folders.getFirst().getParent();
            if (parent == null) {
                return List.of();
            }
            folders.addFirst(parent);
        }
        Path root = folders.getFirst();
        List<IgnoreFile> files = new ArrayList<>(List.of(
                new IgnoreFile(usersExcludes(), root), new IgnoreFile(root.resolve(".git/info/exclude"), root)));
        folders.removeLast();
        folders.forEach(folder -> files.add(new IgnoreFile(folder.resolve(IGNORE_FILE), folder)));
        return files;
    }

    private Path usersExcludes() {
        Path usual = environment.configFolder().resolveSibling("git/ignore");
        byte[] config = bytesOf(environment.home().resolve(".gitconfig"));
        Matcher setting = EXCLUDES_FILE.matcher(
                config.length == 0
                        ? ""
                        : TextFile.of(config).map(TextFile::text).orElse(""));
        try {
            return setting.find() ? environment.home().resolve(setting.group(1).replaceFirst("^~/", "")) : usual;
        } catch (InvalidPathException damaged) {
            return usual;
        }
    }

    private static byte[] bytesOf(Path file) {
        try {
            return file.toFile().isFile() ? TextFile.readBytes(file) : new byte[0];
        } catch (IOException unreadable) {
            return new byte[0];
        }
    }
}
