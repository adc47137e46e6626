package dev.wick.provider;

import dev.wick.protocol.Message;
import dev.wick.protocol.Tokens;
import dev.wick.protocol.ToolSpec;
import java.util.List;

/** Everything that one request tells a model. {@code messages} must already be legal for it. */
public record Prompt(String system, List<ToolSpec> tools, List<Message> messages) {
    public long estimatedTokens() {
        return Tokens.in(system)
                + Tokens.inTools(tools)
                + messages.stream().mapToLong(Tokens::in).sum();
    }
}
