package dev.wick.knowledge;

import static java.util.stream.Collectors.joining;

import dev.wick.base.HeadAndTail;
import dev.wick.base.IoErrors;
import dev.wick.base.Resources;
import dev.wick.os.Environment;
import dev.wick.os.file.TextFile;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.PromptCommand;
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
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the instructions, skills, prompt commands and roles of the user and the project. It reads them afresh each time. */
public final class Library {
    private static final int MAX_FILE_BYTES = 100_000;
    private static final int MAX_FOLDER_ENTRIES = 1000;
    private static final int MAX_NAME_BYTES = 200;
    static final int MAX_DESCRIPTION_BYTES = 1024;

    private final Workspace workspace;
    private final Environment environment;
    private final boolean trusted;
    private final Consumer<String> warnings;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    /** Each problem with a file goes to {@code warnings} once. */
    public Library(Workspace workspace, Environment environment, boolean trusted, Consumer<String> warnings) {
        this.workspace = workspace;
        this.environment = environment;
        this.trusted = trusted;
        this.warnings = warnings;
    }

    /** The user's AGENTS.md, then each from the repository's root down to the workspace. */
    String instructions() {
        return Stream.concat(Stream.of(environment.configFolder()), projectFolders().stream())
                .map(folder -> folder.resolve(Files.exists(folder.resolve("AGENTS.md")) ? "AGENTS.md" : "CLAUDE.md"))
                .flatMap(file ->
                        read(file).stream().map(text -> "From " + workspace.describe(file) + ":\n" + text.strip()))
                .collect(joining("\n\n"));
    }

    /** A line for each skill, with the path that the model reads when it needs the rest. */
    String skills() {
        Map<String, String> lines = new TreeMap<>();
        List<Path> bases = Stream.concat(Stream.of(environment.home()), projectFolders().stream())
                .toList();
        Stream<Path> shared = bases.stream()
                .flatMap(base -> Stream.of(base.resolve(".claude/skills"), base.resolve(".agents/skills")));
        for (Path folder : Stream.concat(Stream.of(environment.configFolder().resolve("skills")), shared)
                .flatMap(this::children)
                .toList()) {
            Path file = folder.resolve("SKILL.md");
            read(file).map(FrontMatter::parse).ifPresent(skill -> {
                String name = skill.fields().getOrDefault("name", String.valueOf(folder.getFileName()));
                lines.put(
                        name,
                        "- " + HeadAndTail.cut(name, MAX_NAME_BYTES) + " (" + workspace.describe(file) + "): "
                                + HeadAndTail.cut(skill.description(), MAX_DESCRIPTION_BYTES));
            });
        }
        return String.join("\n", lines.values());
    }

    /** /init and the Markdown files in the command folders. The project's win over the user's. */
    public List<PromptCommand> promptCommands() {
        Map<String, PromptCommand> commands = new TreeMap<>();
        commands.put(
                "init",
                new PromptCommand(
                        "init",
                        "write an AGENTS.md for this project",
                        Resources.text("prompts/init.md").strip()));
        for (Path file : markdownFiles("commands")) {
            read(file)
                    .map(FrontMatter::parse)
                    .ifPresent(prompt -> commands.put(
                            stem(file), new PromptCommand(stem(file), prompt.description(), prompt.body())));
        }
        return List.copyOf(commands.values());
    }

    /** The built-in kinds of sub-agent and the Markdown files in the agent folders. Later ones win. */
    public List<AgentRole> roles() {
        Map<String, AgentRole> roles = new LinkedHashMap<>();
        for (String name : List.of("planner", "explorer", "worker")) {
            roles.put(name, AgentRole.of(name, FrontMatter.parse(Resources.text("roles/" + name + ".md")), true));
        }
        for (Path file : markdownFiles("agents")) {
            read(file)
                    .map(text -> AgentRole.of(
                            stem(file),
                            FrontMatter.parse(text),
                            trusted || file.startsWith(environment.configFolder())))
                    .ifPresent(role -> roles.put(role.name(), role));
        }
        return List.copyOf(roles.values());
    }

    void warn(String text) {
        if (warned.add(text)) {
            warnings.accept(text);
        }
    }

    /** The user's, then the project's. */
    private List<Path> markdownFiles(String folder) {
        Stream<Path> project =
                projectFolders().stream().flatMap(base -> Stream.of(base.resolve(".claude"), base.resolve(".wick")));
        return Stream.concat(Stream.of(environment.configFolder()), project)
                .flatMap(base -> children(base.resolve(folder)))
                .filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".md"))
                .toList();
    }

    private static String stem(Path file) {
        String name = String.valueOf(file.getFileName());
        return name.substring(0, name.length() - ".md".length()).replace(' ', '-');
    }

    /** From the repository's root down to the workspace; only the workspace, outside a repository. */
    private List<Path> projectFolders() {
        Deque<Path> folders = new ArrayDeque<>();
        for (Path folder = workspace.root(); folder != null; folder = folder.getParent()) {
            folders.addFirst(folder);
            if (Files.exists(folder.resolve(".git"))) {
                return List.copyOf(folders);
            }
        }
        return List.of(workspace.root());
    }

    private Optional<String> read(Path file) {
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        try {
            Path project = projectFolders().get(0);
            boolean usersOwn = file.startsWith(environment.configFolder())
                    || project.equals(environment.home())
                    || !file.startsWith(project);
            if (!trusted && !usersOwn && !file.toRealPath().startsWith(project)) {
                warn("Ignoring " + file + ", a link that leads out of the project. Pass --trust to follow it.");
            } else if (Files.size(file) > MAX_FILE_BYTES) {
                warn("Ignoring " + file + ", which is over " + MAX_FILE_BYTES / 1000
                        + " KB. Shorten it, and move the details to files that it names.");
            } else {
                return Optional.of(TextFile.read(file).text()).filter(text -> !text.isBlank());
            }
        } catch (IOException e) {
            warn("Ignoring " + IoErrors.describe(e) + ". Save it as readable text.");
        }
        return Optional.empty();
    }

    private Stream<Path> children(Path folder) {
        File[] files = folder.toFile().listFiles();
        if (files != null && files.length > MAX_FOLDER_ENTRIES) {
            warn("Ignoring " + folder + ", which has over " + MAX_FOLDER_ENTRIES + " entries. Move some away.");
            return Stream.empty();
        }
        return files == null
                ? Stream.empty()
                : Stream.of(files).map(File::toPath).sorted();
    }

    Environment environment() {
        return environment;
    }
}
