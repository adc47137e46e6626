package dev.wick.config;

import dev.wick.os.Environment;
import dev.wick.protocol.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The settings files, merged: choices made on screen, then the user's file, then the project's. Later ones win. */
public record Settings(Json values, List<String> warnings) {
    /** What a project may set without being trusted: nothing that redirects a request or loosens a limit. */
    private static final Set<String> HARMLESS = Set.of("$schema", "model", "theme", "bell", "ambiguousWidth");

    private static final int DEFAULT_STALL_SECONDS = 300;

    public static Settings load(Environment environment, Path workspace, boolean trustProject) throws ConfigException {
        List<String> warnings = new ArrayList<>();
        JsonFile user = JsonFile.read(environment.configFolder().resolve("config.json"));
        JsonFile project = JsonFile.read(workspace.resolve(".wick/config.json"));
        ShapeCheck.run(user, warnings::add);
        ShapeCheck.run(project, warnings::add);

        Json accepted = project.content();
        List<String> held = accepted.fields().keySet().stream()
                .filter(key -> !trustProject && !HARMLESS.contains(key))
                .toList();
        for (String key : held) {
            accepted = accepted.with(key, null);
        }
        if (!held.isEmpty()) {
            warnings.add("Ignoring " + String.join(", ", held) + " in " + project.path()
                    + ". Read the file, then pass --trust to accept it.");
        }
        return new Settings(
                SavedFile.choices(environment).read().overlaidBy(user.content()).overlaidBy(accepted), warnings);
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
