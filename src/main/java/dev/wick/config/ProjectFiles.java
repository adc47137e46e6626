package dev.wick.config;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Hashes;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.os.file.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What a project supplies that needs trust: its settings, MCP servers and script tools, as they were when read.
 *
 * @param claude what wick can apply of its settings for Claude Code
 * @param runByUser the files of the project that the user's own commands would run
 */
public record ProjectFiles(
        JsonFile settings, JsonFile servers, Map<Path, String> scripts, List<JsonFile> claude, List<String> runByUser) {
    static final List<String> CLAUDE_FILES = List.of(".claude/settings.json", ".claude/settings.local.json");
    static final String OWN_FILE = ".wick/config.json";
    private static final int MAX_SCRIPTS = 100;
    private static final int MAX_SCRIPT_BYTES = 100_000;

    static ProjectFiles read(
            Path workspace, Path home, boolean trusted, List<String> runByUser, Consumer<Phrase> warnings)
            throws ConfigException {
        List<JsonFile> claude = new ArrayList<>();
        for (String name : CLAUDE_FILES) {
            Path file = workspace.resolve(name);
            if (Files.exists(file) && !workspace.equals(home)) { // there, they are the user's own
                claude.add(ClaudeFile.read(file, /* onlyRestrictions= */ false, warnings));
            }
        }
        return new ProjectFiles(
                JsonFile.readRestrictions(workspace.resolve(OWN_FILE), trusted, warnings),
                serversIn(McpFiles.ofProject(workspace), warnings),
                scriptsIn(workspace.resolve(".wick/tools"), warnings),
                claude,
                runByUser);
    }

    /** Other programs write this file too, so a broken one costs only its servers. */
    private static JsonFile serversIn(Path file, Consumer<Phrase> warnings) {
        try {
            return JsonFile.read(file);
        } catch (ConfigException e) {
            warnings.accept(e.explanation());
            return new JsonFile(file, "", Json.object());
        }
    }

    /** The text of each .sh file in a folder, in order of name. */
    static Map<Path, String> scriptsIn(Path folder, Consumer<Phrase> warnings) {
        Map<Path, String> scripts = new TreeMap<>();
        String[] names =
                Objects.requireNonNullElse(folder.toFile().list((parent, file) -> file.endsWith(".sh")), new String[0]);
        if (names.length > MAX_SCRIPTS) {
            warnings.accept(phrase("wick skips {0}, which has over {1} scripts. Move some away.", folder, MAX_SCRIPTS));
            return scripts;
        }
        for (String name : names) {
            Path script = folder.resolve(name);
            try {
                if (script.toFile().length() > MAX_SCRIPT_BYTES) {
                    warnings.accept(phrase(
                            "wick skips {0}, which is over {1} KB. Make it a short script that starts the long one.",
                            script, MAX_SCRIPT_BYTES / 1000));
                } else {
                    scripts.put(script, TextFile.read(script).text());
                }
            } catch (IOException e) {
                warnings.accept(phrase(
                        "wick skips a file that it cannot read: {0}. Save it as readable text.", IoErrors.describe(e)));
            }
        }
        return scripts;
    }

    /** All of it, for the user to read before trusting it. */
    public Phrase describe() {
        Stream<String> configured = Stream.concat(Stream.of(settings, servers), claude.stream())
                .filter(file -> !file.content().fields().isEmpty())
                .map(file -> file.path() + "\n" + file.content().pretty());
        String files = Stream.concat(
                        configured,
                        scripts.entrySet().stream().map(script -> script.getKey() + "\n" + script.getValue()))
                .collect(joining("\n\n"));
        Phrase own = runByUser.isEmpty()
                ? Phrase.NONE
                : phrase(
                        "Your own hooks, checks or servers would run these files of the project: {0}",
                        Phrase.list(runByUser));
        return Phrase.join("\n\n", List.of(own, Phrase.plain(files)));
    }

    String fingerprint() {
        return Hashes.sha256(Json.of(List.of(
                        settings.content(),
                        servers.content(),
                        scripts.keySet().stream().map(Path::toString).toList(),
                        scripts.values()))
                .toString()
                .getBytes(UTF_8));
    }

    /** It is "" if those files need no trust. Claude Code rewrites them often, which must not end the trust in the rest. */
    String claudeFingerprint() {
        List<Json> parts = new ArrayList<>();
        for (JsonFile file : claude) {
            Json part = ClaudeSettings.needingTrust(file.content());
            if (!part.fields().isEmpty()) {
                parts.add(part);
            }
        }
        return parts.isEmpty() ? "" : Hashes.sha256(Json.of(parts).toString().getBytes(UTF_8));
    }
}
