package dev.wick.agent.model;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.mcp.McpServers;
import dev.wick.mcp.Schemas;
import dev.wick.protocol.ToolSpec;
import dev.wick.provider.ProviderException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The MCP tools whose schemas one model's server has refused. Each is offered in a plainer form, or else left out. */
final class RefusedTools {
    /** Asks the server whether it takes these tools. */
    interface Trial {
        boolean accepts(List<ToolSpec> tools) throws ProviderException;
    }

    private final Set<String> simplified = new HashSet<>();
    private final Set<String> leftOut = new HashSet<>();

    List<ToolSpec> applyTo(List<ToolSpec> tools) {
        return tools.stream()
                .filter(tool -> !leftOut.contains(tool.name()))
                .map(tool -> simplified.contains(tool.name()) ? plain(tool) : tool)
                .toList();
    }

    /** Returns what to tell the user, or empty if no MCP tool is to blame. */
    Optional<Phrase> learn(ProviderException refusal, List<ToolSpec> sent, Trial trial) throws ProviderException {
        List<ToolSpec> named = refusal.culprits().tools();
        List<ToolSpec> suspects = fromServers(named.isEmpty() ? sent : named);
        Phrase cause = refusal.explanation().firstLine();
        if (!notPlain(suspects).isEmpty()) {
            // A server that refuses a second schema is strict, and would refuse many more, one request at a time.
            List<ToolSpec> changed = notPlain(simplified.isEmpty() ? suspects : fromServers(sent));
            changed.forEach(tool -> simplified.add(tool.name()));
            return Optional.of(phrase(
                    "The server refused a tool's schema, so a simpler one is sent for {0}.\n{1}",
                    namesOf(changed), cause));
        }
        List<ToolSpec> culprits = named.isEmpty() ? search(suspects, trial) : suspects;
        if (culprits.isEmpty()) {
            return Optional.empty();
        }
        culprits.forEach(tool -> leftOut.add(tool.name()));
        return Optional.of(phrase(
                "The server refused the schema of {0}, so the model goes on without it.\n{1}",
                namesOf(culprits), cause));
    }

    /** Halves the suspects until one is left. Empty if the server takes that one after all. */
    private static List<ToolSpec> search(List<ToolSpec> suspects, Trial trial) throws ProviderException {
        List<ToolSpec> rest = suspects;
        boolean isProven = suspects.size() <= 1;
        while (rest.size() > 1) {
            List<ToolSpec> half = rest.subList(0, rest.size() / 2);
            isProven = !trial.accepts(half);
            rest = isProven ? half : rest.subList(half.size(), rest.size());
        }
        return isProven || !trial.accepts(rest) ? rest : List.of();
    }

    private static List<ToolSpec> fromServers(List<ToolSpec> tools) {
        return tools.stream()
                .filter(tool -> tool.name().startsWith(McpServers.TOOL_PREFIX))
                .toList();
    }

    private List<ToolSpec> notPlain(List<ToolSpec> tools) {
        return tools.stream()
                .filter(tool ->
                        !simplified.contains(tool.name()) && !plain(tool).equals(tool))
                .toList();
    }

    private static ToolSpec plain(ToolSpec tool) {
        return new ToolSpec(tool.name(), tool.description(), Schemas.plain(tool.parameters()));
    }

    private static Phrase namesOf(List<ToolSpec> tools) {
        return tools.size() > 3
                ? phrase("{0} MCP tools", tools.size())
                : Phrase.list(tools.stream().map(ToolSpec::name).toList());
    }
}
