package dev.wick.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Hashes;
import dev.wick.protocol.Message;
import dev.wick.protocol.Tokens;
import dev.wick.protocol.ToolSpec;
import java.util.List;

/** Everything that one request tells a model. {@code messages} must already be legal for it. */
public record Prompt(String system, List<ToolSpec> tools, List<Message> messages) {
    /** The same for all requests that start alike, so that a service sends them to the machine that has their cache. */
    public String cacheKey() {
        String start = system
                + messages.stream()
                        .findFirst()
                        .map(first -> first instanceof Message.User user ? user.texts() : List.of())
                        .orElse(List.of());
        return Hashes.sha256(start.getBytes(UTF_8)).substring(0, 32);
    }

    public long estimatedTokens() {
        return Tokens.in(system) + Tokens.inTools(tools) + Tokens.inHistory(messages);
    }
}
