/** Talks to a model server: connections, retries, and what a failure means. Start at {@code HttpProvider}. */
@NullMarked
package dev.wick.provider.http;

import org.jspecify.annotations.NullMarked;
