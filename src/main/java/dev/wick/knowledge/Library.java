package dev.wick.knowledge;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.os.Environment;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.ClaudeCode;
import dev.wick.protocol.PromptCommand;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the instructions, skills, prompt commands and roles of the user and the project. It reads them afresh each time. */
public final class Library {
    static final int MAX_DESCRIPTION_BYTES = 1024;
    private static final int MAX_NAME_BYTES = 200;
    private static final int MAX_NAMES_BYTES = 300;
    private static final List<String> BUILT_IN_ROLES = List.of("planner", "explorer", "worker");
    /** The built-in ones, which every step asks for. */
    private static final Map<String, AgentRole> PARSED_ROLES = new ConcurrentHashMap<>();

    private final LibraryFiles files;

    /** The real paths of the skills that the model was last told of, and of their folders. */
    private volatile List<Path> listedSkills = List.of();

    /** A {@code hidden} file is neither imported nor sent for a subfolder. Each problem with a file goes to {@code warnings} once. */
    public Library(
            Workspace workspace,
            Environment environment,
            boolean trusted,
            Predicate<Path> hidden,
            Consumer<Phrase> warnings) {
        this.files = new LibraryFiles(workspace, environment, trusted, hidden, warnings);
    }

    String instructions() {
        return new Instructions(files).text();
    }

    /** What applies to these real paths besides the general instructions. */
    public List<Instructions.Local> instructionsFor(Collection<Path> paths) {
        return new Instructions(files).forPaths(paths);
    }

    /** A line for each skill, with the path that the model reads when it needs the rest. */
    String skills() {
        List<String> lines = new ArrayList<>();
        List<Path> listed = new ArrayList<>();
        skillsByName().forEach((name, skill) -> {
            if (!skill.text().isOn("disable-model-invocation")) {
                lines.add("- " + HeadAndTail.cut(name, MAX_NAME_BYTES) + " (" + files.workspace.describe(skill.file())
                        + "): " + skill.description());
                listed.addAll(List.of(LibraryFiles.real(skill.folder()), LibraryFiles.real(skill.file())));
            }
        });
        listedSkills = listed;
        return String.join("\n", lines);
    }

    public boolean isInListedSkill(Path real) {
        return listedSkills.stream().anyMatch(real::startsWith);
    }

    private record Skill(Path folder, FrontMatter text) {
        String name() {
            return text.name(String.valueOf(folder.getFileName()));
        }

        Path file() {
            return folder.resolve("SKILL.md");
        }

        String description() {
            return HeadAndTail.cut(text.description(), MAX_DESCRIPTION_BYTES);
        }
    }

    private Map<String, Skill> skillsByName() {
        Map<String, Skill> byName = new TreeMap<>();
        allSkills().forEach(skill -> byName.put(skill.name(), skill));
        return byName;
    }

    /** In the order of {@link #weakestFirst}. */
    private List<Skill> allSkills() {
        Stream<Path> shared = Stream.concat(Stream.of(environment().home()), files.projectFolders().stream())
                .flatMap(base -> Stream.of(base.resolve(".claude/skills"), base.resolve(".agents/skills")));
        List<Skill> skills = new ArrayList<>();
        Map<Path, FrontMatter> texts = new LinkedHashMap<>();
        for (Path folder : Stream.concat(Stream.of(environment().configFolder().resolve("skills")), shared)
                .distinct()
                .flatMap(files::children)
                .toList()) {
            files.readFields(folder.resolve("SKILL.md")).ifPresent(text -> skills.add(new Skill(folder, text)));
        }
        skills.forEach(skill -> texts.put(skill.file(), skill.text()));
        nameFieldsNotApplied("skills", texts);
        return weakestFirst(skills, Skill::file);
    }

    /** Later ones win a name. So a project's win over the user's only if it is trusted. */
    private <T> List<T> weakestFirst(Collection<T> items, Function<T, Path> fileOf) {
        List<T> ordered = new ArrayList<>();
        items.stream().filter(item -> !files.isTrusted(fileOf.apply(item))).forEach(ordered::add);
        items.stream().filter(item -> files.isTrusted(fileOf.apply(item))).forEach(ordered::add);
        return ordered;
    }

    /** The one that wins a name comes first. */
    public List<PromptCommand> promptCommands() {
        return templates().stream().map(Template::command).toList();
    }

    /** Empty unless {@code message} calls a prompt command. */
    public Optional<PromptCall> promptCalledBy(String message) {
        List<Template> templates = message.startsWith("/") ? templates() : List.of();
        List<PromptCommand> commands = templates.stream().map(Template::command).toList();
        return PromptCommand.find(message, commands)
                .map(command -> templates.get(commands.indexOf(command)))
                .map(found -> new PromptCall(
                        found.text(), PromptCommand.argumentsIn(message), files.isTrusted(found.file())));
    }

    private record Template(PromptCommand command, Path file, String text) {}

    /** /init, then the Markdown files in the command folders, then the skills. */
    private List<Template> templates() {
        List<Template> found = new ArrayList<>();
        for (Skill skill : allSkills()) {
            String body = skill.text()
                    .body()
                    .replace("${CLAUDE_SKILL_DIR}", skill.folder().toString());
            if (!skill.text().text("user-invocable").equalsIgnoreCase("false")) {
                found.add(template(
                        skill.name(),
                        skill.description(),
                        skill.file(),
                        "Follow this skill, from " + files.workspace.describe(skill.file()) + ":\n\n" + body));
            }
        }
        Map<Path, FrontMatter> texts = new LinkedHashMap<>();
        markdownFiles("commands")
                .forEach((file, name) -> files.read(file)
                        .map(FrontMatter::parse)
                        .ifPresent(text -> {
                            texts.put(file, text);
                            found.add(template(name, text.description(), file, text.body()));
                        }));
        nameFieldsNotApplied("commands", texts);
        List<Template> all = weakestFirst(found, Template::file);
        all.add(new Template(
                new PromptCommand("init", "", phrase("write an AGENTS.md for this project")),
                environment().configFolder(),
                Resources.text("prompts/init.md").strip()));
        Collections.reverse(all);
        return all;
    }

    private Template template(String name, String description, Path file, String text) {
        return new Template(
                new PromptCommand(name, files.isUsers(file) ? "user" : "project", Phrase.plain(description)),
                file,
                text);
    }

    /** The built-in kinds of sub-agent and the Markdown files in the agent folders. Later ones win. */
    public List<AgentRole> roles() {
        Map<String, AgentRole> roles = new LinkedHashMap<>();
        for (String name : BUILT_IN_ROLES) {
            roles.put(
                    name,
                    PARSED_ROLES.computeIfAbsent(
                            name,
                            key -> AgentRole.of(key, FrontMatter.parse(Resources.text("roles/" + key + ".md")), true)));
        }
        Map<Path, FrontMatter> texts = new LinkedHashMap<>();
        for (Path file : weakestFirst(markdownFiles("agents").keySet(), file -> file)) {
            if (!LibraryFiles.stem(file).matches("(?i)readme([._-].*)?") || isNamedRole(file)) {
                files.readFields(file).ifPresent(text -> texts.put(file, text));
            }
        }
        texts.forEach((file, text) -> {
            AgentRole role = AgentRole.of(LibraryFiles.stem(file), text, files.isTrusted(file));
            String key = role.name().toLowerCase(Locale.ROOT);
            if (BUILT_IN_ROLES.contains(key) && !files.isTrusted(file)) {
                warn(phrase(
                        "wick skips {0}, which would replace the built-in role {1}. Give it another name, or pass --trust.",
                        file, key));
            } else if (AgentRole.unreadableRestriction(text).isPresent()) {
                roles.remove(key);
                warn(phrase(
                        "The role in {0} is not offered, because wick cannot read or apply its field {1}. Correct that field, or remove it.",
                        file,
                        HeadAndTail.cut(AgentRole.unreadableRestriction(text).get(), MAX_NAME_BYTES)));
            } else {
                roles.put(key, role);
                nameLimitsOfRole(file, text, role);
            }
        });
        nameFieldsNotApplied("agents", texts);
        return List.copyOf(roles.values());
    }

    /** A file such as readme-writer.md is a role and no README, if it describes itself as roles do. */
    private boolean isNamedRole(Path file) {
        return !LibraryFiles.stem(file).equalsIgnoreCase("readme")
                && !FrontMatter.parse(files.read(file).orElse("")).fields().isEmpty();
    }

    private void nameLimitsOfRole(Path file, FrontMatter text, AgentRole role) {
        if (role.model().isEmpty() && !text.text("model").isEmpty()) {
            warn(phrase(
                    "The model in {0} has no effect, because the project is not trusted. Name it under \"roles\" in config.json, or pass --trust.",
                    file));
        }
        if (!text.text("permissionMode").isEmpty() && !role.permissionMode().isPresent()) {
            warn(phrase(
                    "The permissionMode {0} in {1} has no effect, because a role can only make approval stricter.",
                    text.text("permissionMode"), file));
        }
        List<String> narrowed = Stream.concat(text.list("tools").stream(), text.list("disallowedTools").stream())
                .filter(tool -> tool.contains("("))
                .toList();
        if (!narrowed.isEmpty()) {
            warn(phrase(
                    "The role in {0} does not get the tools in these patterns, because a role gets a tool whole or not at all: {1}.",
                    file, HeadAndTail.cut(String.join(", ", narrowed), MAX_NAMES_BYTES)));
        }
    }

    /** One notice for all the files of a kind, since a project may have dozens with the same fields. */
    private void nameFieldsNotApplied(String kind, Map<Path, FrontMatter> texts) {
        Set<String> fields = new LinkedHashSet<>();
        Set<String> names = new LinkedHashSet<>();
        texts.forEach((file, text) -> {
            for (String field : ClaudeCode.table("fieldsNotApplied").get(kind).items(Json::text)) {
                if (!text.text(field).isEmpty()) {
                    fields.add(field);
                    names.add(
                            file.startsWith(files.workspace.root())
                                    ? files.workspace.describe(file)
                                    : environment().abbreviate(file));
                }
            }
        });
        if (!fields.isEmpty()) {
            warn(phrase(
                    "These fields have no effect in wick: {0}. They are in {1}.",
                    Phrase.list(fields), HeadAndTail.cut(String.join(", ", names), MAX_NAMES_BYTES)));
        }
    }

    /** Reads all that a session would at its start, and returns the files. */
    public List<Path> readAll() {
        instructions();
        templates();
        roles();
        return files.readSoFar();
    }

    /** The user's, then the project's, each with its name. */
    private Map<Path, String> markdownFiles(String kind) {
        Stream<Path> projects = files.projectFolders().stream()
                .flatMap(base -> Stream.of(base.resolve(".claude"), base.resolve(".wick")));
        Map<Path, String> names = new LinkedHashMap<>();
        Stream.concat(files.userFolders().stream(), projects)
                .forEach(folder -> names.putAll(files.markdownIn(folder.resolve(kind))));
        return names;
    }

    void warn(Phrase text) {
        files.warn(text);
    }

    Environment environment() {
        return files.environment;
    }
}
