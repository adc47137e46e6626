package dev.wick.agent;

import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Tool;
import java.util.List;
import java.util.function.Supplier;

/**
 * What one agent may do, and what its system prompt says besides the usual. Tools and brief change as MCP servers do.
 *
 * @param readOnly whether any call that would change something is refused
 */
record AgentProfile(Supplier<List<Tool>> tools, Supplier<String> brief, boolean readOnly) {
    List<ToolSpec> specs() {
        return tools.get().stream().filter(Tool::isOffered).map(Tool::spec).toList();
    }
}
