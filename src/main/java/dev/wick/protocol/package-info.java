/** The plain data that every other package speaks: events, commands, messages, and their JSON form. */
@NullMarked
package dev.wick.protocol;

import org.jspecify.annotations.NullMarked;
