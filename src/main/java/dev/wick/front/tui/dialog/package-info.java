/** The approval dialog. */
@NullMarked
package dev.wick.front.tui.dialog;

import org.jspecify.annotations.NullMarked;
