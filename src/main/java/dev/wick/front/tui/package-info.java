/** The full screen. Start at {@code Tui}: keys and events change {@code Ui}, and {@code Layout} turns it into a frame. */
@NullMarked
package dev.wick.front.tui;

import org.jspecify.annotations.NullMarked;
