// Prints the tables of docs/results.md as Markdown, from the corpus in CUBEWARP_CORPUS. `./dev results whole` runs it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { decode, encode, pack, readGlb, root } from "../web/support.mjs";
import { draco, expandKhrMeshopt, gltfpack } from "./peers.mjs";
import {
  brotliSize,
  cubewarp,
  figure,
  lastReport,
  modelsIn,
  poseError,
  printHead,
  printRow,
  range,
  reportPath,
  sum,
} from "./tables.mjs";

const kilobytes = (size) => (size / 1000).toFixed(1);

// No tool changes images here, and they would drown the rest.
function sizeWithoutImages(path) {
  const { json, binary } = readGlb(path);
  const rest = Buffer.from(binary);
  for (const { bufferView } of (json.images ?? []).filter((image) => "bufferView" in image)) {
    const { byteOffset = 0, byteLength } = json.bufferViews[bufferView];
    rest.fill(0, byteOffset, byteOffset + byteLength);
  }
  return brotliSize(Buffer.concat([Buffer.from(JSON.stringify(json)), rest]));
}

// The error is the furthest that a vertex or a joint strays, with each file's own meshes.
function measure(source, { path, plain = path }) {
  cubewarp("compare", source, plain, "--tolerance", "100%", "--report", reportPath);
  return { size: sizeWithoutImages(path), error: lastReport().surface.largest_distance };
}

const gltfpackWith =
  (...options) =>
  (source) => {
    const path = gltfpack(source, "peer.glb", "-cz", "-kn", ...options);
    return { path, plain: expandKhrMeshopt(path) };
  };
// Without clips, -af changes nothing.
const staticPeers = { gltfpack: gltfpackWith(), Draco: draco };
const animatedPeers = { "gltfpack `-af 0`": gltfpackWith("-af", "0"), ...staticPeers };

// For each peer: its size and error, and our size at that error. Null for a peer that has nothing to do.
async function contest(source, peers) {
  const results = [];
  for (const write of Object.values(peers)) {
    const file = await write(source);
    const peer = file && measure(source, file);
    const matched = peer && pack(source, "ours.glb", "--tolerance", peer.error, "--position-error", peer.error);
    results.push(peer && { ...peer, matched: sizeWithoutImages(matched) });
  }
  return { ours: measure(source, { path: pack(source, "ours.glb") }), results };
}

async function printFiles(title, models, peers) {
  printHead(
    title,
    "Source",
    "`pack`",
    "Error",
    ...Object.keys(peers).flatMap((peer) => [peer, "Error", "`pack` at it"]),
  );
  const rows = [];
  for (const { name, path } of models) {
    const { ours, results } = await contest(path, peers);
    const cellsOf = ({ size, error }) => [kilobytes(size), figure(error)];
    const theirs = results.flatMap((peer) => (peer ? [...cellsOf(peer), kilobytes(peer.matched)] : ["", "", ""]));
    printRow(name, kilobytes(sizeWithoutImages(decode(path, "source.glb"))), ...cellsOf(ours), ...theirs);
    rows.push({ ours, results });
  }
  return { rows, peers };
}

// Returns our share of gltfpack's bytes at its error, for each group.
function printRatios(groups) {
  console.log("\n## Summary\n");
  printRow("Models", "Peer", "At the peer's error", "By file", "At our defaults", "By file");
  printRow("---", "---", ...Array(4).fill("---:"));
  return Object.entries(groups).map(([group, { rows, peers }]) => {
    const shares = Object.keys(peers).map((peer, i) => {
      const own = rows.filter(({ results }) => results[i]);
      const theirs = own.map(({ results }) => results[i].size);
      const sides = [own.map(({ results }) => results[i].matched), own.map(({ ours }) => ours.size)];
      const cellsOf = (sizes) => [
        `**${(sum(sizes) / sum(theirs)).toFixed(2)}**`,
        range(sizes.map((size, k) => size / theirs[k])),
      ];
      printRow(group, peer, ...sides.flatMap(cellsOf));
      return sum(sides[0]) / sum(theirs);
    });
    return [group, shares[0]];
  });
}

function withImports(entry) {
  const paths = new Set([entry]);
  for (const path of paths) {
    for (const [, name] of readFileSync(join(root, path), "utf8").matchAll(/ from "\.\/(.*)";$/gm))
      paths.add(join(path, "..", name));
  }
  return [...paths];
}

// What a page with three.js downloads beside the engine, as each package ships it.
function printDecoders(shares) {
  const theirs = (...names) => names.map((name) => `node_modules/three/examples/jsm/${name}`);
  const decoders = {
    "`cubewarp/three`": withImports("decoder/web/dist/three.js"),
    meshoptimizer: theirs("libs/meshopt_decoder.module.js"),
    Draco: theirs("libs/draco/gltf/draco_wasm_wrapper.js", "libs/draco/gltf/draco_decoder.wasm"),
  };
  console.log("\n## Decoders\n\n| Decoder | Brotli | gzip |\n| --- | ---: | ---: |");
  const [ourSize, meshoptSize] = Object.entries(decoders).map(([name, paths]) => {
    const bytes = Buffer.concat(paths.map((path) => readFileSync(join(root, path))));
    printRow(name, kilobytes(brotliSize(bytes)), kilobytes(gzipSync(bytes, { level: 9 }).length));
    return brotliSize(bytes);
  });
  console.log();
  for (const [group, share] of shares) {
    const even = (ourSize - meshoptSize) / (1 - share);
    console.log(`${group}: ours has paid for itself at ${(even / 1000).toFixed(0)} KB of gltfpack's files.`);
  }
}

function printEncoded(models) {
  printHead("Files from encode", "`encode`", "With `--meshopt`", "Pose error");
  for (const { name, path } of models) {
    const files = [encode(path, "ours.glb"), encode(path, "meshopt.glb", "--meshopt")];
    printRow(name, ...files.map(sizeWithoutImages).map(kilobytes), figure(poseError(path, files[0])));
  }
}

const groups = {
  Animated: await printFiles("Animated models", modelsIn("animation"), animatedPeers),
  Static: await printFiles("Static models", modelsIn("tangents"), staticPeers),
};
printDecoders(printRatios(groups));
printEncoded(modelsIn("animation"));
