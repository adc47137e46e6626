/** JSON-RPC with one MCP server, over a program's pipes or over HTTP. Start at {@code Client}. */
@NullMarked
package dev.wick.mcp.transport;

import org.jspecify.annotations.NullMarked;
