package dev.wick.knowledge;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.os.Environment;
import dev.wick.os.SecretFiles;
import dev.wick.os.file.TextFile;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.ClaudeCode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the user's and the project's Markdown files within bounds, and says once what it leaves out. */
final class LibraryFiles {
    static final int MAX_FILE_BYTES = 100_000;
    /** A name up to the end of its Markdown ending. */
    static final Pattern MARKDOWN = Pattern.compile("(?is).*?\\.(?:md|mdc|markdown)(?![\\w/.-])");

    private static final int MAX_FOLDER_ENTRIES = 1000;
    private static final int MAX_FOLDER_DEPTH = 3;

    final Workspace workspace;
    final Environment environment;
    private final boolean trusted;
    private final Predicate<Path> hidden;
    private final Consumer<Phrase> warnings;
    private final Set<Phrase> warned = ConcurrentHashMap.newKeySet();
    private final Set<Path> read = ConcurrentHashMap.newKeySet();

    LibraryFiles(
            Workspace workspace,
            Environment environment,
            boolean trusted,
            Predicate<Path> hidden,
            Consumer<Phrase> warnings) {
        this.workspace = workspace;
        this.environment = environment;
        this.trusted = trusted;
        this.hidden = hidden;
        this.warnings = warnings;
    }

    void warn(Phrase text) {
        if (warned.add(text)) {
            warnings.accept(text);
        }
    }

    List<Path> readSoFar() {
        return read.stream().sorted().toList();
    }

    /** The user's folder for Claude Code, then that for wick. */
    List<Path> userFolders() {
        return List.of(environment.home().resolve(".claude"), environment.configFolder());
    }

    /** From the repository's root down to the workspace; only the workspace, outside a repository. Dotfiles in git do not make the home folder a project. */
    List<Path> projectFolders() {
        Deque<Path> folders = new ArrayDeque<>();
        Path home = real(environment.home());
        for (Path folder = workspace.root(); folder != null && !home.startsWith(folder); folder = folder.getParent()) {
            folders.addFirst(folder);
            if (Files.exists(folder.resolve(".git"))) {
                return List.copyOf(folders);
            }
        }
        return List.of(workspace.root());
    }

    /** Whether a file is the user's own, or the project's and the user trusts the project. */
    boolean isTrusted(Path file) {
        return trusted || isUsers(file);
    }

    boolean isUsers(Path file) {
        Path project = projectFolders().get(0);
        // A repository that was cloned into one of the user's folders is still a project.
        Predicate<Path> holdsIt = own -> file.startsWith(own) && own.startsWith(project);
        return !file.startsWith(project) || userFolders().stream().anyMatch(holdsIt);
    }

    /** The Markdown files in a folder, each with its name. One in a subfolder is named as in "git:tidy". */
    Map<Path, String> markdownIn(Path folder) {
        Map<Path, String> names = new LinkedHashMap<>();
        addMarkdown(folder, "", 0, names);
        return names;
    }

    private void addMarkdown(Path folder, String prefix, int depth, Map<Path, String> names) {
        for (Path child : children(folder).toList()) {
            if (child.toString().toLowerCase(Locale.ROOT).endsWith(".md")) {
                names.put(child, prefix + stem(child));
            } else if (Files.isDirectory(child)) {
                // A link at the top is how people share a set of files. Deeper ones could go in circles.
                if (depth == MAX_FOLDER_DEPTH || (depth > 0 && Files.isSymbolicLink(child))) {
                    warn(phrase(
                            "wick skips the folder {0}, which is too deep or is a link in a subfolder. Move it up.",
                            child));
                } else if (!leadsOut(child)) {
                    addMarkdown(
                            child,
                            prefix + String.valueOf(child.getFileName()).replace(' ', '-') + ":",
                            depth + 1,
                            names);
                }
            }
        }
    }

    static String stem(Path file) {
        String name = String.valueOf(file.getFileName());
        return name.substring(0, name.length() - ".md".length()).replace(' ', '-');
    }

    /** Empty for a file that is missing, blank or left out. */
    Optional<String> read(Path file) {
        if (!Files.isRegularFile(file) || leadsOut(file) || leadsToSecrets(file)) {
            return Optional.empty();
        }
        try {
            if (Files.size(file) > MAX_FILE_BYTES) {
                warn(phrase(
                        "wick skips {0}, which is over {1} KB. Shorten it, and move the details to files that it names.",
                        file, MAX_FILE_BYTES / 1000));
                return Optional.empty();
            }
            TextFile content = TextFile.read(file, workspace.encoding());
            if (content.isEscaped()) {
                warn(phrase(
                        "{0} is not UTF-8, so the model cannot read all of it. Save it as UTF-8, or set \"encoding\" in config.json.",
                        file));
            }
            String text = content.text();
            read.add(file);
            return text.isBlank() ? Optional.empty() : Optional.of(text);
        } catch (IOException e) {
            warn(phrase("wick skips a file that it cannot read: {0}. Save it as readable text.", IoErrors.describe(e)));
            return Optional.empty();
        }
    }

    /** Empty also for a file whose front matter has no end, because the restrictions in it would be lost. */
    Optional<FrontMatter> readFields(Path file) {
        Optional<FrontMatter> text = read(file).map(FrontMatter::parse);
        if (text.isPresent() && text.get().isUnclosed()) {
            warn(phrase(
                    "wick skips {0}, because its front matter has no end. Add a line with {1} after the fields.",
                    file, "---"));
            return Optional.empty();
        }
        return text;
    }

    /** Whether a Read rule covers a file. If so, the user is told. */
    boolean isHidden(Path file) {
        boolean isHidden = hidden.test(file) || hidden.test(real(file));
        if (isHidden) {
            warn(phrase("The model does not get {0}, because a Read rule covers it.", file));
        }
        return isHidden;
    }

    /** Whether a real path is a file of secrets, or a hidden file of the project that holds no instructions. */
    boolean mayHoldSecrets(Path real) {
        if (SecretFiles.isNamedAsOne(String.valueOf(real.getFileName()))) {
            return true;
        }
        Path project = projectFolders().get(0);
        return real.startsWith(project)
                && ("/" + project.relativize(real)).contains("/.")
                && !MARKDOWN.matcher(real.toString()).matches()
                && ClaudeCode.table("unreadInstructions").items(Json::text).stream()
                        .noneMatch(real::endsWith);
    }

    /** A link must not send the model a file that an import could not. If it would, the user is told. */
    private boolean leadsToSecrets(Path file) {
        if (!Files.isSymbolicLink(file)) {
            return false;
        }
        if (!isTrusted(file) && mayHoldSecrets(real(file))) {
            warn(phrase(
                    "wick skips {0}, a link to a hidden file that may hold secrets. Pass --trust to follow it.", file));
            return true;
        }
        return isHidden(real(file));
    }

    /** Whether an untrusted project links to something outside it. If so, the user is told. */
    private boolean leadsOut(Path path) {
        Path project = projectFolders().get(0);
        if (isTrusted(path) || project.equals(environment.home()) || real(path).startsWith(project)) {
            return false;
        }
        warn(phrase("wick skips {0}, a link that leads out of the project. Pass --trust to follow it.", path));
        return true;
    }

    /** The path as it is, if it leads nowhere. */
    static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            return path;
        }
    }

    Stream<Path> children(Path folder) {
        File[] files = folder.toFile().listFiles();
        if (files != null && files.length > MAX_FOLDER_ENTRIES) {
            warn(phrase("wick skips {0}, which has over {1} entries. Move some away.", folder, MAX_FOLDER_ENTRIES));
            return Stream.empty();
        }
        return files == null
                ? Stream.empty()
                : Stream.of(files).map(File::toPath).sorted();
    }
}
