/** The panes: each turns state and a size into lines. */
@NullMarked
package dev.wick.front.tui.pane;

import org.jspecify.annotations.NullMarked;
