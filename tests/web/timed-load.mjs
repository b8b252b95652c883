// One timed load in three.js, for bench-loads.mjs. As a program it prints the milliseconds of a process's first load.
//     node tests/web/timed-load.mjs ours|peer FILE
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { cubewarpPlugin } from "cubewarp/three";
import { MeshoptDecoder } from "meshoptimizer/decoder";

import { loaderWith } from "./node-three.mjs";

// The peer compiles its decoder as it is imported, so only our first load includes that step.
await MeshoptDecoder.ready;

export async function loadTimed(side, path) {
  const bytes = new Uint8Array(readFileSync(path)).buffer;
  const loader = side === "ours" ? loaderWith(cubewarpPlugin) : loaderWith();
  const start = performance.now();
  const gltf = await loader.parseAsync(bytes, "");
  return { gltf, milliseconds: performance.now() - start };
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  console.log((await loadTimed(process.argv[2], process.argv[3])).milliseconds);
