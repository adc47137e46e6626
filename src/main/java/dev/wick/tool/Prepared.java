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

    /**
     * What a running body is given.
     *
     * @param progress takes the latest output, in place of what it took before
     * @param maxBytes where the runner will cut the result; a tool that can page should stop sooner
     */
    public record Context(Cancellation cancellation, Consumer<String> progress, int maxBytes) {
        /** For a body that is run outside a turn's steps. */
        public static Context detached() {
            return new Context(new Cancellation(), progress -> {}, Output.MAX_BYTES);
        }
    }
}
