/** Builds a session's agent, and carries out the commands that front ends send to it. Start at {@code Agent}. */
@NullMarked
package dev.wick.agent.command;

import org.jspecify.annotations.NullMarked;
