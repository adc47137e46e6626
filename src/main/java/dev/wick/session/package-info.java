/** The event log: the bus that carries it, the file that keeps it, and the conversation that follows from it. */
@NullMarked
package dev.wick.session;

import org.jspecify.annotations.NullMarked;
