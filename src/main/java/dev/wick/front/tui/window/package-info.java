/** The screen's state, and the {@code Window} that places its panes. */
@NullMarked
package dev.wick.front.tui.window;

import org.jspecify.annotations.NullMarked;
