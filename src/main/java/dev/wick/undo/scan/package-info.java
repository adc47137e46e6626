/** Finds out what a call has changed. Start at {@code Recorder}. */
@NullMarked
package dev.wick.undo.scan;

import org.jspecify.annotations.NullMarked;
