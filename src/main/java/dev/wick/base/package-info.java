/** What knows nothing of wick: JSON, cancellation, threads, globs and bounded text. */
@NullMarked
package dev.wick.base;

import org.jspecify.annotations.NullMarked;
