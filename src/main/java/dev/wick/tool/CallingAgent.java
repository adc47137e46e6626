package dev.wick.tool;

import dev.wick.base.Cancellation;
import dev.wick.os.file.Encoding;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Entry;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.function.Predicate;

/**
 * The agent that makes a call, as far as a tool must know it.
 *
 * @param hidden the files that the rules keep from it, whose names no hint may give
 */
public record CallingAgent(String agent, Knowledge knowledge, Predicate<Path> hidden, Cancellation cancellation) {
    /** One that has read nothing. */
    static final CallingAgent STRANGER =
            new CallingAgent(Entry.MAIN_AGENT, (path, hash) -> OptionalLong.of(1), path -> false, new Cancellation());

    /** The encoding that it has named for a file, or else that of the workspace. */
    public Encoding encodingOf(Path file, Workspace workspace) {
        String name = knowledge.encodingOf(file.toString());
        return name.isEmpty()
                ? workspace.encoding()
                : Encoding.called(name, true).orElse(workspace.encoding());
    }

    public interface Knowledge {
        /** The encoding that it last named for a file, or "". */
        default String encodingOf(String path) {
            return "";
        }
        /** The first line of a file with this content that the agent has not seen; empty if it has seen them all. */
        OptionalLong firstUnseenLine(String path, String hash);
    }
}
