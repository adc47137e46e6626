/** The Model Context Protocol client, which turns servers into tools and prompt commands. */
@NullMarked
package dev.wick.mcp;

import org.jspecify.annotations.NullMarked;
