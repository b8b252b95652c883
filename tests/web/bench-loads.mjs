// Times three.js from a file's bytes to a scene with all its clips: `cubewarp pack` beside `gltfpack -cc -kn -af 0`.
// Images are not decoded on either side.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

import { gltfpack } from "../bench/peers.mjs";
import { brotliSize, printRow } from "../bench/tables.mjs";
import { loadTimed } from "./timed-load.mjs";
import { character, pack, root } from "./support.mjs";

// Two characters with many clips, and two with one.
const models = ["KayKitKnight", "Mesh2MotionHuman", "CesiumMan", "PhoenixBird"];
const sides = ["ours", "peer"];
const megabitRates = [10, 100];

// The sides take turns, and each keeps its fastest: the one that a busy machine disturbed least.
// `time` gives milliseconds by name, and the result has nanoseconds under keys such as `ours_first_ns`.
async function fastest(turns, time) {
  const best = {};
  for (let turn = 0; turn < turns; turn++) {
    for (const side of sides) {
      for (const [name, milliseconds] of Object.entries(await time(side))) {
        const key = name === "later" ? `${side}_ns` : `${side}_${name}_ns`;
        best[key] = Math.min(best[key] ?? Infinity, 1e6 * milliseconds);
      }
    }
  }
  return best;
}

async function measure(source) {
  const paths = { ours: pack(source, "ours.glb"), peer: gltfpack(source, "peer.glb", "-cc", "-kn", "-af", "0") };
  const [ours, peer] = [await loadTimed("ours", paths.ours), await loadTimed("peer", paths.peer)];
  assert.equal(ours.gltf.animations.length, peer.gltf.animations.length);

  const script = join(root, "tests/web/timed-load.mjs");
  const first = await fastest(15, (side) => JSON.parse(execFileSync(process.execPath, [script, side, paths[side]])));
  const later = await fastest(60, async (side) => ({ later: (await loadTimed(side, paths[side])).milliseconds }));
  const [ours_bytes, peer_bytes] = sides.map((side) => brotliSize(readFileSync(paths[side])));
  return {
    name: `three_load_${basename(source, ".glb")}`,
    clips: ours.gltf.animations.length,
    ...later,
    ...first,
    ...{ ours_bytes, peer_bytes },
  };
}

export async function loadRows() {
  const rows = [];
  for (const source of new Set(models.map(character).filter((path) => existsSync(path))))
    rows.push(await measure(source));
  return rows;
}

// Each cell has ours, gltfpack's, and for times how many times as fast ours is.
export function printLoadRows(rows) {
  const race = (digits, nanoseconds) => {
    const [ours, peer] = sides.map((side) => nanoseconds(side) / 1e6);
    return `${ours.toFixed(digits)} / ${peer.toFixed(digits)}, **${(peer / ours).toFixed(2)}×**`;
  };
  const columns = [
    "Clips",
    "Kilobytes",
    "Import",
    "First load",
    "Later loads",
    ...megabitRates.map((rate) => `At ${rate} Mbit/s`),
  ];
  printRow("Model", ...columns);
  printRow("---", ...columns.map(() => "---:"));
  for (const row of rows) {
    printRow(
      row.name.replace("three_load_", ""),
      row.clips,
      sides.map((side) => (row[`${side}_bytes`] / 1000).toFixed(0)).join(" / "),
      sides.map((side) => (row[`${side}_import_ns`] / 1e6).toFixed(1)).join(" / "),
      race(1, (side) => row[`${side}_first_ns`]),
      race(1, (side) => row[`${side}_ns`]),
      ...megabitRates.map((rate) => race(0, (side) => (8000 * row[`${side}_bytes`]) / rate + row[`${side}_first_ns`])),
    );
  }
}
