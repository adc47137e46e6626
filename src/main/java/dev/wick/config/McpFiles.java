package dev.wick.config;

import dev.wick.base.Json;
import dev.wick.os.Environment;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The files that hold only MCP servers: the user's {@code mcp.json}, and a project's {@code .mcp.json}. */
public final class McpFiles {
    public static final String SECTION = "mcpServers";

    private static final List<String> SPELLINGS = List.of(SECTION, "servers", "mcp_servers");

    private McpFiles() {}

    public static SavedFile ofUser(Environment environment) {
        return new SavedFile(environment.configFolder().resolve("mcp.json"));
    }

    public static Path ofProject(Path workspace) {
        return workspace.resolve(".mcp.json");
    }

    /** The key under which {@code content} lists its servers. */
    public static String sectionOf(Json content) {
        return SPELLINGS.stream()
                .filter(key -> content.get(key).isObject())
                .findFirst()
                .orElse(SECTION);
    }

    /** A later entry replaces an earlier one whole, or one server's headers could go to another's address. */
    static Json merge(List<Json> files) {
        Json servers = Json.object();
        for (Json file : files) {
            for (Map.Entry<String, Json> entry :
                    file.get(sectionOf(file)).fields().entrySet()) {
                servers = servers.with(entry.getKey(), entry.getValue());
            }
        }
        return servers;
    }
}
