/** The terminal itself: bytes to keys, lines to bytes, colours and modes. It knows nothing of the agent. */
@NullMarked
package dev.wick.front.tui.term;

import org.jspecify.annotations.NullMarked;
