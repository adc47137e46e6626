/** What the screen and the chat share: the commands that steer a session. */
@NullMarked
package dev.wick.front.common;

import org.jspecify.annotations.NullMarked;
