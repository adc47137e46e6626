/** Takes a tool call from the model's words to its result: reading, permission, running and checks. Start at {@code ToolRunner}. */
@NullMarked
package dev.wick.agent.call;

import org.jspecify.annotations.NullMarked;
