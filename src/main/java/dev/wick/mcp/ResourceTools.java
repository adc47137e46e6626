package dev.wick.mcp;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.mcp.transport.Caller;
import dev.wick.mcp.transport.Client;
import dev.wick.mcp.transport.McpException;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Lets the model list and read a server's resources. */
final class ResourceTools {
    private ResourceTools() {}

    record Listing(String name, Server server) implements Tool {
        @Override
        public ToolSpec spec() {
            return new Schema().describing(name, "List this server's resources and URI templates.");
        }

        @Override
        public Prepared prepare(Arguments arguments) {
            return new Prepared(
                    "",
                    List.of(new Effect(Effect.Kind.PEEK, name)),
                    new Preview.Text(phrase("List the resources of {0}.", server.name())),
                    McpTool.body(server, Listing::list));
        }

        private static Output list(Client client, Caller caller) throws McpException {
            List<Json> items = new ArrayList<>(client.list("resources/list", "resources", caller.cancellation()));
            try {
                items.addAll(client.list("resources/templates/list", "resourceTemplates", caller.cancellation()));
            } catch (McpException e) {
                if (!e.isRefusal()) { // many servers have no templates, and refuse the method
                    throw e;
                }
            }
            return Output.done(
                    items.stream().map(Content::describeLink).collect(Collectors.joining("\n")),
                    Phrase.count(items.size(), "{0} resource", "{0} resources"));
        }
    }

    record Reading(String name, Server server) implements Tool {
        @Override
        public ToolSpec spec() {
            return new Schema().required("uri", "string", "").describing(name, "Read one of this server's resources.");
        }

        @Override
        public Prepared prepare(Arguments arguments) throws ToolException {
            String uri = arguments.text("uri");
            return new Prepared(
                    uri,
                    List.of(new Effect(Effect.Kind.PEEK, name)),
                    Preview.text(uri),
                    McpTool.body(
                            server,
                            (client, caller) -> Content.ofResources(
                                    client.request("resources/read", Json.object("uri", uri), Map.of(), caller))));
        }
    }
}
