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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One reading of the settings files. It merges them, and holds back what a project may set only when it is trusted. */
final class SettingsLoader {
    static final String DISABLED_SERVERS = "disabledMcpjsonServers";
    private static final List<String> RESTRICTING = List.of("deny", "ask");

    private final Environment environment;
    private final Path workspace;
    private final List<Phrase> warnings = new ArrayList<>();

    SettingsLoader(Environment environment, Path workspace) {
        this.environment = environment;
        this.workspace = workspace;
    }

    Settings load(boolean trustProject) throws ConfigException {
        JsonFile user =
                JsonFile.readRestrictions(environment.configFolder().resolve("config.json"), true, warnings::add);
        ShapeCheck.run(user, warnings::add);
        Json users = usersSettings(user);
        OwnCommands ownCommands = new OwnCommands(workspace);
        Json guarded = trustProject || workspace.equals(environment.home()) ? users : ownCommands.heldBack(users);
        ProjectFiles files =
                ProjectFiles.read(workspace, environment.home(), trustProject, ownCommands.scripts(), warnings::add);
        ProjectRecord record = new ProjectRecord(environment, workspace);
        boolean held = !trustProject && needsTrust(files) && !record.trusts(files);
        boolean claudeHeld =
                !trustProject && !files.claudeFingerprint().isEmpty() && !record.trustsClaudeSettings(files);
        warnOfHolding(files, held, claudeHeld);

        JsonFile project = held ? restrictionsOf(files.settings()) : files.settings();
        ShapeCheck.run(project, warnings::add);
        Json all = merge(held ? guarded : users, project.content())
                .with(
                        Settings.CA_FILE,
                        pathIn(project.content().get(Settings.CA_FILE).isPresent() ? project : user, Settings.CA_FILE));
        for (JsonFile file : files.claude()) {
            all = ClaudeSettings.with(all, file, !claudeHeld);
        }
        all = withRestrictionsAbove(all);
        Json servers = McpFiles.merge(List.of(
                Json.object(McpFiles.SECTION, (held ? guarded : users).get(McpFiles.SECTION)),
                held ? Json.ABSENT : Json.object(McpFiles.SECTION, enabledServers(files.servers(), all)),
                project.content()));
        Map<Path, String> scripts = new LinkedHashMap<>(
                ProjectFiles.scriptsIn(environment.configFolder().resolve("tools"), warnings::add));
        if (!held) {
            scripts.putAll(files.scripts());
        }
        return new Settings(
                all.with(McpFiles.SECTION, servers.fields().isEmpty() ? null : servers),
                warnings,
                scripts,
                held || claudeHeld ? Optional.of(files) : Optional.empty());
    }

    /** What only tightens, and so needs no trust. */
    static Json restrictionsIn(Json settings) {
        Json permissions = settings.get("permissions");
        Json tightening = permissions.isObject()
                ? permissions.with("allow", null, "additionalDirectories", null, "defaultMode", null)
                : permissions;
        return Json.object("permissions", tightening, DISABLED_SERVERS, settings.get(DISABLED_SERVERS));
    }

    private static JsonFile restrictionsOf(JsonFile file) {
        return new JsonFile(file.path(), file.text(), restrictionsIn(file.content()));
    }

    private Json usersSettings(JsonFile user) throws ConfigException {
        Json servers = McpFiles.merge(List.of(
                user.content(), McpFiles.wrapped(McpFiles.ofUser(environment).read())));
        Json own = SavedFile.choices(environment)
                .read()
                .overlaidBy(user.content())
                .with(Settings.CLAUDE, null, McpFiles.SECTION, servers);
        Path claude = environment.home().resolve(".claude/settings.json");
        return Files.exists(claude) ? ClaudeSettings.withUsers(own, claude, warnings::add) : own;
    }

    private static boolean needsTrust(ProjectFiles files) {
        Json project = files.settings().content();
        return !project.with("$schema", null, "permissions", null).fields().isEmpty()
                || project.get("permissions").get("allow").isPresent()
                || !files.scripts().isEmpty()
                || !files.runByUser().isEmpty()
                || !McpFiles.serversIn(files.servers().content()).fields().isEmpty();
    }

    private void warnOfHolding(ProjectFiles files, boolean held, boolean claudeHeld) {
        if (held && !files.runByUser().isEmpty()) {
            warnings.add(phrase(
                    "Your own hooks, checks or servers would run {0}, which is a file of this project. They do not run until you trust it.",
                    Phrase.list(files.runByUser())));
        }
        if (held) {
            warnings.add(
                    phrase(
                            "This project's settings in .wick and .mcp.json are ignored until you trust them. Accept them when the full screen starts, or pass --trust."));
        }
        if (claudeHeld) {
            warnings.add(
                    phrase(
                            "Only the deny and ask rules of this project's settings in .claude apply until you trust them. Accept them when the full screen starts, or pass --trust."));
        }
    }

    /** The project's win, except that permission rules, hooks and checks add up. */
    private static Json merge(Json user, Json project) {
        Json merged = user.overlaidBy(project.with(Settings.CLAUDE, null));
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

    /** A rule holds in every folder below the one whose settings have it. */
    private Json withRestrictionsAbove(Json settings) throws ConfigException {
        Json all = settings;
        for (Path folder = workspace.getParent(); folder != null; folder = folder.getParent()) {
            for (JsonFile file : restrictionsAt(folder)) {
                String base = folder.toString();
                Json permissions = all.get("permissions");
                for (String kind : RESTRICTING) {
                    permissions = ClaudeSettings.appended(
                            permissions,
                            kind,
                            file.content()
                                    .get("permissions")
                                    .get(kind)
                                    .items(rule -> Json.object("rule", rule, "folder", base)));
                }
                JsonFile rest = new JsonFile(file.path(), "", file.content().with("permissions", null));
                all = ClaudeSettings.with(all.with("permissions", permissions), rest, /* trusted= */ false);
            }
        }
        return all;
    }

    private List<JsonFile> restrictionsAt(Path folder) throws ConfigException {
        List<JsonFile> files = new ArrayList<>();
        Path own = folder.resolve(ProjectFiles.OWN_FILE);
        if (own.toFile().exists()) {
            files.add(restrictionsOf(JsonFile.readRestrictions(own, /* needed= */ false, warnings::add)));
            ShapeCheck.run(files.get(0), warnings::add);
        }
        for (String name : ProjectFiles.CLAUDE_FILES) {
            Path file = folder.resolve(name);
            if (file.toFile().exists() && !file.equals(environment.home().resolve(".claude/settings.json"))) {
                files.add(ClaudeFile.read(file, /* onlyRestrictions= */ true, warnings::add));
            }
        }
        return files;
    }

    /** Those of .mcp.json that the user has not rejected in Claude Code. */
    private static Json enabledServers(JsonFile file, Json settings) {
        Json servers = McpFiles.serversIn(file.content());
        for (Json name : settings.get(Settings.CLAUDE).get(DISABLED_SERVERS).items()) {
            servers = servers.with(name.text(), null);
        }
        return servers;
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
