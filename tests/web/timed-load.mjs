// One timed load in three.js, for bench-loads.mjs. As a program it prints the milliseconds of a process's first load.
//     node tests/web/timed-load.mjs ours|peer FILE
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { cubewarpPlugin } from "cubewarp/three";
import { MeshoptDecoder } from "meshoptimizer/decoder";

import { loaderWith } from "./node-three.mjs";

// The peer compiles its decoder as it is imported, so only our first load includes that step.
await MeshoptDecoder.ready;

// This thread's processor time: what a clock would show on an idle machine, since a load waits for nothing.
function milliseconds() {
  process.cpuUsage(); // It makes Linux bring the count up to date.
  return parseInt(readFileSync("/proc/thread-self/schedstat", "latin1")) / 1e6;
}
milliseconds();

export async function loadTimed(side, path) {
  const bytes = new Uint8Array(readFileSync(path)).buffer;
  const loader = side === "ours" ? loaderWith(cubewarpPlugin) : loaderWith();
  const start = milliseconds();
  const gltf = await loader.parseAsync(bytes, "");
  return { gltf, milliseconds: milliseconds() - start };
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  console.log((await loadTimed(process.argv[2], process.argv[3])).milliseconds);
