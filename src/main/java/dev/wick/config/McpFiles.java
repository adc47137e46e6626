package dev.wick.config;

import dev.wick.base.Json;
import dev.wick.os.Environment;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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

    /** The servers that one of these files lists, under a key or with no wrapper at all. */
    public static Json serversIn(Json content) {
        Optional<String> section = sectionOf(content);
        if (section.isPresent()) {
            return content.get(section.get());
        }
        Json servers = Json.object();
        for (Map.Entry<String, Json> field : content.fields().entrySet()) {
            if (field.getValue().isObject()) {
                servers = servers.with(field.getKey(), field.getValue());
            }
        }
        return servers;
    }

    /** Adds an entry, or removes one with an absent {@code entry}. The file keeps its form. */
    public static Json with(Json content, String name, Json entry) {
        if (sectionOf(content).isEmpty() && !serversIn(content).fields().isEmpty()) {
            return content.with(name, entry);
        }
        String section = sectionOf(content).orElse(SECTION);
        return content.with(section, content.get(section).with(name, entry));
    }

    /** The same content with a wrapper, as {@link #merge} takes it. */
    static Json wrapped(Json content) {
        return Json.object(SECTION, serversIn(content));
    }

    private static Optional<String> sectionOf(Json content) {
        return SPELLINGS.stream().filter(key -> content.get(key).isObject()).findFirst();
    }

    /** A later entry replaces an earlier one whole, or one server's headers could go to another's address. */
    static Json merge(List<Json> files) {
        Json servers = Json.object();
        for (Json file : files) {
            for (Map.Entry<String, Json> entry :
                    file.get(sectionOf(file).orElse(SECTION)).fields().entrySet()) {
                servers = servers.with(entry.getKey(), entry.getValue());
            }
        }
        return servers;
    }
}
