package dev.wick.mcp.transport;

import dev.wick.base.Phrase;
import dev.wick.os.Environment;
import dev.wick.protocol.Secrets;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * What MCP servers run in.
 *
 * @param forEntries fills in the ${VAR} of an entry
 * @param forPrograms what a local server inherits: the same, without the models' keys
 * @param secrets gains the tokens of sign-ins
 */
public record ServerContext(
        Path workspace, Environment forEntries, Environment forPrograms, Secrets secrets, Consumer<Phrase> warnings) {
    public ServerContext silent() {
        return new ServerContext(workspace, forEntries, forPrograms, secrets, warning -> {});
    }
}
