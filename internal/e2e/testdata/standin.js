// The working part of a stand-in for someone's server. hear is told each message first.
module.exports = (hear = () => {}) => require("readline").createInterface({ input: process.stdin }).on("line", line => {
  const message = JSON.parse(line), { id, method } = message;
  const result = hear(message) || {
    initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "stand-in", version: "1" } },
    "tools/list": { tools: [{ name: "find", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: "found" }] },
  }[method];
  const error = result ? undefined : { code: -32601, message: "no such method" };
  if (id !== undefined) process.stdout.write(JSON.stringify({ jsonrpc: "2.0", id, result, error }) + "\n");
});
