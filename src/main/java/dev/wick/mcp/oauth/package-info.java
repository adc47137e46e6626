/** The OAuth exchanges of an MCP sign-in, and the stored tokens. */
@NullMarked
package dev.wick.mcp.oauth;

import org.jspecify.annotations.NullMarked;
