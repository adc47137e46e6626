/** Talks to model servers: one {@code WireFormat} per API, under one streaming HTTP client that retries. */
@NullMarked
package dev.wick.provider;

import org.jspecify.annotations.NullMarked;
