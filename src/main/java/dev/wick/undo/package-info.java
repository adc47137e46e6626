/** Records what the agent changes in the workspace, and takes it back without touching what the user changed. */
@NullMarked
package dev.wick.undo;

import org.jspecify.annotations.NullMarked;
