package dev.wick.protocol;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** Estimates token counts where no server has reported them. */
public final class Tokens {
    public static final int BYTES_PER_TOKEN = 3;
    private static final int PER_IMAGE = 1600;
    private static final int PER_MESSAGE = 30;

    private record Counted(List<ToolSpec> tools, long tokens) {}

    /** Each step asks several times for the same tools, and counting them means writing out their schemas. */
    private static volatile Counted lastTools = new Counted(List.of(), 0);

    /** Each step also counts the whole history again. */
    private static final Map<Message, Long> COUNTED = Collections.synchronizedMap(new WeakHashMap<>());

    private Tokens() {}

    public static long inTools(List<ToolSpec> tools) {
        Counted counted = lastTools;
        if (!counted.tools().equals(tools)) {
            counted = new Counted(
                    List.copyOf(tools), tools.stream().mapToLong(Tokens::in).sum());
            lastTools = counted;
        }
        return counted.tokens();
    }

    /** UTF-8 bytes over three: about right for CJK, and on the safe side for English and code. */
    public static long in(String text) {
        long bytes = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < 0x80) {
                bytes++;
            } else {
                bytes += c < 0x800 || Character.isSurrogate(c) ? 2 : 3;
            }
        }
        return (bytes + BYTES_PER_TOKEN - 1) / BYTES_PER_TOKEN;
    }

    public static long in(ToolSpec tool) {
        return PER_MESSAGE + in(tool.name() + tool.description() + tool.parameters());
    }

    public static long inHistory(List<Message> messages) {
        return messages.stream()
                .mapToLong(message -> COUNTED.computeIfAbsent(message, Tokens::in))
                .sum();
    }

    public static long in(Message message) {
        long total = PER_MESSAGE;
        if (message instanceof Message.User user) {
            total += user.texts().stream().mapToLong(Tokens::in).sum()
                    + (long) PER_IMAGE * user.images().size();
        } else if (message instanceof Message.ToolResult result) {
            total += in(result.text()) + (long) PER_IMAGE * result.images().size();
        } else if (message instanceof Message.Assistant reply) {
            total += in(reply.text()) + in(reply.thinking());
            total += reply.calls().stream()
                    .mapToLong(call -> PER_MESSAGE + in(call.arguments()))
                    .sum();
        }
        return total;
    }
}
