// Runs the agent that its arguments name, passes both streams through, and holds each message of the agent's against the
// official schema. Appends a line to the file $ACP_REPORT for each: "ok KIND", or "BAD" with the reason.
const { spawn } = require("node:child_process");
const { appendFileSync, readFileSync } = require("node:fs");
const { createInterface } = require("node:readline");
const Ajv = require("ajv/dist/2020");

const schema = JSON.parse(readFileSync(`${process.env.NODE_PATH}/@agentclientprotocol/sdk/schema/v1/schema.json`, "utf8"));
const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema({ $defs: schema.$defs }, "acp");
const methodsById = new Map();

// The schema's own union of all results would accept nearly any object, so each body is held against its method's type.
function typeOf(method, ending) {
  return Object.keys(schema.$defs).find((name) => schema.$defs[name]["x-method"] === method && ending.test(name));
}

function check(type, value) {
  if (!type) throw new Error("the schema has no such method");
  if (!ajv.validate(`acp#/$defs/${type}`, value)) throw new Error(ajv.errorsText().slice(0, 500));
}

function kindOf(message) {
  if (message.jsonrpc !== "2.0") throw new Error("not JSON-RPC 2.0");
  if (message.method) {
    check(typeOf(message.method, "id" in message ? /Request$/ : /Notification$/), message.params);
    return message.params.update?.sessionUpdate ?? message.method;
  }
  check("AgentResponse", message);
  if (message.error) return "error";
  check(typeOf(methodsById.get(message.id), /Response$/), message.result);
  return methodsById.get(message.id);
}

const agent = spawn(process.argv[2], process.argv.slice(3), { stdio: ["pipe", "pipe", "inherit"] });
createInterface({ input: process.stdin })
  .on("line", (line) => {
    const message = JSON.parse(line);
    if (message.method) methodsById.set(message.id, message.method);
    agent.stdin.write(`${line}\n`);
  })
  .on("close", () => agent.stdin.end());
createInterface({ input: agent.stdout }).on("line", (line) => {
  let verdict;
  try {
    verdict = `ok ${kindOf(JSON.parse(line))}`;
  } catch (problem) {
    verdict = `BAD ${problem.message} in ${line}`;
  }
  appendFileSync(process.env.ACP_REPORT, `${verdict}\n`);
  console.log(line);
});
process.on("SIGTERM", () => agent.kill());
agent.on("close", (status) => process.exit(status ?? 1));
