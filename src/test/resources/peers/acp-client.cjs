// Takes the agent that its arguments name through all of the protocol, with the official SDK's client. AcpPeerIT scripts the model.
const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { Readable, Writable } = require("node:stream");
const acp = require("@agentclientprotocol/sdk");

const agent = spawn(process.argv[2], process.argv.slice(3), { stdio: ["pipe", "pipe", "inherit"] });
const ended = once(agent, "exit");
const cwd = process.cwd();
const updates = [];
const of = (kind) => updates.filter((update) => update.sessionUpdate === kind);
const allow = ({ options }) => ({ outcome: { outcome: "selected", optionId: options[0].optionId } });
let onQuestion = allow;

async function converse(wick) {
  const say = async (sessionId, text) => (await wick.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] })).stopReason;
  assert.equal((await wick.request("initialize", { protocolVersion: acp.PROTOCOL_VERSION })).agentInfo.name, "wick");
  await wick.request("authenticate", { methodId: "any" });
  const everything = `${process.env.NODE_PATH}/@modelcontextprotocol/server-everything/dist/index.js`;
  const mcpServers = [{ name: "all", command: process.execPath, args: [everything, "stdio"], env: [] }];
  const { sessionId } = await wick.request("session/new", { cwd, mcpServers });
  await wick.request("session/set_config_option", { sessionId, configId: "thought_level", value: "high" });

  assert.equal(await say(sessionId, "work"), "end_turn");
  assert.deepEqual(of("tool_call").map((call) => call.kind), ["think", "read", "edit", "search", "execute", "other"]);
  assert.deepEqual(of("tool_call")[2].locations, [{ path: `${cwd}/a.txt`, line: 1 }]);
  assert.deepEqual(of("tool_call")[2].content, [{ type: "diff", path: `${cwd}/a.txt`, oldText: "one\n", newText: "two\n" }]);
  assert.match(of("tool_call_update").at(-1).content[0].content.text, /Echo: 你好/);
  assert.deepEqual(of("plan")[0].entries.map((entry) => entry.status), ["completed", "in_progress", "pending"]);
  assert.equal(of("usage_update").at(-1).used, 120);
  assert.equal(await say(sessionId, "/undo"), "end_turn");

  const second = (await wick.request("session/new", { cwd, mcpServers: [] })).sessionId;
  onQuestion = async (_params, signal) => {
    await wick.notify("session/cancel", { sessionId: second });
    if (!signal.aborted) await once(signal, "abort");
    return { outcome: { outcome: "cancelled" } };
  };
  assert.equal(await say(second, "wait"), "cancelled");
  await wick.request("session/set_mode", { sessionId: second, modeId: "plan" });

  await wick.request("session/close", { sessionId });
  await assert.rejects(say(sessionId, "closed"), { code: -32002 });
  const listed = (await wick.request("session/list", { cwd })).sessions;
  assert.deepEqual(listed.map((session) => session.title).sort(), ["wait", "work"]);
  await wick.request("session/resume", { sessionId, cwd });
  await wick.request("session/load", { sessionId, cwd, mcpServers: [] });
  assert.equal(await say(sessionId, "/cost"), "end_turn");
  assert.deepEqual(of("user_message_chunk").map((chunk) => chunk.content.text), ["work"]);
}

acp
  .client({ name: "wick's tests" })
  .onNotification("session/update", ({ params }) => void updates.push(params.update))
  .onRequest("session/request_permission", ({ params, signal }) => onQuestion(params, signal))
  .connectWith(acp.ndJsonStream(Writable.toWeb(agent.stdin), Readable.toWeb(agent.stdout)), converse)
  .finally(() => agent.stdin.end())
  .then(async () => assert.deepEqual(await ended, [0, null]));
