package dev.wick.config;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.os.Environment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One reading of the settings files. It merges them, and holds back what a project may set only when it is trusted. */
final class SettingsLoader {
    /** What a project may set without being trusted: nothing that redirects a request or loosens a limit. */
    private static final Set<String> HARMLESS = Set.of("$schema", "model", "theme", "bell", "ambiguousWidth");

    private final Environment environment;
    private final Path workspace;
    private final List<Phrase> warnings = new ArrayList<>();

    SettingsLoader(Environment environment, Path workspace) {
        this.environment = environment;
        this.workspace = workspace;
    }

    Settings load(boolean trustProject) throws ConfigException {
        JsonFile user = JsonFile.read(environment.configFolder().resolve("config.json"));
        ProjectFiles files = ProjectFiles.read(workspace, environment.home(), warnings::add);
        JsonFile project = files.settings();
        ShapeCheck.run(user, warnings::add);
        ShapeCheck.run(project, warnings::add);

        boolean held = !trustProject && needsTrust(files) && !new ProjectRecord(environment, workspace).trusts(files);
        if (held) {
            warnings.add(
                    phrase(
                            "This project's settings in .wick and .mcp.json are ignored until you trust them. Accept them when the full screen starts, or pass --trust."));
        }
        Json accepted = held ? harmlessPartOf(project.content()) : project.content();
        Json merged = merge(user.content(), accepted);
        merged = merged.with(
                Settings.CA_FILE,
                pathIn(accepted.get(Settings.CA_FILE).isPresent() ? project : user, Settings.CA_FILE));

        Json servers = McpFiles.merge(List.of(
                user.content(),
                McpFiles.wrapped(McpFiles.ofUser(environment).read()),
                held ? Json.ABSENT : McpFiles.wrapped(files.servers().content()),
                accepted));
        merged = merged.with(McpFiles.SECTION, servers.fields().isEmpty() ? null : servers);

        Map<Path, String> scripts = new LinkedHashMap<>(
                ProjectFiles.scriptsIn(environment.configFolder().resolve("tools"), warnings::add));
        if (!held) {
            scripts.putAll(files.scripts());
        }

        boolean claudeHeld = !trustProject
                && !files.claudeFingerprint().isEmpty()
                && !new ProjectRecord(environment, workspace).trustsClaudeSettings(files);
        merged = withClaudeSettings(merged, files, claudeHeld);
        return new Settings(merged, warnings, scripts, held || claudeHeld ? Optional.of(files) : Optional.empty());
    }

    private static boolean needsTrust(ProjectFiles files) {
        Json project = files.settings().content();
        return !harmlessPartOf(project).equals(project)
                || !files.scripts().isEmpty()
                || !McpFiles.serversIn(files.servers().content()).fields().isEmpty();
    }

    /** Later files win, except that permission rules, hooks and checks add up. */
    private Json merge(Json user, Json project) throws ConfigException {
        Json merged = SavedFile.choices(environment).read().overlaidBy(user).overlaidBy(project);
        for (String section : List.of("permissions", "hooks")) {
            for (String list : merged.get(section).fields().keySet()) {
                List<Json> items = Stream.of(user, project)
                        .flatMap(file -> file.get(section).get(list).items().stream())
                        .toList();
                merged = merged.overlaidBy(Json.object(section, Json.object(list, items)));
            }
        }
        List<Json> checks = Stream.of(user, project)
                .flatMap(file -> file.get("checks").items().stream())
                .distinct()
                .toList();
        return merged.with("checks", checks.isEmpty() ? null : checks);
    }

    private Json withClaudeSettings(Json own, ProjectFiles files, boolean held) {
        Json all = own.with(Settings.CLAUDE, null);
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

    /** A relative path starts at the file that holds it, so that the user's setting never names a project's file. */
    private @Nullable String pathIn(JsonFile file, String key) {
        String name = file.content().get(key).text().strip();
        if (name.isEmpty()) {
            return null;
        }
        if (name.startsWith("~/")) {
            return environment.home() + name.substring(1);
        }
        return name.startsWith("/") ? name : file.path().getParent() + "/" + name;
    }
}
