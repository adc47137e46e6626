package dev.wick.tool;

import dev.wick.os.Environment;
import dev.wick.protocol.ToolSpec;

/** {@code http_get}, which makes pages readable; or, if {@code general}, {@code http_request}, which returns raw bodies. */
public record HttpTool(Environment environment, boolean general) implements Tool {
    @Override
    public ToolSpec spec() {
        return !general
                ? new Schema()
                        .required("url", "string", "")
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
