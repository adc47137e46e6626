/** Runs the user's hooks. Start at {@code Hooks}. */
@NullMarked
package dev.wick.agent.hook;

import org.jspecify.annotations.NullMarked;
