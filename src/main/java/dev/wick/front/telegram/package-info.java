/** Remote control through a Telegram bot. */
@NullMarked
package dev.wick.front.telegram;

import org.jspecify.annotations.NullMarked;
