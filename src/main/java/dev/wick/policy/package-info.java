/** Decides which effects need approval. Pure functions only. */
@NullMarked
package dev.wick.policy;

import org.jspecify.annotations.NullMarked;
