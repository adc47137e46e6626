package dev.wick.protocol;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** One turn of a conversation, in no vendor's format. */
public sealed interface Message {
    default List<Image> images() {
        return List.of();
    }

    record User(List<String> texts, List<Image> images) implements Message {
        public static User of(String text) {
            return new User(List.of(text), List.of());
        }
    }

    /** {@code origin} names the wire format and model that made it; opaque payloads go back only to the same. */
    record Assistant(String origin, List<Part> parts) implements Message {
        public String text() {
            return all(Part.Text.class).stream().map(Part.Text::text).collect(joining("\n\n"));
        }

        public String thinking() {
            return all(Part.Reasoning.class).stream()
                    .map(Part.Reasoning::text)
                    .filter(text -> !text.isBlank())
                    .collect(joining("\n\n"));
        }

        public List<Part.Call> calls() {
            return all(Part.Call.class);
        }

        public <T extends Part> List<T> all(Class<T> kind) {
            return parts.stream().filter(kind::isInstance).map(kind::cast).toList();
        }
    }

    record ToolResult(String callId, String text, List<Image> images, boolean failed) implements Message {}
}
