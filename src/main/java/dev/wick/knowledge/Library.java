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
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the instructions, skills, prompt commands and roles of the user and the project. It reads them afresh each time. */
public final class Library {
    private static final int MAX_FILE_BYTES = 100_000;
    private static final int MAX_FOLDER_ENTRIES = 1000;
    private static final int MAX_NAME_BYTES = 200;
    private static final int MAX_IMPORT_DEPTH = 5;
    private static final int MAX_FOLDER_DEPTH = 3;
    private static final Pattern IMPORT =
            Pattern.compile("(?<!\\S)@([^\\s\\x00]{1,400}\\.(?:md|mdc|markdown))(?![\\w/])");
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
        List<Path> files = new ArrayList<>(List.of(mainFileIn(environment.configFolder())));
        for (Path folder : projectFolders()) {
            files.addAll(List.of(
                    mainFileIn(folder), folder.resolve(".claude/CLAUDE.md"), folder.resolve("CLAUDE.local.md")));
        }
        Map<Path, String> texts = new LinkedHashMap<>();
        files.forEach(file -> addWithImports(file, 0, texts));
        return texts.entrySet().stream()
                .map(file -> "From " + workspace.describe(file.getKey()) + ":\n" + file.getValue())
                .collect(joining("\n\n"));
    }

    private static Path mainFileIn(Path folder) {
        return folder.resolve(Files.exists(folder.resolve("AGENTS.md")) ? "AGENTS.md" : "CLAUDE.md");
    }

    /** Only Markdown is imported, so that a project's instructions cannot send a file of secrets to the model. */
    private void addWithImports(Path file, int depth, Map<Path, String> texts) {
        Optional<String> text =
                texts.containsKey(file) ? Optional.empty() : read(file).map(String::strip);
        if (text.isEmpty() || texts.containsValue(text.get())) {
            return;
        }
        texts.put(file, text.get());
        Matcher imports = IMPORT.matcher(text.get().replaceAll("(?s)```.*?```|`[^`\n]*`", ""));
        while (imports.find()) {
            String name = imports.group(1);
            Path other = (name.startsWith("~/")
                            ? environment.home().resolve(name.substring(2))
                            : file.resolveSibling(name))
                    .normalize();
            if (!Files.isRegularFile(other) || texts.containsKey(other)) {
                continue;
            }
            if (!trusted
                    && !file.startsWith(environment.configFolder())
                    && !other.startsWith(projectFolders().get(0))) {
                warn("Not importing " + other + ", which is outside the project. Pass --trust to import it.");
            } else if (depth == MAX_IMPORT_DEPTH
                    || texts.values().stream().mapToInt(String::length).sum() > 2 * MAX_FILE_BYTES) {
                warn("Not importing " + other + ": imports go " + MAX_IMPORT_DEPTH
                        + " files deep, up to 200,000 characters in all.");
            } else {
                addWithImports(other, depth + 1, texts);
            }
        }
    }

    /** A line for each skill, with the path that the model reads when it needs the rest. */
    String skills() {
        Map<String, String> lines = new TreeMap<>();
        forEachSkill((name, skill) -> {
            if (skill.text()
                    .fields()
                    .getOrDefault("disable-model-invocation", "")
                    .equalsIgnoreCase("true")) {
                lines.remove(name);
            } else {
                lines.put(
                        name,
                        "- " + HeadAndTail.cut(name, MAX_NAME_BYTES) + " (" + workspace.describe(skill.file()) + "): "
                                + HeadAndTail.cut(skill.text().description(), MAX_DESCRIPTION_BYTES));
            }
        });
        return String.join("\n", lines.values());
    }

    private record Skill(Path file, FrontMatter text) {}

    private void forEachSkill(BiConsumer<String, Skill> reader) {
        Stream<Path> shared = Stream.concat(Stream.of(environment.home()), projectFolders().stream())
                .flatMap(base -> Stream.of(base.resolve(".claude/skills"), base.resolve(".agents/skills")));
        for (Path folder : Stream.concat(Stream.of(environment.configFolder().resolve("skills")), shared)
                .flatMap(this::children)
                .toList()) {
            Path file = folder.resolve("SKILL.md");
            read(file)
                    .map(FrontMatter::parse)
                    .ifPresent(text -> reader.accept(
                            text.fields().getOrDefault("name", String.valueOf(folder.getFileName())),
                            new Skill(file, text)));
        }
    }

    /** The skills, /init, and the Markdown files in the command folders. Later ones win, and so the project's over the user's. */
    public List<PromptCommand> promptCommands() {
        Map<String, PromptCommand> commands = new TreeMap<>();
        forEachSkill((name, skill) -> commands.put(
                name,
                new PromptCommand(
                        name,
                        HeadAndTail.cut(skill.text().description(), MAX_DESCRIPTION_BYTES),
                        "Follow this skill, from " + workspace.describe(skill.file()) + ":\n\n"
                                + skill.text().body())));
        commands.put(
                "init",
                new PromptCommand(
                        "init",
                        "write an AGENTS.md for this project",
                        Resources.text("prompts/init.md").strip()));
        markdownFiles("commands")
                .forEach((file, name) -> read(file).map(FrontMatter::parse).ifPresent(prompt -> {
                    if (prompt.body().contains("!`")) {
                        warn(
                                "/" + name
                                        + " holds a command in !`…`. wick does not run it, and sends it to the model as it is written.");
                    }
                    commands.put(name, new PromptCommand(name, prompt.description(), prompt.body()));
                }));
        return List.copyOf(commands.values());
    }

    /** The built-in kinds of sub-agent and the Markdown files in the agent folders. Later ones win. */
    public List<AgentRole> roles() {
        Map<String, AgentRole> roles = new LinkedHashMap<>();
        for (String name : List.of("planner", "explorer", "worker")) {
            roles.put(name, AgentRole.of(name, FrontMatter.parse(Resources.text("roles/" + name + ".md")), true));
        }
        for (Path file : markdownFiles("agents").keySet()) {
            if (stem(file).equalsIgnoreCase("readme")) {
                continue;
            }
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

    /** The user's, then the project's, each with its name. One in a subfolder is named as in "git:tidy". */
    private Map<Path, String> markdownFiles(String folder) {
        Map<Path, String> names = new LinkedHashMap<>();
        addMarkdown(environment.configFolder().resolve(folder), "", 0, names);
        for (Path base : projectFolders()) {
            Stream.of(".claude", ".wick")
                    .forEach(own -> addMarkdown(base.resolve(own).resolve(folder), "", 0, names));
        }
        return names;
    }

    private void addMarkdown(Path folder, String prefix, int depth, Map<Path, String> names) {
        for (Path child : children(folder).toList()) {
            if (child.toString().toLowerCase(Locale.ROOT).endsWith(".md")) {
                names.put(child, prefix + stem(child));
            } else if (depth < MAX_FOLDER_DEPTH && Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)) {
                addMarkdown(
                        child, prefix + String.valueOf(child.getFileName()).replace(' ', '-') + ":", depth + 1, names);
            }
        }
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
