/** The prompt: the draft and its editing, history and completion. */
@NullMarked
package dev.wick.front.tui.edit;

import org.jspecify.annotations.NullMarked;
