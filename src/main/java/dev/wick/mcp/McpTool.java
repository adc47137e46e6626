package dev.wick.mcp;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.mcp.transport.Caller;
import dev.wick.mcp.transport.Client;
import dev.wick.mcp.transport.McpException;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.util.List;
import java.util.Optional;

/** A server's tool. It counts as changing things whatever its annotations say, since those are the server's own claims. */
public final class McpTool implements Tool {
    private static final int MAX_DESCRIPTION_BYTES = 4000;

    /** Indenting can make deeply nested arguments a hundred times as long. */
    private static final int MAX_INDENTED_CHARS = 50_000;

    interface Request {
        Output send(Client client, Caller caller) throws McpException;
    }

    private final String name;
    private final Server server;
    private final Json listed;

    McpTool(String name, Server server, Json listed) {
        this.name = name;
        this.server = server;
        this.listed = listed;
    }

    @Override
    public ToolSpec spec() {

        return new ToolSpec(
                name,
                HeadAndTail.cut(
                        listed.get("description")
                                .or(listed.get("title"))
                                .text(listed.get("name").text()),
                        MAX_DESCRIPTION_BYTES),
                Schemas.repaired(Schemas.asObject(listed.get("inputSchema"))));
    }

    @Override
    public Prepared prepare(Arguments arguments) {
        Json values = arguments.all();
        String compact = values.fields().isEmpty() ? "" : values.toString();
        String shown = compact.length() > MAX_INDENTED_CHARS ? compact : values.pretty();
        return new Prepared(
                        compact,
                        List.of(new Effect(Effect.Kind.ALTER, name)),
                        compact.isEmpty() ? new Preview.Text(phrase("(no arguments)")) : Preview.text(shown),
                        body(server, (client, caller) -> Content.ofToolResult(client.call(listed, values, caller))))
                .recordedAs(Prepared.Recording.WORKSPACE);
    }

    static Prepared.Body body(Server server, Request request) {
        return context -> {
            Caller caller = new Caller(
                    context.cancellation(),
                    server.callPatience(),
                    context.progress(),
                    Optional.of(new Elicitation(server.name(), context.person())::fill));
            try {
                return request.send(server.client(), caller);
            } catch (McpException e) {
                if (e.kind() == McpException.Kind.CANCELLED) {
                    return new Output(
                            Event.ToolFinished.Status.INTERRUPTED,
                            "The user interrupted this call, so its outcome is unknown.",
                            List.of(),
                            phrase("interrupted"));
                }
                throw new ToolException(
                        McpException.ofServer(server.name(), e.explanation()).english());
            }
        };
    }
}
