package dev.wick.tool.web;

import dev.wick.os.Environment;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;

/** {@code http_get}, which makes pages readable; or, if {@code general}, {@code http_request}, which returns raw bodies. */
public record HttpTool(Environment environment, boolean general) implements Tool {
    @Override
    public ToolSpec spec() {
        return !general
                ? new Schema()
                        .required("url", "string", "")
                        .optional("offset", "integer", "For a long page, as its last result says")
                        .describing("http_get", "Fetch a web page as readable text.")
                : new Schema()
                        .required("method", "string", "")
                        .required("url", "string", "")
                        .optional("body", "string", "")
                        .optional("headers", "object", "")
                        .describing("http_request", "Send an HTTP request. Returns the status, headers and raw body.");
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException {
        return Fetch.prepare(environment, arguments, general);
    }
}
