package dev.wick.tool;

import dev.wick.base.Json;
import dev.wick.protocol.ToolSpec;
import java.io.IOException;
import java.util.Optional;

/** One thing that the model can call. */
public interface Tool {
    ToolSpec spec();

    /** What a call was meant to be. {@code note} tells the model, unless it is "". */
    record Correction(String tool, Json arguments, String note) {}

    /** Whether the model is told of it. One that is not offered can still be called. */
    default boolean isOffered() {
        return true;
    }

    /** For a slip that only this tool can see. The corrected call is the one that is prepared, judged and shown. */
    default Optional<Correction> correct(Arguments arguments) throws ToolException, IOException {
        return Optional.empty();
    }

    /** Checks the arguments and works out what the call would do. It changes nothing and asks nobody. */
    Prepared prepare(Arguments arguments) throws ToolException, IOException;
}
