/** Builds sessions from their parts, by constructors. It knows nothing of the command line. */
@NullMarked
package dev.wick.app;

import org.jspecify.annotations.NullMarked;
