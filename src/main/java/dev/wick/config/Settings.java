package dev.wick.config;

import dev.wick.os.Environment;
import dev.wick.protocol.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The settings files, merged: choices made on screen, then the user's file, then the project's. Later ones win, except
 * that permission rules add up.
 *
 * @param untrusted the project's file, if part of it was held back
 */
public record Settings(Json values, List<String> warnings, Optional<JsonFile> untrusted) {
    /** What a project may set without being trusted: nothing that redirects a request or loosens a limit. */
    private static final Set<String> HARMLESS = Set.of("$schema", "model", "theme", "bell", "ambiguousWidth");

    private static final int DEFAULT_STALL_SECONDS = 300;

    public Settings(Json values, List<String> warnings) {
        this(values, warnings, Optional.empty());
    }

    public static Settings load(Environment environment, Path workspace, boolean trustProject) throws ConfigException {
        List<String> warnings = new ArrayList<>();
        JsonFile user = JsonFile.read(environment.configFolder().resolve("config.json"));
        JsonFile project = JsonFile.read(workspace.resolve(".wick/config.json"));
        ShapeCheck.run(user, warnings::add);
        ShapeCheck.run(project, warnings::add);

        Json harmless = harmlessPartOf(project.content());
        boolean held = !trustProject
                && !harmless.equals(project.content())
                && !new ProjectRecord(environment, workspace).trusts(project);
        if (held) {
            warnings.add("Parts of " + project.path()
                    + " are ignored until you trust it. Accept it when the full screen starts, or pass --trust.");
        }
        Json accepted = held ? harmless : project.content();
        Json merged =
                SavedFile.choices(environment).read().overlaidBy(user.content()).overlaidBy(accepted);
        for (String list : List.of("allow", "ask", "deny")) {
            List<Json> rules = Stream.of(user.content(), accepted)
                    .flatMap(file -> file.get("permissions").get(list).items().stream())
                    .toList();
            merged = rules.isEmpty() ? merged : merged.overlaidBy(Json.object("permissions", Json.object(list, rules)));
        }
        return new Settings(merged, warnings, held ? Optional.of(project) : Optional.empty());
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
}
