package dev.wick.tool.web;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.os.Environment;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.util.List;

/** Searches the web through one of the services of search.json. */
public final class WebSearch implements Tool {
    public static final String NAME = "web_search";

    private static final int MAX_QUERY = 400;

    /** It is asked at each call, because it may follow the model's server. */
    public interface Address {
        String url() throws ToolException;

        /** Whether the session may use the service now. */
        boolean isOffered();
    }

    private final Environment environment;
    private final Json form;
    private final Address address;
    private final String key;

    /** {@code form} is the service's entry, and {@code key} may be "". */
    public WebSearch(Environment environment, Json form, Address address, String key) {
        this.environment = environment;
        this.form = form;
        this.address = address;
        this.key = key;
    }

    @Override
    public boolean isOffered() {
        return address.isOffered();
    }

    @Override
    public ToolSpec spec() {
        return new Schema()
                .required("query", "string", "")
                .describing(NAME, "Search the web. Returns titles, addresses and summaries.");
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException {
        String query = arguments.text("query").strip();
        long longest = form.get("maxQuery").asLong(MAX_QUERY);
        if (query.isEmpty() || query.codePointCount(0, query.length()) > longest) {
            throw arguments.wrong("query", "from 1 to " + longest + " characters");
        }
        if (!isOffered()) {
            throw new ToolException(
                    "This session has no search service. The user can choose one under \"search\" in config.json.");
        }
        String url = address.url();
        return new Prepared(
                query,
                List.of(new Effect(Effect.Kind.FETCH, url)),
                Preview.text(phrase("{0}\n\nSent to {1}", query, url)),
                context -> new SearchRequest(environment, form, url, key).send(query, context.cancellation()));
    }
}
