/** The Telegram Bot API, as a {@link dev.wick.front.chat.ChatTransport}. */
@NullMarked
package dev.wick.front.telegram;

import org.jspecify.annotations.NullMarked;
