// A server with the fault that its first argument names. It works once that fault's cause has gone.
const [fault, argument] = process.argv.slice(2);
let tools = ["find"];
const faults = {
  async old() { delete globalThis.TransformStream; new TransformStream(); },
  async noise() { console.log("Welcome!"); },
  async crash() { console.error("a private matter in " + process.env.HOME); process.exit(3); },
  async module() { require("left-out"); },
  async fetch() { await fetch(argument); },
  async write() { require("fs").writeFileSync("state.json", ""); },
  async many() { tools = Array.from({ length: 81 }, (_, i) => "tool" + i); },
  async hang() { await new Promise(() => setInterval(() => {}, 1000)); },
  async key() { if (!process.env.NOTES_KEY) throw new Error("NOTES_KEY is required"); },
  async folder() { require("fs").readdirSync(argument); },
  async profile() { if (!process.argv.includes("--isolated")) throw new Error("Browser is already in use for " + argument); },
  async port() { await new Promise(ready => require("net").createServer().listen(argument, "127.0.0.1", ready)); },
  async web() {
    if (process.argv.includes("--stdio")) return;
    const server = require("http").createServer().listen(0, "127.0.0.1", () => console.error("Listening on port " + server.address().port));
    await faults.hang();
  },
};
(faults[fault] || (async () => {}))().then(() => require("readline").createInterface({ input: process.stdin }).on("line", async line => {
  const { id, method } = JSON.parse(line);
  const refusal = fault === "service" && method === "tools/call" && await fetch(argument).then(async reply => `HTTP ${reply.status} ${await reply.text()}`);
  const result = {
    initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "faulty", version: "1" } },
    "tools/list": { tools: tools.map(name => ({ name, inputSchema: { type: "object" } })) },
    "tools/call": refusal && { isError: true, content: [{ type: "text", text: refusal }] },
  }[method];
  if (method === "tools/call") require("fs").writeFileSync(process.env.HOME + "/called", "");
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "no such method" } }) }));
}));
