package dev.wick.agent.call;

import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Tool;
import java.util.List;
import java.util.function.Supplier;

/** What one agent may do, and what its system prompt says besides the usual. Tools and brief change as MCP servers do. */
public record AgentProfile(Supplier<List<Tool>> tools, Supplier<String> brief, RoleLimits limits, boolean isSandboxed) {
    public List<ToolSpec> specs() {
        return tools.get().stream().filter(Tool::isOffered).map(Tool::spec).toList();
    }
}
