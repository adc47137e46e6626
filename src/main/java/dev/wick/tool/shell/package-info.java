/** The tools that run commands. */
@NullMarked
package dev.wick.tool.shell;

import org.jspecify.annotations.NullMarked;
