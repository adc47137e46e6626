package dev.wick.provider.format;

import dev.wick.base.Json;
import dev.wick.protocol.Message;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Function;

/**
 * The JSON of each message that one model has been sent. Every request repeats the history, and this keeps it from
 * being built and escaped again at each step. An entry goes when the conversation lets go of its message.
 */
public final class WrittenMessages {
    private final Map<Message, List<Json>> written = new WeakHashMap<>();

    /** A message with images is written anew each time, since a second copy of those would take megabytes. */
    synchronized List<Json> of(Message message, Function<Message, List<Json>> format) {
        if (!message.images().isEmpty()) {
            return format.apply(message);
        }
        return written.computeIfAbsent(
                message, key -> format.apply(key).stream().map(Json::prewritten).toList());
    }
}
