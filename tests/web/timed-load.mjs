// Timed loads in three.js, for bench-loads.mjs. As a program it prints the milliseconds that a new process takes to
// import one side's decoder, and then those of its first load.
//     node tests/web/timed-load.mjs ours|peer FILE
import "three/addons/loaders/GLTFLoader.js";

import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const decoders = { ours: "cubewarp/three", peer: "meshoptimizer/decoder" };
// Stands for the model's download, during which either decoder compiles itself.
const pauseMilliseconds = 50;

// This thread's processor time: what a clock would show on an idle machine, since a load waits for nothing.
function milliseconds() {
  process.cpuUsage(); // It makes Linux bring the count up to date.
  return parseInt(readFileSync("/proc/thread-self/schedstat", "latin1")) / 1e6;
}
milliseconds();

async function importTimed(side) {
  const start = milliseconds();
  await (
    await import(decoders[side])
  ).MeshoptDecoder?.ready;
  await setTimeout(pauseMilliseconds);
  return milliseconds() - start;
}

export async function loadTimed(side, path) {
  const { loaderWith } = await import("./node-three.mjs");
  // That imports the peer's decoder for both sides, and its compiling must not end within our time.
  const { MeshoptDecoder } = await import(decoders.peer);
  await MeshoptDecoder.ready;
  const loader = side === "ours" ? loaderWith((await import(decoders.ours)).cubewarpPlugin) : loaderWith();
  const bytes = new Uint8Array(readFileSync(path)).buffer;

  const start = milliseconds();
  const gltf = await loader.parseAsync(bytes, "");
  return { gltf, milliseconds: milliseconds() - start };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [side, path] = process.argv.slice(2);
  console.log(JSON.stringify({ import: await importTimed(side), first: (await loadTimed(side, path)).milliseconds }));
}
