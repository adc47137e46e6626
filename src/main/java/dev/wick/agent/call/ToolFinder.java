package dev.wick.agent.call;

import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.mcp.McpServers;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Tokens;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import dev.wick.tool.shell.ScriptTool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Stands in for MCP tools when there are too many to describe in every request. The model finds them with one tool and calls them with
 * another. That call is corrected to the real one before any rule, hook or dialog sees it.
 */
public record ToolFinder(List<ToolSpec> hidden) implements Tool {
    private static final String NAME = "find_tools";
    private static final long MAX_LISTED_TOKENS = 16_384 / Tokens.BYTES_PER_TOKEN;
    private static final int MAX_FOUND = 6;
    private static final int MAX_NAMES_BYTES = 6000;

    /** A conversation whose {@code prefix} has the two tools keeps them, so that its list never changes again. */
    public static List<Tool> over(List<Tool> tools, List<ToolSpec> prefix) {
        List<ToolSpec> remote =
                tools.stream().filter(McpServers::owns).map(Tool::spec).toList();
        boolean isDue = prefix.stream().anyMatch(spec -> spec.name().equals(NAME))
                || remote.stream().mapToLong(Tokens::in).sum() > MAX_LISTED_TOKENS;
        if (!isDue
                || tools.stream()
                        .anyMatch(tool -> tool instanceof ScriptTool
                                && tool.spec().name().equals(NAME))) { // a script may have the name
            return tools;
        }
        List<Tool> all = new ArrayList<>(tools);
        all.replaceAll(tool -> McpServers.owns(tool) ? new Unlisted(tool) : tool);
        all.addAll(List.of(new ToolFinder(remote), new Caller()));
        return all;
    }

    @Override
    public ToolSpec spec() {
        String servers = hidden.stream()
                .map(tool -> tool.name().split("__", -1)[1])
                .distinct()
                .collect(Collectors.joining(", "));
        return new Schema()
                .required("query", "string", "Words for what the tool does, or its name")
                .describing(
                        NAME,
                        "Find more tools, with their parameters, among those of the MCP servers: " + servers
                                + ". Use them with call_tool.");
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException {
        String query = arguments.text("query", "");
        List<String> words = Stream.of(query.toLowerCase(Locale.ROOT).split("[^\\p{L}\\p{N}]+"))
                .filter(word -> !word.isEmpty())
                .distinct()
                .limit(20)
                .toList();
        return new Prepared(query, List.of(), Preview.text(query), context -> {
            Map<ToolSpec, Double> scores = scoresFor(words);
            List<ToolSpec> found = scores.keySet().stream()
                    .sorted(Comparator.comparingDouble(tool -> -scores.getOrDefault(tool, 0.0)))
                    .limit(MAX_FOUND)
                    .toList();
            if (found.isEmpty()) {
                String names = hidden.stream().map(ToolSpec::name).collect(Collectors.joining(", "));
                return Output.done(
                        "No tool has these words. The tools are: " + HeadAndTail.cut(names, MAX_NAMES_BYTES),
                        Output.lines(1));
            }
            String more = scores.size() > found.size()
                    ? "\n\n[" + (scores.size() - found.size()) + " more match less well.]"
                    : "";
            String text = found.stream()
                            .map(tool -> tool.name() + ": " + tool.description() + "\n" + tool.parameters())
                            .collect(Collectors.joining("\n\n"))
                    + more;
            return Output.done(text, Output.lines(text.lines().count()));
        });
    }

    /** A word counts for more the fewer tools have it, and most in a name. */
    private Map<ToolSpec, Double> scoresFor(List<String> words) {
        Map<ToolSpec, Double> scores = new LinkedHashMap<>();
        for (String word : words) {
            List<ToolSpec> having = hidden.stream()
                    .filter(tool -> (tool.name() + " " + tool.description())
                            .toLowerCase(Locale.ROOT)
                            .contains(word))
                    .toList();
            having.forEach(tool -> scores.merge(
                    tool,
                    (tool.name().toLowerCase(Locale.ROOT).contains(word) ? 3.0 : 1.0) / having.size(),
                    Double::sum));
        }
        return scores;
    }

    private record Unlisted(Tool tool) implements Tool {
        @Override
        public ToolSpec spec() {
            return tool.spec();
        }

        @Override
        public boolean isOffered() {
            return false;
        }

        @Override
        public Prepared prepare(Arguments arguments) throws ToolException, IOException {
            return tool.prepare(arguments);
        }
    }

    private static final class Caller implements Tool {
        @Override
        public ToolSpec spec() {
            return new Schema()
                    .required("name", "string", "")
                    .optional("arguments", "object", "")
                    .describing("call_tool", "Call a tool that find_tools has found.");
        }

        @Override
        public Optional<Correction> correct(Arguments arguments) throws ToolException {
            // Some models put the tool's arguments beside its name.
            Map<String, Json> beside = new LinkedHashMap<>(arguments.all().fields());
            beside.remove("name");
            return Optional.of(new Correction(
                    arguments.text("name"), arguments.all().get("arguments").or(Json.ofFields(beside)), ""));
        }

        @Override
        public Prepared prepare(Arguments arguments) throws ToolException {
            throw new ToolException("call_tool cannot call itself. Give the name of a tool that find_tools has found.");
        }
    }
}
