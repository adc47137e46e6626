package dev.wick.config;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.os.Environment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings files, merged: choices made on screen, then the user's file, then the project's. Later ones win, except
 * that permission rules, hooks and checks add up.
 *
 * @param scripts the text of each script tool that may be used
 * @param untrusted the project's files, if they were held back
 */
public record Settings(
        Json values, List<Phrase> warnings, Map<Path, String> scripts, Optional<ProjectFiles> untrusted) {
    /** The key of {@code values} under which wick keeps what it took from the settings for Claude Code. */
    public static final String CLAUDE = "claude";

    /** What a project may set without being trusted: nothing that redirects a request or loosens a limit. */
    private static final Set<String> HARMLESS = Set.of("$schema", "model", "theme", "bell", "ambiguousWidth");

    private static final int DEFAULT_STALL_SECONDS = 300;
    private static final String CA_FILE = "caFile";

    public Settings(Json values, List<Phrase> warnings) {
        this(values, warnings, Map.of(), Optional.empty());
    }

    public static Settings load(Environment environment, Path workspace, boolean trustProject) throws ConfigException {
        List<Phrase> warnings = new ArrayList<>();
        JsonFile user = JsonFile.read(environment.configFolder().resolve("config.json"));
        ProjectFiles files = ProjectFiles.read(workspace, environment.home(), warnings::add);
        JsonFile project = files.settings();
        ShapeCheck.run(user, warnings::add);
        ShapeCheck.run(project, warnings::add);

        Json harmless = harmlessPartOf(project.content());
        boolean needsTrust = !harmless.equals(project.content())
                || !files.scripts().isEmpty()
                || !McpFiles.serversIn(files.servers().content()).fields().isEmpty();
        boolean held = !trustProject && needsTrust && !new ProjectRecord(environment, workspace).trusts(files);
        if (held) {
            warnings.add(
                    phrase(
                            "This project's settings in .wick and .mcp.json are ignored until you trust them. Accept them when the full screen starts, or pass --trust."));
        }
        Json accepted = held ? harmless : project.content();
        Json merged =
                SavedFile.choices(environment).read().overlaidBy(user.content()).overlaidBy(accepted);
        for (String section : List.of("permissions", "hooks")) {
            for (String list : merged.get(section).fields().keySet()) {
                List<Json> items = Stream.of(user.content(), accepted)
                        .flatMap(file -> file.get(section).get(list).items().stream())
                        .toList();
                merged = merged.overlaidBy(Json.object(section, Json.object(list, items)));
            }
        }
        List<Json> checks = Stream.of(user.content(), accepted)
                .flatMap(file -> file.get("checks").items().stream())
                .distinct()
                .toList();
        merged = merged.with("checks", checks.isEmpty() ? null : checks);
        merged = merged.with(CA_FILE, pathIn(accepted.get(CA_FILE).isPresent() ? project : user, CA_FILE, environment));
        Json servers = McpFiles.merge(List.of(
                user.content(),
                McpFiles.wrapped(McpFiles.ofUser(environment).read()),
                held ? Json.ABSENT : McpFiles.wrapped(files.servers().content()),
                accepted));
        merged = merged.with(McpFiles.SECTION, servers.fields().isEmpty() ? null : servers);
        Map<Path, String> scripts = new LinkedHashMap<>(
                ProjectFiles.scriptsIn(environment.configFolder().resolve("tools"), warnings::add));
        scripts.putAll(held ? Map.of() : files.scripts());
        boolean claudeHeld = !trustProject
                && !files.claudeFingerprint().isEmpty()
                && !new ProjectRecord(environment, workspace).trustsClaudeSettings(files);
        merged = withClaudeSettings(merged, environment, files, claudeHeld, warnings);
        return new Settings(merged, warnings, scripts, held || claudeHeld ? Optional.of(files) : Optional.empty());
    }

    private static Json withClaudeSettings(
            Json own, Environment environment, ProjectFiles files, boolean held, List<Phrase> warnings) {
        Json all = own.with(CLAUDE, null);
        Path users = environment.home().resolve(".claude/settings.json");
        if (Files.exists(users)) {
            all = ClaudeSettings.withUsers(all, users, warnings::add);
        }
        for (JsonFile file : files.claude()) {
            all = ClaudeSettings.with(all, file, !held);
        }
        if (held) {
            warnings.add(
                    phrase(
                            "Only the deny and ask rules of this project's settings in .claude apply until you trust them. Accept them when the full screen starts, or pass --trust."));
        }
        return all;
    }

    /** Ask and deny rules only tighten, so they need no trust either. */
    private static Json harmlessPartOf(Json project) {
        Json harmless = project;
        for (String key : project.fields().keySet()) {
            if (!HARMLESS.contains(key)) {
                harmless = harmless.with(
                        key, key.equals("permissions") ? project.get(key).with("allow", null) : null);
            }
        }
        return harmless.get("permissions").fields().isEmpty()
                        && !project.get("permissions").fields().isEmpty()
                ? harmless.with("permissions", null)
                : harmless;
    }

    /** These settings with a value from the command line. */
    public Settings with(String key, String value) {
        return new Settings(values.with(key, value), warnings, scripts, untrusted);
    }

    /** A relative path starts at the file that holds it, so that the user's setting never names a project's file. */
    private static @Nullable String pathIn(JsonFile file, String key, Environment environment) {
        String name = file.content().get(key).text().strip();
        if (name.isEmpty()) {
            return null;
        }
        if (name.startsWith("~/")) {
            return environment.home() + name.substring(1);
        }
        return name.startsWith("/") ? name : file.path().getParent() + "/" + name;
    }

    /** The environment for wick's own connections, which then also trust the authorities in "caFile". */
    public Environment forNetwork(Environment environment) {
        return text(CA_FILE).isEmpty() ? environment : environment.with(Environment.CA_FILE, text(CA_FILE));
    }

    /** A top-level text setting, or "". */
    public String text(String key) {
        return values.get(key).text().strip();
    }

    public boolean bell() {
        return values.get("bell").asBoolean(true);
    }

    /** Whether the terminal draws East Asian "ambiguous" characters, such as ① and →, two cells wide. */
    public boolean ambiguousIsWide() {
        return text("ambiguousWidth").equals("wide");
    }

    /** How long a model server may stay silent. */
    public Duration stallTime() {
        return Duration.ofSeconds(Math.min(values.get("stallSeconds").asLong(DEFAULT_STALL_SECONDS), 86_400));
    }

    /** The model for a role, as "ID" or "BACKEND:ID", or "". */
    public String role(String name) {
        return values.get("roles").get(name).text().strip();
    }

    /** The variables that commands and hooks start with. */
    public Environment forCommands(Environment environment) {
        return environment.with(values.get(CLAUDE).get("env"));
    }

    /** The files that {@link #load} took these settings from, or held back. */
    public List<Path> filesRead(Environment environment, Path workspace) {
        List<Path> files = new ArrayList<>(List.of(
                SavedFile.choices(environment).path(),
                environment.configFolder().resolve("config.json"),
                McpFiles.ofUser(environment).path(),
                workspace.resolve(".wick/config.json"),
                McpFiles.ofProject(workspace)));
        files.addAll(values.get(CLAUDE).get("files").items(file -> Path.of(file.text())));
        files.addAll(scripts.keySet());
        untrusted.ifPresent(held -> files.addAll(held.scripts().keySet()));
        return files.stream().filter(Files::isRegularFile).distinct().toList();
    }
}
