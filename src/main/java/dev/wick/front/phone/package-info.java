/** What an Android phone does beside a session: it stays awake, and offers to answer. */
@NullMarked
package dev.wick.front.phone;

import org.jspecify.annotations.NullMarked;
