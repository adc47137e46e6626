package dev.wick.mcp;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.mcp.transport.McpException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** A server's tools as it lists them, without those that the user has switched off. {@link McpTool} repairs their schemas. */
record ToolList(List<Json> tools, List<Phrase> notices) {
    private static final List<String> OFF_KEYS = List.of("disabledTools", "disabled_tools", "excludeTools");
    private static final List<String> ONLY_KEYS = List.of("enabledTools", "enabled_tools", "includeTools");
    private static final int MAX_NAMED = 5;

    /** @param entry the server's entry in the settings */
    static ToolList of(String server, Json entry, List<Json> listed) throws McpException {
        Set<String> off = namesUnder(OFF_KEYS, entry);
        Set<String> only = namesUnder(ONLY_KEYS, entry);
        boolean isRestricted = ONLY_KEYS.stream().anyMatch(key -> entry.get(key).isPresent());
        Set<String> unknown = new TreeSet<>(off);
        unknown.addAll(only);
        List<Json> tools = new ArrayList<>();
        List<String> repaired = new ArrayList<>();
        Names modelNames = new Names();
        for (Json tool : listed) {
            String name = tool.get("name").text();
            List<String> names = List.of(name, modelNames.of(server, name));
            names.forEach(unknown::remove);
            if (Collections.disjoint(off, names) && !(isRestricted && Collections.disjoint(only, names))) {
                Json schema = Schemas.asObject(tool.get("inputSchema"));
                if (!Schemas.repaired(schema).equals(schema)) {
                    repaired.add(name);
                }
                tools.add(tool);
            }
        }
        List<Phrase> notices = new ArrayList<>();
        if (!repaired.isEmpty()) {
            notices.add(phrase(
                    "The MCP server {0} has tools whose schemas some model services refuse. wick has repaired these: {1}.",
                    server, some(repaired)));
        }
        if (!unknown.isEmpty()) {
            notices.add(phrase(
                    "The entry of the MCP server {0} switches tools on or off that the server does not have: {1}. Check their spelling.",
                    server, some(unknown)));
        }
        return new ToolList(tools, notices);
    }

    private static Set<String> namesUnder(List<String> keys, Json entry) throws McpException {
        Set<String> names = new HashSet<>();
        for (String key : keys) {
            Json list = entry.get(key);
            if (list.isPresent() && !(list.isArray() && list.items().stream().allMatch(Json::isText))) {
                throw new McpException(
                        phrase("Its \"{0}\" is not a list of names. Write it like [\"delete_file\"].", key));
            }
            names.addAll(list.items(Json::text));
        }
        return names;
    }

    private static Phrase some(Collection<String> names) {
        Phrase first = Phrase.list(names.stream().limit(MAX_NAMED).toList());
        return names.size() > MAX_NAMED ? phrase("{0} and {1} more", first, names.size() - MAX_NAMED) : first;
    }
}
