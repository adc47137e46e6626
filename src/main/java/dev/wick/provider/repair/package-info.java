/** Mends what weak models and their servers get wrong: calls written as text, broken fragments, and repetition. */
@NullMarked
package dev.wick.provider.repair;

import org.jspecify.annotations.NullMarked;
