/** The command line, and the wiring of everything else. Start at {@link dev.wick.Main}. */
@NullMarked
package dev.wick;

import org.jspecify.annotations.NullMarked;
