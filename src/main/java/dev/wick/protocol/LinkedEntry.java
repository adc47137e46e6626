package dev.wick.protocol;

import java.util.Optional;

/**
 * An entry together with what it refers to, so that no reader has to join events itself.
 *
 * @param call the one that it announces, starts, ends or asks about, or that has started its sub-agent
 * @param question the one that it asks or answers
 */
public record LinkedEntry(Entry entry, Optional<ToolCall> call, Optional<Question> question) {
    public Event event() {
        return entry.event();
    }

    public boolean isMain() {
        return entry.isMain();
    }
}
