/** The agent loop, and what surrounds a turn: the queue of jobs, the user's messages, sub-agents and reminders. Start at {@code Loop}. */
@NullMarked
package dev.wick.agent;

import org.jspecify.annotations.NullMarked;
