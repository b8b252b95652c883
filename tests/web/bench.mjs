// The web package's benchmark. It prints Markdown tables, or with --json, JSON.
//     node tests/web/bench.mjs [payloads] [loads] [--json]
import { parseArgs } from "node:util";

import { loadRows, printLoadRows } from "./bench-loads.mjs";
import { payloadRows, printPayloadRows } from "./bench-payloads.mjs";

const parts = new Map([
  ["payloads", [payloadRows, printPayloadRows]],
  ["loads", [loadRows, printLoadRows]],
]);
const { values, positionals } = parseArgs({ options: { json: { type: "boolean" } }, allowPositionals: true });
if (!positionals.every((name) => parts.has(name))) {
  console.error("usage: node tests/web/bench.mjs [payloads] [loads] [--json]");
  process.exit(2);
}

const all = [];
for (const name of positionals.length > 0 ? positionals : parts.keys()) {
  const [measure, print] = parts.get(name);
  const rows = await measure();
  if (!values.json && all.length > 0) console.log();
  if (!values.json) print(rows);
  all.push(...rows);
}
if (values.json) console.log(JSON.stringify(all));
