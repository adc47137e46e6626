package dev.wick.protocol;

import dev.wick.base.Json;

/** One piece of a model's reply, in the order that the model made them. */
public sealed interface Part {
    /** {@code payload} is vendor data to send back with the text, or absent. */
    record Text(String text, Json payload) implements Part {
        public Text(String text) {
            this(text, Json.ABSENT);
        }
    }

    /**
     * A thought.
     *
     * @param text what to show
     * @param payload what to send back, opaque outside the adapter that made it; absent if nothing may be sent
     */
    record Reasoning(String text, Json payload) implements Part {}

    /**
     * A tool call.
     *
     * @param arguments exactly as the model wrote them, so possibly not JSON
     * @param payload vendor data to send back with the call, or absent
     */
    record Call(String id, String name, String arguments, Json payload) implements Part {
        /** Starts the id of a call that a prompt command makes. Its result goes into the prompt, and is no message. */
        public static final String INLINE = "wick-inline-";

        /** The arguments in a form that every API accepts in a history: always an object. */
        public Json replayableArguments() {
            Json parsed = Json.parseLooseOrAbsent(arguments);
            return parsed.isObject() ? parsed : Json.object();
        }
    }
}
