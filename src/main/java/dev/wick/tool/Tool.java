package dev.wick.tool;

import dev.wick.protocol.ToolSpec;
import java.io.IOException;

/** One thing that the model can call. */
public interface Tool {
    ToolSpec spec();

    /** Checks the arguments and works out what the call would do. It changes nothing and asks nobody. */
    Prepared prepare(Arguments arguments) throws ToolException, IOException;
}
