/** The full screen. Start at {@code Tui}: keys and events change {@code Ui}, and {@code Window} places the panes that draw it. */
@NullMarked
package dev.wick.front.tui;

import org.jspecify.annotations.NullMarked;
