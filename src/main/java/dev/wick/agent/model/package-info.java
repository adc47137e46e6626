/** Gets the next reply from a model: which model, what it is told, the limits on spending, and compaction. Start at {@code Requester}. */
@NullMarked
package dev.wick.agent.model;

import org.jspecify.annotations.NullMarked;
