/** What every chat app shares: who is heard, which session a message is for, questions, and the telling of a turn. */
@NullMarked
package dev.wick.front.chat;

import org.jspecify.annotations.NullMarked;
