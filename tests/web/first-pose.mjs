// Counts the compressed bytes that a lazy load fetches, beside those of one whole file.
//     node tests/web/first-pose.mjs MODEL CLIP [pack options]
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";

import { cubewarpPlugin, lazyClipsPlugin, loadClip } from "cubewarp/three";

import { loaderWith } from "./node-three.mjs";
import { pack, scratch, serve } from "./support.mjs";

function printRow(label, names) {
  const files = names.map((name) => readFileSync(join(scratch, name)));
  const total = (compress) => files.reduce((sum, file) => sum + compress(file).length, 0).toLocaleString("en");
  const sizes = [brotliCompressSync, (file) => gzipSync(file, { level: 9 }), (file) => file].map(total);
  console.log(`| ${[label, names.length, ...sizes].join(" | ")} |`);
}

const [source, clip, ...options] = process.argv.slice(2);
if (clip === undefined) {
  console.error("usage: node tests/web/first-pose.mjs MODEL CLIP [pack options]");
  process.exit(2);
}
pack(source, "whole.glb", ...options);
pack(source, "split/model.gltf", "--split-clips", ...options);

console.log("| Fetched | Files | Brotli 11 | gzip -9 | Uncompressed |\n| --- | ---: | ---: | ---: | ---: |");
printRow("One `.glb`", ["whole.glb"]);
const { url, requests } = await serve(scratch);
const gltf = await loaderWith(cubewarpPlugin, lazyClipsPlugin).loadAsync(`${url}split/model.gltf`);
printRow("Split: the JSON alone", requests.slice(0, 1));
printRow("Split: to the first sight of the model", requests);
await loadClip(gltf, clip);
printRow(`Split: to the first pose of "${clip}"`, requests);
printRow(
  "Split: everything",
  readdirSync(join(scratch, "split")).map((name) => `split/${name}`),
);
