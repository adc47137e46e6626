package dev.wick.agent.call;

import dev.wick.agent.hook.Hooks;
import dev.wick.mcp.McpServers;
import dev.wick.os.file.KeptOutput;
import dev.wick.os.process.Shell;
import dev.wick.protocol.Secrets;
import dev.wick.tool.Tool;
import dev.wick.tool.shell.Processes;
import dev.wick.undo.Checkpoints;
import java.util.List;

/**
 * A session's tools, and what running them takes.
 *
 * @param parallel whether neighbouring read-only calls run together
 * @param hasScreen whether a front end can pass requests on to the user's terminal
 */
public record Toolbox(
        List<Tool> tools,
        Shell shell,
        Processes processes,
        Checkpoints checkpoints,
        Hooks hooks,
        Checks checks,
        KeptOutput keptOutput,
        McpServers servers,
        Secrets secrets,
        boolean parallel,
        boolean hasScreen) {
    public void close() {
        shell.close();
        hooks.close();
        servers.close();
        checkpoints.close();
    }
}
