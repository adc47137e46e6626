/** Steps of the build. None of this is in the jar. */
@NullMarked
package dev.wick.build;

import org.jspecify.annotations.NullMarked;
