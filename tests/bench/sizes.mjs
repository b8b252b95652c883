// Prints the tables of docs/sizes.md as Markdown, from the corpus in CUBEWARP_CORPUS. `./dev results` runs it.
//     node tests/bench/sizes.mjs TABLE...
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";

import { corpus, encode, payloadsOf, readGlb, root, scratch } from "../web/support.mjs";
import { expandKhrMeshopt, gltfpack, peerFrames, peerRotations } from "./peers.mjs";

const reportPath = join(scratch, "report.json");
const lastReport = () => JSON.parse(readFileSync(reportPath));

const brotliSize = (bytes) => brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } }).length;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const whole = (value) => Math.round(value).toLocaleString("en");
const figure = (value, digits = 2) => String(Number(value.toPrecision(digits)));
const range = (ratios) => `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);

function printHead(title, ...columns) {
  console.log(`\n## ${title}\n`);
  printRow("Model", ...columns);
  printRow("---", ...columns.map(() => "---:"));
}

function modelsIn(part) {
  const folder = join(dirname(corpus), part);
  const names = readdirSync(folder, { recursive: true }).filter((name) => /\.(glb|gltf)$/.test(name));
  if (names.length === 0) throw new Error(`${folder} has no models`);
  return names.sort().map((name) => ({ name: parse(name).name, path: join(folder, name) }));
}

const cubewarp = (...words) => execFileSync(join(root, "build/bin/cubewarp"), words, { stdio: "pipe" });

function poseError(source, result) {
  cubewarp("compare", source, result, "--report", reportPath);
  return lastReport().pose.largest_distance;
}

// The payloads of one mode that `encode` writes with these options, end to end.
function ourBytes(source, mode, ...options) {
  const payloads = payloadsOf(encode(source, "ours.glb", "--layout", "stream", "--report", reportPath, ...options));
  return Buffer.concat(payloads.filter((payload) => payload.mode === mode).map(({ bytes }) => bytes));
}

// One table at equal error. `contest` gives, for a model, its items, both errors and both sides' bytes.
async function printContest(title, models, unit, contest) {
  const sizes = ["Ours after Brotli", "Peer after Brotli", "Ratio", "Ratio before Brotli"];
  printHead(title, "Items", "Our error", "Peer's error", ...sizes);
  const rows = [];
  for (const { name, path } of models) {
    const result = await contest(path);
    if (result === null) continue;
    const { items, errors, bytes } = result;
    const row = { brotli: bytes.map(brotliSize), raw: bytes.map(({ length }) => length) };
    const ratios = [row.brotli, row.raw].map(([ours, peer]) => (ours / peer).toFixed(2));
    printRow(
      name,
      whole(items),
      ...errors.map((error) => figure(error, 3) + unit),
      ...row.brotli.map(whole),
      ...ratios,
    );
    rows.push(row);
  }
  const totals = (kind) => [0, 1].map((side) => sum(rows.map((row) => row[kind][side])));
  const ratio = ([ours, peer]) => ours / peer;
  const kinds = ["brotli", "raw"];
  const overall = kinds.map((kind) => `**${ratio(totals(kind)).toFixed(2)}**`);
  printRow("**Sum**", "", "", "", ...totals("brotli").map(whole), ...overall);
  printRow("**Range**", "", "", "", "", "", ...kinds.map((kind) => range(rows.map((row) => ratio(row[kind])))));
}

const rotations = () =>
  printContest("Rotations at equal angle", modelsIn("animation"), "°", async (path) => {
    const peer = await peerRotations(path);
    if (peer === null) return null;
    const ours = ourBytes(path, "ROTATIONS", "--rotation-error", peer.degrees);
    return {
      items: peer.items,
      errors: [lastReport().tracks.largest_degrees, peer.degrees],
      bytes: [ours, peer.bytes],
    };
  });

const poses = () =>
  printContest("Rotations at equal pose error", modelsIn("animation"), "", async (path) => {
    const peer = await peerRotations(path);
    if (peer === null) return null;
    await peer.write(join(scratch, "peer.glb"));
    const distance = poseError(path, join(scratch, "peer.glb"));
    const ours = ourBytes(path, "ROTATIONS", "--pose-error", distance);
    return { items: peer.items, errors: [lastReport().pose.largest_distance, distance], bytes: [ours, peer.bytes] };
  });

const frames = () =>
  printContest("Frames at equal angle", [...modelsIn("animation"), ...modelsIn("tangents")], "°", async (path) => {
    const peer = await peerFrames(path);
    if (peer === null) return null;
    const ours = ourBytes(path, "FRAMES", "--frame-error", peer.degrees);
    return {
      items: peer.items,
      errors: [lastReport().frames.largest_degrees, peer.degrees],
      bytes: [ours, peer.bytes],
    };
  });

// Neither tool changes images here, and they would drown the rest.
function sizeWithoutImages(path) {
  const { json, binary } = readGlb(path);
  const rest = Buffer.from(binary);
  for (const { bufferView } of (json.images ?? []).filter((image) => "bufferView" in image)) {
    const { byteOffset = 0, byteLength } = json.bufferViews[bufferView];
    rest.fill(0, byteOffset, byteOffset + byteLength);
  }
  return brotliSize(Buffer.concat([Buffer.from(JSON.stringify(json)), rest]));
}

function files() {
  const sides = ["Ours", "gltfpack `-af 0`", "gltfpack", "Both"];
  printHead("Whole files", "Source", "Ours with `--meshopt`", ...sides.flatMap((side) => [side, "Error"]));
  const options = ["--layout", "stream", "--frame-error", "1"];
  const rows = modelsIn("animation").map(({ name, path }) => {
    const measure = (result, plain = result) => ({ size: sizeWithoutImages(result), error: poseError(path, plain) });
    const measurePeer = (result) => measure(result, expandKhrMeshopt(result));
    const fine = gltfpack(path, "fine.glb", "-cc", "-kn", "-af", "0", "-ar", "16");
    const results = [
      measure(encode(path, "ours.glb", ...options)),
      measurePeer(gltfpack(path, "peer.glb", "-cz", "-kn", "-af", "0")),
      measurePeer(gltfpack(path, "peer.glb", "-cz", "-kn")),
      measure(encode(fine, "both.glb", ...options)),
    ];
    const others = [path, encode(path, "ours.glb", "--meshopt", ...options)].map(sizeWithoutImages);
    const kilobytes = (size) => (size / 1000).toFixed(1);
    printRow(name, ...others.map(kilobytes), ...results.flatMap(({ size, error }) => [kilobytes(size), figure(error)]));
    return results;
  });

  console.log(
    "\n| Over gltfpack `-af 0` | Size, summed | Size, by file | Pose error, by file |\n| --- | ---: | ---: | ---: |",
  );
  for (const side of [0, 2, 3]) {
    const total = (column) => sum(rows.map((row) => row[column].size));
    const byFile = (key) => range(rows.map((row) => row[side][key] / row[1][key]));
    printRow(sides[side], (total(side) / total(1)).toFixed(2), byFile("size"), byFile("error"));
  }
}

// The furthest that a vertex or a joint strays, with each file's own meshes.
function surfaceError(source, result) {
  cubewarp("compare", source, result, "--tolerance", "100%", "--report", reportPath);
  return lastReport().surface.largest_distance;
}

function packed() {
  printHead("Packed files", "Error", "gltfpack", "Ours", "Ratio", "Our JSON, uncompressed", "Our clips, uncompressed");
  const rows = modelsIn("animation").map(({ name, path }) => {
    const peer = gltfpack(path, "peer.glb", "-cz", "-kn", "-af", "0");
    const error = surfaceError(path, expandKhrMeshopt(peer));
    const ours = join(scratch, "ours.glb");
    cubewarp("pack", path, ours, "--tolerance", error, "--report", reportPath);
    const sizes = [peer, ours].map(sizeWithoutImages);
    const parts = [JSON.stringify(readGlb(ours).json).length, lastReport().clips.bytes_after];
    printRow(name, figure(error), ...sizes.map(whole), (sizes[1] / sizes[0]).toFixed(2), ...parts.map(whole));
    return sizes;
  });
  const totals = [0, 1].map((side) => sum(rows.map((row) => row[side])));
  printRow("**Sum**", "", ...totals.map(whole), `**${(totals[1] / totals[0]).toFixed(2)}**`, "", "");
}

function translations() {
  printHead("Translations and scales", "Keys", "Bytes after Brotli", "Before Brotli", "Bits a key, before Brotli");
  for (const { name, path } of modelsIn("animation")) {
    const bytes = ourBytes(path, "VECTORS", "--translation-error", "0.1mm");
    if (bytes.length === 0) continue;
    const { items } = lastReport().vectors;
    printRow(name, ...[items, brotliSize(bytes), bytes.length].map(whole), ((8 * bytes.length) / items).toFixed(1));
  }
}

// For the plot: bits a key at each of the peer's precisions, against the mean of the files' largest errors.
async function curve() {
  console.log("peer_bits\tdegrees\tours\tours_brotli\tpeer\tpeer_brotli");
  for (let bits = 8; bits <= 15; bits++) {
    const points = [];
    for (const { path } of modelsIn("animation")) {
      const peer = await peerRotations(path, bits);
      if (peer === null) continue;
      const sides = [ourBytes(path, "ROTATIONS", "--rotation-error", peer.degrees), peer.bytes];
      points.push([peer.items, peer.degrees, ...sides.flatMap((bytes) => [bytes.length, brotliSize(bytes)])]);
    }
    const [keys, degrees, ...sizes] = points[0].map((_, column) => sum(points.map((point) => point[column])));
    const rates = sizes.map((size) => ((8 * size) / keys).toFixed(2));
    console.log([bits, (degrees / points.length).toFixed(4), ...rates].join("\t"));
  }
}

const tables = { packed, files, rotations, poses, frames, translations, curve };
for (const name of process.argv.slice(2)) await tables[name]();
