package dev.wick.agent;

import static java.util.stream.Collectors.joining;

import dev.wick.protocol.Event;
import dev.wick.protocol.Message;
import dev.wick.protocol.Tokens;
import dev.wick.protocol.Usage;
import dev.wick.session.Conversation;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Says in plain text what a session has cost and what fills its context window. */
record Reports(Conversation conversation, Models models) {
    String cost() {
        Usage usage = conversation.usage();
        Double dollars = usage.dollars();
        return "This session, in tokens\n\n" + row("input", usage.input())
                + row("  read from cache", usage.cacheRead(), usage.input())
                + row("  written to cache", usage.cacheWrite(), usage.input()) + row("output", usage.output()) + "\n"
                + (dollars == null
                        ? "No price is known. To see dollars, give the model a price under \"models\" in config.json."
                        : String.format(
                                Locale.ROOT,
                                "Cost: $%.4f at list prices, for the requests whose price is known.",
                                dollars));
    }

    String context(Event.PrefixSet prefix) {
        Map<String, Long> parts = new LinkedHashMap<>();
        parts.put("system prompt", Tokens.in(prefix.system()));
        parts.put(
                "tool definitions",
                prefix.tools().stream().mapToLong(Tokens::in).sum());
        Map<String, String> toolOfCall = new HashMap<>();
        for (Conversation.Item item : conversation.items()) {
            long tokens = Tokens.in(item.message());
            if (item.message() instanceof Message.Assistant reply) {
                reply.calls().forEach(call -> toolOfCall.put(call.id(), call.name()));
                parts.merge("replies and calls", tokens - Tokens.in(reply.thinking()), Long::sum);
                parts.merge("thinking", Tokens.in(reply.thinking()), Long::sum);
            } else if (item.message() instanceof Message.ToolResult result) {
                parts.merge(toolOfCall.getOrDefault(result.callId(), "tool") + " results", tokens, Long::sum);
            } else {
                parts.merge(item.seq() == 0 ? "summary" : "your messages", tokens, Long::sum);
            }
        }
        long estimate = parts.values().stream().mapToLong(Long::longValue).sum();
        long window = models.selected().contextWindow();
        return row("window", window)
                + row("in use", conversation.prefix().isPresent() ? conversation.contextTokens() : estimate, window)
                + "\nWhat fills it, estimated\n\n"
                + parts.entrySet().stream()
                        .map(part -> row(part.getKey(), part.getValue(), estimate))
                        .collect(joining())
                + "\nThe system prompt\n\n" + prefix.system();
    }

    private static String row(String label, long tokens) {
        return String.format(Locale.ROOT, "%-21s %,10d\n", label, tokens);
    }

    private static String row(String label, long tokens, long whole) {
        return row(label, tokens).stripTrailing()
                + String.format(Locale.ROOT, " %3d%%\n", 100 * tokens / Math.max(1, whole));
    }
}
