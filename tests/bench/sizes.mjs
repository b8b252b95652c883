// Prints the tables of docs/sizes.md as Markdown, from the corpus in CUBEWARP_CORPUS. `./dev results` runs it.
//     node tests/bench/sizes.mjs TABLE...
import { join } from "node:path";

import { encode, payloadsOf, scratch } from "../web/support.mjs";
import { peerFrames, peerRotations } from "./peers.mjs";
import {
  brotliSize,
  figure,
  lastReport,
  modelsIn,
  poseError,
  printHead,
  printRow,
  range,
  reportPath,
  sum,
  whole,
} from "./tables.mjs";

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

const tables = { rotations, poses, frames, translations, curve };
for (const name of process.argv.slice(2)) await tables[name]();
