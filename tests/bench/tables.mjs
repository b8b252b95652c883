// What the scripts that print the manual's size tables share.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";

import { corpus, root, scratch } from "../web/support.mjs";

export const reportPath = join(scratch, "report.json");
export const lastReport = () => JSON.parse(readFileSync(reportPath));

export const brotliSize = (bytes) =>
  brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } }).length;
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const whole = (value) => Math.round(value).toLocaleString("en");
export const figure = (value, digits = 2) => String(Number(value.toPrecision(digits)));
export const range = (ratios) => `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
export const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);

export function printHead(title, ...columns) {
  console.log(`\n## ${title}\n`);
  printRow("Model", ...columns);
  printRow("---", ...columns.map(() => "---:"));
}

export function modelsIn(part) {
  const folder = join(dirname(corpus), part);
  const names = readdirSync(folder, { recursive: true }).filter((name) => /\.(glb|gltf)$/.test(name));
  if (names.length === 0) throw new Error(`${folder} has no models`);
  return names.sort().map((name) => ({ name: parse(name).name, path: join(folder, name) }));
}

export const cubewarp = (...words) => execFileSync(join(root, "build/bin/cubewarp"), words, { stdio: "pipe" });

export function poseError(source, result) {
  cubewarp("compare", source, result, "--report", reportPath);
  return lastReport().pose.largest_distance;
}
