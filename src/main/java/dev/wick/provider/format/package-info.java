/** Writes requests and reads streamed replies, in each of the three wire formats. Start at {@code WireFormat}. */
@NullMarked
package dev.wick.provider.format;

import org.jspecify.annotations.NullMarked;
