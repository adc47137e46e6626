/** Plans how to take changes back, and does it. Start at {@code Reverser}. */
@NullMarked
package dev.wick.undo.revert;

import org.jspecify.annotations.NullMarked;
