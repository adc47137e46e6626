package dev.wick.knowledge;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Glob;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.os.file.PathMention;
import dev.wick.protocol.ClaudeCode;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One reading of the instruction files: those for every conversation, and those for some files only. */
public final class Instructions {
    private static final int MAX_IMPORT_DEPTH = 5;
    private static final int MAX_CHARS_FOR_IMPORTS = 200_000;
    private static final int MAX_TOTAL_CHARS = 400_000;

    /**
     * Instructions that apply to some files only.
     *
     * @param name the file that they come from
     * @param text what the model is told
     */
    public record Local(String name, String text) {}

    /** A file in .claude/rules that applies to {@code patterns} below {@code folder}. */
    private record PathRule(Path file, Path folder, List<String> patterns) {}

    private final LibraryFiles files;

    private final Map<Path, String> texts = new LinkedHashMap<>();
    private final List<PathRule> pathRules = new ArrayList<>();

    /** Reads the user's files, then those of each folder from the repository's root down to the workspace. */
    Instructions(LibraryFiles files) {
        this.files = files;

        for (Path folder : files.userFolders()) {
            addMainFile(folder);
        }
        addRules(files.environment.home(), files.workspace.root());
        int usersOwn = texts.size();
        for (Path folder : files.projectFolders()) {
            addFolder(folder);
            nameSettingsAbove(folder);
        }
        if (texts.size() == usersOwn) {
            nameUnreadFiles();
        }
    }

    /** The instructions for every conversation. */
    String text() {
        return texts.entrySet().stream()
                .map(file -> "From " + files.workspace.describe(file.getKey()) + ":\n" + file.getValue())
                .collect(Collectors.joining("\n\n"));
    }

    /** What else applies to these real paths: the files of the subfolders on the way, and the rules that match. */
    List<Local> forPaths(Collection<Path> paths) {
        List<Local> found = new ArrayList<>();
        for (Path folder : subfoldersOf(paths)) {
            collect(files.workspace.describe(folder) + "/", () -> addFolder(folder), found);
        }
        for (PathRule rule : pathRules) {
            if (paths.stream().anyMatch(path -> matches(rule, path))) {
                collect(String.join(", ", rule.patterns()), () -> addRuleText(rule.file()), found);
            }
        }
        return found;
    }

    /** A text is left out only if the general instructions have it, since two folders may hold the same one. */
    private void collect(String scope, Runnable reading, List<Local> found) {
        Set<Path> general = Set.copyOf(texts.keySet());
        reading.run();
        texts.forEach((file, text) -> {
            if (!general.contains(file) && !files.isHidden(file)) {
                String name = files.workspace.describe(file);
                found.add(new Local(name, "Follow these instructions for " + scope + ", from " + name + ":\n" + text));
            }
        });
        texts.keySet().retainAll(general);
    }

    /** Outer folders come first. */
    private Set<Path> subfoldersOf(Collection<Path> paths) {
        Path root = files.workspace.root();
        List<String> dependencies = ClaudeCode.table("dependencyFolders").items(Json::text);
        Set<Path> folders = new TreeSet<>();
        for (Path path : paths) {
            if (!path.startsWith(root) || path.equals(root)) {
                continue;
            }
            Path folder = root;
            for (Path name : root.relativize(path)) {
                folder = folder.resolve(name);
                if (dependencies.contains(name.toString()) || !Files.isDirectory(folder)) {
                    break;
                }
                folders.add(folder);
            }
        }
        return folders;
    }

    private boolean matches(PathRule rule, Path path) {
        if (!path.startsWith(rule.folder())) {
            return false;
        }
        String relative = rule.folder().relativize(path).toString();
        boolean matches = false;
        for (String pattern : rule.patterns()) { // as in .gitignore, the last pattern that matches decides
            String plain = pattern.replaceFirst("^!?(\\./)?", "").replaceFirst("/$", "");
            for (String each : Glob.alternatives(plain).orElse(List.of())) {
                String glob = each.contains("/") ? each.replaceFirst("^/", "") : "**/" + each;
                if (new Glob(glob).matches(relative) || new Glob(glob + "/**").matches(relative)) {
                    matches = !pattern.startsWith("!");
                }
            }
        }
        return matches;
    }

    private void addFolder(Path folder) {
        addMainFile(folder);
        addFile(folder.resolve(".claude/CLAUDE.md"));
        addRules(folder, folder);
        addFile(folder.resolve("CLAUDE.local.md"));
    }

    /** A CLAUDE.md beside an AGENTS.md is most often a copy of it, or only points to it. */
    private void addMainFile(Path folder) {
        Path agents = folder.resolve("AGENTS.md");
        Path claude = folder.resolve("CLAUDE.md");
        if (!Files.exists(agents)) {
            addFile(claude);
            return;
        }
        addFile(agents);
        String shadowed = files.read(claude).orElse("").strip();
        if (importsIn(claude, shadowed).contains(agents)) {
            addFile(claude); // it was written to be read together with the other
        } else if (!shadowed.isEmpty() && !texts.containsValue(shadowed) && !shadowed.equals("AGENTS.md")) {
            files.warn(phrase(
                    "The model does not get {0}, because AGENTS.md is beside it. To use both, write @CLAUDE.md in AGENTS.md.",
                    claude));
        }
    }

    /** {@code base} is where the rules' path patterns start. */
    private void addRules(Path folder, Path base) {
        for (Path file : files.markdownIn(folder.resolve(".claude/rules")).keySet()) {
            List<String> patterns =
                    FrontMatter.parse(files.read(file).orElse("")).list("paths");
            if (patterns.isEmpty()) {
                addRuleText(file);
            } else if (patterns.stream()
                    .anyMatch(pattern -> Glob.alternatives(pattern).isEmpty())) {
                files.warn(phrase(
                        "wick skips {0}, which has a pattern with too many alternatives. Use fewer braces.", file));
            } else {
                pathRules.add(new PathRule(file, base, patterns));
            }
        }
    }

    private void addRuleText(Path file) {
        files.read(file).ifPresent(text -> add(file, FrontMatter.parse(text).body(), 0, files.isTrusted(file)));
    }

    private void addFile(Path file) {
        files.read(file).ifPresent(text -> add(file, text.strip(), 0, files.isTrusted(file)));
    }

    private void add(Path file, String text, int depth, boolean trusted) {

        if (text.isEmpty() || texts.containsKey(file) || texts.containsValue(text)) {
            return;
        }
        if (length() > MAX_TOTAL_CHARS) {
            files.warn(phrase(
                    "The model does not get {0}, because the instructions before it have over {1} characters. Shorten them.",
                    file, MAX_TOTAL_CHARS));
            return;
        }
        texts.put(file, text);
        if (!LibraryFiles.MARKDOWN.matcher(file.toString()).matches()) {
            return; // in source code, @ means something else
        }
        for (Path other : importsIn(file, text)) {
            if (!texts.containsKey(other) && mayImport(other, depth, trusted)) {
                files.read(other).ifPresent(imported -> add(other, imported.strip(), depth + 1, trusted));
            }
        }
    }

    /** The files that the text of {@code file} names outside its code. */
    private List<Path> importsIn(Path file, String text) {
        if (text.indexOf('@') < 0) {
            return List.of();
        }
        return PathMention.allIn(text.replaceAll("(?s)```.*?```|`[^`\n]*`", "")).stream()
                .flatMap(mention -> mention.find(name -> importable(file, name)).stream())
                .toList();
    }

    private Optional<Path> importable(Path importer, String name) {
        try {
            Path other = name.startsWith("~/")
                    ? files.environment.home().resolve(name.substring(2))
                    : importer.resolveSibling(name);
            return Optional.of(other.normalize()).filter(Files::isRegularFile);
        } catch (InvalidPathException notAName) {
            return Optional.empty();
        }
    }

    /** A project's instructions must not be able to send a file of secrets, such as .env, to the model. */
    private boolean mayImport(Path file, int depth, boolean trusted) {
        Path project = files.projectFolders().get(0);
        Path real = LibraryFiles.real(file);
        if (!trusted && !real.startsWith(project)) {
            files.warn(
                    phrase("wick does not import {0}, which is outside the project. Pass --trust to import it.", file));
        } else if (!trusted && files.mayHoldSecrets(real)) {
            files.warn(phrase("wick does not import {0}, which may hold secrets. Pass --trust to import it.", file));
        } else if (depth == MAX_IMPORT_DEPTH || length() > MAX_CHARS_FOR_IMPORTS) {
            files.warn(phrase(
                    "wick does not import {0}, because imports go only {1} files deep, and up to {2} characters in all.",
                    file, MAX_IMPORT_DEPTH, MAX_CHARS_FOR_IMPORTS));
        } else {
            return !files.isHidden(file);
        }
        return false;
    }

    private int length() {
        return texts.values().stream().mapToInt(String::length).sum();
    }

    /** A session in a subfolder gets the repository's instructions, so the user would take all of its settings to apply too. */
    private void nameSettingsAbove(Path folder) {
        if (folder.equals(files.workspace.root()) || folder.equals(files.environment.home())) {
            return;
        }
        List<String> found = Stream.of(
                        ".claude/settings.json", ".claude/settings.local.json", ".mcp.json", ".wick/config.json")
                .filter(name -> Files.isRegularFile(folder.resolve(name)))
                .toList();
        if (!found.isEmpty()) {
            files.warn(phrase(
                    "In a subfolder, only the deny and ask rules of these settings in {0} apply: {1}. To use the rest, start wick in that folder.",
                    folder, Phrase.list(found)));
        }
    }

    private void nameUnreadFiles() {
        List<String> unread = ClaudeCode.table("unreadInstructions").items(Json::text).stream()
                .filter(name -> Files.exists(files.workspace.root().resolve(name)))
                .toList();
        if (!unread.isEmpty()) {
            files.warn(phrase(
                    "wick does not read these instructions for other agents: {0}. To use such a file, write @ and its path in AGENTS.md.",
                    Phrase.list(unread)));
        }
    }
}
