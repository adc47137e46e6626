// A server that speaks only revision 2026-07-28, on the official SDK: on stdio, or with the argument "http" over HTTP.
const { McpServer, createMcpHandler } = require("@modelcontextprotocol/server");

function build() {
  const server = new McpServer({ name: "modern", version: "1" });
  server.registerTool("greet", { description: "Greets" }, () => ({ content: [{ type: "text", text: "hello from 2026" }] }));
  return server;
}

if (process.argv[2] === "http") {
  const { toNodeHandler } = require("@modelcontextprotocol/node");
  require("node:http").createServer(toNodeHandler(createMcpHandler(build, { legacy: "reject" }))).listen(0);
} else {
  require("@modelcontextprotocol/server/stdio").serveStdio(build, { legacy: "reject" });
}
