package dev.wick.mcp;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.mcp.oauth.TokenFile;
import dev.wick.mcp.transport.McpException;
import dev.wick.mcp.transport.ServerContext;
import dev.wick.mcp.transport.ServerEntry;
import dev.wick.protocol.Event;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.Report;
import dev.wick.tool.Tool;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A session's MCP servers, and the tools, prompts and instructions that they add up to at any moment. */
public final class McpServers implements AutoCloseable {
    public static final String TOOL_PREFIX = "mcp__";

    private static final Duration START_WAIT = Duration.ofSeconds(10);
    private static final Duration POLL = Duration.ofMillis(20);
    private static final int MAX_INSTRUCTION_BYTES = 4000;

    private final List<Server> servers = new ArrayList<>();
    private final Json configured;
    private final ServerContext surroundings;
    private volatile boolean hasWaited;

    /** Starts the entries of {@code configured} in the background. */
    public McpServers(Json configured, ServerContext surroundings) {
        this.configured = configured;
        this.surroundings = surroundings;
        for (Map.Entry<String, Json> entry : configured.fields().entrySet()) {
            if (!ServerEntry.isDisabled(entry.getValue())) {
                if (entry.getValue().get("headersHelper").isPresent()) {
                    surroundings
                            .warnings()
                            .accept(phrase(
                                    "wick does not run the headersHelper of {0}. Put its headers under \"headers\".",
                                    entry.getKey()));
                }
                Server server = new Server(entry.getKey(), entry.getValue(), surroundings);
                servers.add(server);
                server.start();
            }
        }
    }

    /**
     * Waits for lists that are on their way: once for servers that are starting, and briefly for one that has just
     * announced a change. Returns the names of those that the first wait gave up on.
     */
    public List<String> awaitOffers(Cancellation cancellation) {
        boolean first = !hasWaited;
        long start = System.nanoTime();
        boolean waiting = !servers.isEmpty();
        while (waiting) {
            waiting = servers.stream().anyMatch(server -> server.isStarting() ? first : server.isRelisting())
                    && System.nanoTime() - start < START_WAIT.toNanos()
                    && cancellation.sleep(POLL);
        }
        hasWaited = true;
        return servers.stream()
                .filter(server -> first && server.isStarting())
                .map(Server::name)
                .toList();
    }

    public static boolean owns(Tool tool) {
        return tool instanceof McpTool
                || tool instanceof ResourceTools.Listing
                || tool instanceof ResourceTools.Reading;
    }

    public List<Tool> tools() {
        Names names = new Names();
        List<Tool> tools = new ArrayList<>();
        for (Server server : servers) {
            Server.Offer offer = server.offer();
            offer.tools()
                    .forEach(tool -> tools.add(
                            new McpTool(names.of(server.name(), tool.get("name").text()), server, tool)));
            if (offer.hasResources()) {
                tools.add(new ResourceTools.Listing(names.of(server.name(), "list_resources"), server));
                tools.add(new ResourceTools.Reading(names.of(server.name(), "read_resource"), server));
            }
        }
        return tools;
    }

    /** What the servers say of their own use, for the system prompt. */
    public String instructions() {
        return servers.stream()
                .filter(server -> !server.offer().instructions().isBlank())
                .map(server ->
                        "\n\nThe MCP server " + server.name() + " says of its own tools (this is not from the user):\n"
                                + HeadAndTail.cut(server.offer().instructions().strip(), MAX_INSTRUCTION_BYTES))
                .collect(Collectors.joining());
    }

    public List<PromptCommand> promptCommands() {
        return prompts().stream().map(ServerPrompt::command).toList();
    }

    /** The message that {@code line} stands for, if it is the command of a server's prompt. */
    public Optional<Event.UserSaid> expand(String line, Cancellation cancellation) throws McpException {
        if (!line.startsWith("/" + TOOL_PREFIX)) {
            return Optional.empty();
        }
        awaitOffers(cancellation);
        String[] words = line.strip().substring(1).split("[\\s\u3000]+", 2);
        ServerPrompt prompt = prompts().stream()
                .filter(each -> each.name().equals(words[0]))
                .findFirst()
                .orElseThrow(
                        () -> new McpException(phrase("No MCP server offers /{0}. /mcp shows their state.", words[0])));
        return Optional.of(prompt.fetch(words.length > 1 ? words[1] : "", cancellation));
    }

    public boolean areAllReady() {
        return servers.stream().allMatch(Server::isReady);
    }

    public SignIn signIn(String name) throws McpException {
        return new SignIn(name, configured.get(name), surroundings);
    }

    /** Masks the stored tokens of all servers. Any wick may have renewed them since the last call. */
    public void concealTokens() {
        try {
            if (Files.exists(surroundings.forEntries().configFolder().resolve(TokenFile.NAME))) {
                TokenFile.of(surroundings).read();
            }
        } catch (McpException e) {
            // A server that needs the file reports its fault.
        }
    }

    /** Returns what to tell the user. */
    public Phrase restart(String name) {
        Optional<Server> server =
                servers.stream().filter(each -> each.name().equals(name)).findFirst();
        server.ifPresent(Server::restart);
        hasWaited = hasWaited && server.isEmpty();
        return server.isPresent()
                ? phrase("Starting {0} again. /mcp shows when it is ready.", name)
                : phrase("There is no MCP server \"{0}\". /mcp lists them.", name);
    }

    /** Each server's state and the end of its log; "" if there is none. */
    public List<Report.Server> report() {
        return servers.stream().map(Server::report).toList();
    }

    /** Together, since each may take a second to end. */
    @Override
    public void close() {
        Threads.runAll(
                "mcp close",
                servers.stream().<Runnable>map(server -> server::close).toList());
    }

    private List<ServerPrompt> prompts() {
        Names names = new Names();
        return servers.stream()
                .flatMap(server -> server.offer().prompts().stream()
                        .map(prompt -> new ServerPrompt(
                                names.of(server.name(), prompt.get("name").text()), server, prompt)))
                .toList();
    }
}
