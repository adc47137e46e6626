package dev.wick.config;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.os.Environment;
import dev.wick.os.file.Encoding;
import dev.wick.policy.rule.Rules;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
    static final String CLAUDE = "claude";

    static final String CA_FILE = "caFile";

    private static final int DEFAULT_STALL_SECONDS = 300;

    public Settings(Json values, List<Phrase> warnings) {
        this(values, warnings, Map.of(), Optional.empty());
    }

    public static Settings load(Environment environment, Path workspace, boolean trustProject) throws ConfigException {
        return new SettingsLoader(environment, workspace).load(trustProject);
    }

    /** These settings with a value from the command line. */
    public Settings with(String key, Object value) {
        return new Settings(values.with(key, value), warnings, scripts, untrusted);
    }

    /** The environment for wick's own connections, which then also trust the authorities in "caFile". */
    public Environment forNetwork(Environment environment) {
        return text(CA_FILE).isEmpty() ? environment : environment.with(Environment.CA_FILE, text(CA_FILE));
    }

    /** A top-level text setting, or "". */
    String text(String key) {
        return values.get(key).text().strip();
    }

    /** A check that runs after edits. {@code seconds} is 0 if it is not set. */
    public record Check(String files, String command, long seconds) {}

    /** "" if it is not set, as are the model and the theme. */
    public String backend() {
        return text("backend");
    }

    public String model() {
        return text("model");
    }

    public String theme() {
        return text("theme");
    }

    public boolean hasBackend(String name) {
        return values.get("backends").get(name).isPresent();
    }

    public Settings withBackend(String name, String apiBase) {
        return new Settings(
                values.overlaidBy(Json.object("backends", Json.object(name, Json.object("apiBase", apiBase)))),
                List.of());
    }

    public Rules rules() {
        return Rules.from(values.get("permissions"));
    }

    public List<Check> checks() {
        return values.get("checks")
                .items(check -> new Check(
                        check.get("files").text(),
                        check.get("command").text(),
                        check.get("timeout").asLong(0)));
    }

    /** The keys of each action, as the user wrote them. */
    public Map<String, String> keys() {
        Map<String, String> keys = new LinkedHashMap<>();
        values.get("keys").fields().forEach((action, written) -> keys.put(action, written.text()));
        return keys;
    }

    /** Claude Code's additionalDirectories. */
    public List<String> addedFolders() {
        return values.get(CLAUDE).get("folders").items(Json::text);
    }

    /** By event. Hooks and MCP servers stay JSON, because other programs define their fields. */
    public Json hooks() {
        return values.get("hooks");
    }

    public Json claudeHooks() {
        return values.get(CLAUDE).get("hooks");
    }

    /** By name. */
    public Json mcpServers() {
        return values.get(McpFiles.SECTION);
    }

    /** Each of {@code servers} replaces the one of its name. */
    public Settings withMcpServers(Json servers) {
        Map<String, Json> all = new LinkedHashMap<>(mcpServers().fields());
        all.putAll(servers.fields());
        return new Settings(values.with(McpFiles.SECTION, Json.ofFields(all)), warnings, scripts, untrusted);
    }

    /** The section of a chat app, which that app's transport reads into a record. */
    public Json chat(String app) {
        return values.get(app);
    }

    /** For text that is not UTF-8 and has no byte-order mark. */
    public Encoding encoding() {
        return text("encoding").isEmpty()
                ? Encoding.UNNAMED
                : Encoding.called(text("encoding"), false).orElse(Encoding.UNNAMED);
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

    /** How long a command may run before it moves to the background. */
    public Duration commandTime() {
        return Duration.ofSeconds(Math.min(values.get("commandSeconds").asLong(120), 86_400));
    }

    /** The command that prepares a task's new tree, or "". */
    public String worktreeSetUp() {
        return values.get("worktree").get("setup").text().strip();
    }

    /** The models that may take over, in order, as /model names them. */
    public List<String> fallback() {
        return values.get("fallback").items(name -> name.text().strip());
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
