/** The tools with which an agent organises its own work. */
@NullMarked
package dev.wick.tool.agent;

import org.jspecify.annotations.NullMarked;
