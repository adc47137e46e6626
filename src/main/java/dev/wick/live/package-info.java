/** Keeps a session alive while screens come and go, and carries its commands and events over a Unix socket. */
@NullMarked
package dev.wick.live;

import org.jspecify.annotations.NullMarked;
