/** What the model can do. A tool only prepares a call; the agent's runner judges, asks and runs it. */
@NullMarked
package dev.wick.tool;

import org.jspecify.annotations.NullMarked;
