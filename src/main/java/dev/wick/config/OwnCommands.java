package dev.wick.config;

import static java.util.stream.Collectors.joining;

import dev.wick.base.Json;
import dev.wick.os.process.Shell;
import dev.wick.policy.shell.ScriptsRun;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The user's own hooks, checks and MCP servers run in the workspace. One that names a script by a relative path would run a
 * stranger's program in a clone, so it needs trust as the project's own would.
 */
final class OwnCommands {
    private final Path workspace;
    private final Set<String> scripts = new TreeSet<>();

    OwnCommands(Path workspace) {
        this.workspace = workspace;
    }

    /** The project's files that the commands seen so far would run. */
    List<String> scripts() {
        return List.copyOf(scripts);
    }

    /** The user's settings, with each such command held back. A hook that guards something then blocks it. */
    Json heldBack(Json settings) {
        Json held = withHooksHeld(settings);
        if (settings.get(Settings.CLAUDE).isPresent()) {
            held = held.with(Settings.CLAUDE, withHooksHeld(settings.get(Settings.CLAUDE)));
        }
        List<Json> checks = settings.get("checks").items().stream()
                .filter(check -> !runsScript(check.get("command").text()))
                .toList();
        Json servers = settings.get(McpFiles.SECTION);
        for (Map.Entry<String, Json> server : servers.fields().entrySet()) {
            if (runsScript(lineOf(server.getValue()))) {
                servers = servers.with(server.getKey(), null);
            }
        }
        if (runsScript(settings.get("worktree").get("setup").text())) {
            held = held.with("worktree", null);
        }
        return held.with("checks", checks.isEmpty() ? null : checks, McpFiles.SECTION, servers);
    }

    private Json withHooksHeld(Json settings) {
        Json hooks = settings.get("hooks");
        for (Map.Entry<String, Json> event : hooks.fields().entrySet()) {
            hooks = hooks.with(
                    event.getKey(),
                    event.getValue()
                            .items(group ->
                                    group.with("hooks", group.get("hooks").items(hook -> held(event.getKey(), hook)))));
        }
        return settings.with("hooks", hooks);
    }

    private Json held(String event, Json hook) {
        if (!runsScript(hook.get("command").text())) {
            return hook;
        }
        boolean guards = event.equals("PreToolUse") || event.equals("UserPromptSubmit");
        return hook.with("unusable", "trust", "onFailure", guards ? Json.of("block") : hook.get("onFailure"));
    }

    private static String lineOf(Json server) {
        Json command = server.get("command");
        String folder = server.get("cwd").text();
        if (folder.matches("(?s)[/~].*")) {
            return "";
        }
        return (folder.isEmpty() ? "" : "cd " + Shell.quote(folder) + "; ")
                + Stream.concat(
                                command.isArray() ? command.items().stream() : Stream.of(command),
                                server.get("args").items().stream())
                        .map(word -> Shell.quote(word.text()))
                        .collect(joining(" "));
    }

    private boolean runsScript(String line) {
        List<String> found = line.isBlank()
                ? List.of()
                : ScriptsRun.by(line).stream()
                        .filter(name -> new File(workspace.toFile(), name).isFile())
                        .toList();
        scripts.addAll(found);
        return !found.isEmpty();
    }
}
