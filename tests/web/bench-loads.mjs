// Times three.js from a file's bytes to a scene with all its clips: `cubewarp pack` beside `gltfpack -cc -kn -af 0`.
// Images are not decoded on either side.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { brotliCompressSync } from "node:zlib";

import { gltfpack } from "../bench/peers.mjs";
import { loadTimed } from "./timed-load.mjs";
import { character, pack, root } from "./support.mjs";

// Two characters with many clips, and two with one.
const models = ["KayKitKnight", "Mesh2MotionHuman", "CesiumMan", "PhoenixBird"];
const sides = ["ours", "peer"];
const megabitRates = [10, 100];

// The sides take turns, and each keeps its fastest: the one that a busy machine disturbed least.
async function fastest(turns, milliseconds) {
  const best = { ours: Infinity, peer: Infinity };
  for (let turn = 0; turn < turns; turn++) {
    for (const side of sides) best[side] = Math.min(best[side], await milliseconds(side));
  }
  return best;
}

async function measure(source) {
  const paths = { ours: pack(source, "ours.glb"), peer: gltfpack(source, "peer.glb", "-cc", "-kn", "-af", "0") };
  const [ours, peer] = [await loadTimed("ours", paths.ours), await loadTimed("peer", paths.peer)];
  assert.equal(ours.gltf.animations.length, peer.gltf.animations.length);

  const script = join(root, "tests/web/timed-load.mjs");
  const first = await fastest(7, (side) => Number(execFileSync(process.execPath, [script, side, paths[side]])));
  const again = await fastest(60, async (side) => (await loadTimed(side, paths[side])).milliseconds);
  const [ours_bytes, peer_bytes] = sides.map((side) => brotliCompressSync(readFileSync(paths[side])).length);
  return {
    name: `three_load_${basename(source, ".glb")}`,
    clips: ours.gltf.animations.length,
    ...{ ours_ns: 1e6 * again.ours, peer_ns: 1e6 * again.peer },
    ...{ ours_first_ns: 1e6 * first.ours, peer_first_ns: 1e6 * first.peer },
    ...{ ours_bytes, peer_bytes },
  };
}

export async function loadRows() {
  const rows = [];
  for (const source of new Set(models.map(character).filter((path) => existsSync(path)))) rows.push(await measure(source));
  return rows;
}

export function printLoadRows(rows) {
  const print = (...cells) => console.log(`| ${cells.join(" | ")} |`);
  const printHead = (...cells) => [cells, cells.map((_, i) => (i ? "---:" : "---"))].forEach((row) => print(...row));
  const model = ({ name }) => name.replace("three_load_", "");
  const race = (ours, peer, digits) =>
    [ours, peer].map((ns) => (ns / 1e6).toFixed(digits)).concat(`${(peer / ours).toFixed(2)}×`);

  printHead("Model", "Clips", "First load, ms", "gltfpack's", "Speed", "Later loads, ms", "gltfpack's", "Speed");
  for (const row of rows) {
    const first = race(row.ours_first_ns, row.peer_first_ns, 1);
    print(model(row), row.clips, ...first, ...race(row.ours_ns, row.peer_ns, 1));
  }

  console.log();
  const columns = megabitRates.flatMap((rate) => [`At ${rate} Mbit/s, ms`, "gltfpack's", "Speed"]);
  printHead("Model", "Brotli bytes", "gltfpack's", ...columns);
  for (const row of rows) {
    const total = (side, rate) => (8000 * row[`${side}_bytes`]) / rate + row[`${side}_first_ns`];
    const times = megabitRates.flatMap((rate) => race(total("ours", rate), total("peer", rate), 0));
    print(model(row), ...sides.map((side) => row[`${side}_bytes`].toLocaleString("en")), ...times);
  }
}
