package dev.wick.tool;

import dev.wick.base.Cancellation;
import dev.wick.protocol.Entry;
import java.util.OptionalLong;

/** The agent that makes a call, as far as a tool must know it. */
public record CallingAgent(String agent, Knowledge knowledge, Cancellation cancellation) {
    /** One that has read nothing. */
    static final CallingAgent STRANGER =
            new CallingAgent(Entry.MAIN_AGENT, (path, hash) -> OptionalLong.of(1), new Cancellation());

    public interface Knowledge {
        /** The first line of a file with this content that the agent has not seen; empty if it has seen them all. */
        OptionalLong firstUnseenLine(String path, String hash);
    }
}
