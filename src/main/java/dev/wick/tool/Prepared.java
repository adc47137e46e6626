package dev.wick.tool;

import dev.wick.protocol.Cancellation;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Preview;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/**
 * A call that is ready to be judged and run.
 *
 * @param subject the path or command, for the tool log
 */
public record Prepared(String subject, List<Effect> effects, Preview preview, Body body) {
    public interface Body {
        Output run(Context context) throws ToolException, IOException;
    }

    /** What a running body is given. {@code progress} takes its latest output, in place of what it took before. */
    public record Context(Cancellation cancellation, Consumer<String> progress) {}
}
