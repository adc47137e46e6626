/** What keys and slash commands do on the screen. Start at {@code Input}. */
@NullMarked
package dev.wick.front.tui.command;

import org.jspecify.annotations.NullMarked;
