// What the web tests and the benchmark share: paths, the encoder, a static server, and keys as three.js loads them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const extension = "CUBEWARP_rotation_compression";
export const root = fileURLToPath(new URL("../..", import.meta.url));
/** The animated models of the corpus that docs/corpus.md lists. */
export const corpus = resolve(root, process.env.CUBEWARP_CORPUS ?? "../shared/corpus", "animation");

export const sample = (name) => join(root, `samples/Models/${name}/glTF-Binary/${name}.glb`);

/** The corpus's model of this name, or a sample with two clips where there is no corpus. */
export const character = (name) => (existsSync(corpus) ? join(corpus, `${name}.glb`) : sample("SkinnedWalk"));

/** A folder that is removed when this process ends. */
export const scratch = mkdtempSync(join(tmpdir(), "cubewarp-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true, maxRetries: 5 }));

function writeWith(command) {
  return (source, name, ...options) => {
    const output = join(scratch, name);
    execFileSync(join(root, "build/bin/cubewarp"), [command, source, output, ...options], { stdio: "pipe" });
    return output;
  };
}

/** Each takes a source, a name in the scratch folder and options, runs that command, and returns the output's path. */
export const [encode, pack, decode] = ["encode", "pack", "decode"].map(writeWith);

export function readGlb(path) {
  const file = readFileSync(path);
  const end = 20 + file.readUInt32LE(12);
  return { json: JSON.parse(file.subarray(20, end)), binary: file.subarray(end + 8) };
}

/** Each once, though a mesh's has several views. */
export function payloadsOf(path) {
  const { json, binary } = readGlb(path);
  const codings = json.bufferViews.flatMap((view) => view.extensions?.[extension] ?? []);
  return [...new Map(codings.map((coding) => [coding.byteOffset ?? 0, coding])).values()].map(
    ({ byteOffset = 0, byteLength, mode }) => ({
      mode,
      bytes: binary.subarray(byteOffset, byteOffset + byteLength),
    }),
  );
}

/** The ways that a request can go wrong. Each turns a file's bytes into a status and a body. */
export const faults = {
  unavailable: () => [503],
  empty: () => [200],
  short: (bytes) => [200, bytes.subarray(0, bytes.length >> 1)],
  // Longer than the file, so that its length gives nothing away.
  page: (bytes) => [200, `\uFEFF\n<!DOCTYPE html><title>Sign in</title>${" ".repeat(bytes.length)}`],
};

/** Serves a folder on the loopback address. `requests` has each path asked for, and `broken` maps paths to faults. */
export async function serve(folder) {
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };
  const requests = [];
  const broken = new Map();
  const server = createServer((request, response) => {
    const name = new URL(request.url, "http://localhost").pathname.slice(1);
    const path = join(folder, name);
    requests.push(name);
    if (!existsSync(path)) return response.writeHead(404).end();
    const [status, body] = broken.get(name)?.(readFileSync(path)) ?? [200, readFileSync(path)];
    response.writeHead(status, {
      "content-type": types[extname(name)] ?? "application/octet-stream",
      connection: "close",
    });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/`, requests, broken };
}

/** The angle between two rotations, whatever their lengths and signs. */
export function degreesBetween(a, b) {
  const sign = Math.sign(a.reduce((sum, value, i) => sum + value * b[i], 0)) || 1;
  const [aLength, bLength] = [Math.hypot(...a), sign * Math.hypot(...b)];
  const chord = Math.hypot(...Array.from(a, (value, i) => value / aLength - b[i] / bLength));
  return (4 * Math.asin(chord / 2) * 180) / Math.PI;
}

export function largestDegrees(keys, sourceKeys) {
  assert.equal(keys.length, sourceKeys.length);
  let largest = 0;
  for (let i = 0; i < keys.length; i += 4) {
    const [a, b] = [keys, sourceKeys].map((values) => Array.from(values.slice(i, i + 4)));
    if (a.some((value, k) => value !== b[k])) largest = Math.max(largest, degreesBetween(a, b));
  }
  return largest;
}

/** Rotations must be within the default bound, and all else equal. Returns the largest angle. */
export function assertSameClip(clip, source) {
  assert.equal(clip.name, source.name);
  assert.equal(clip.tracks.length, source.tracks.length);
  let largest = 0;
  source.tracks.forEach(({ name, times, values }, i) => {
    const track = clip.tracks[i];
    assert.deepEqual([track.name, track.times], [name, times]);
    if (name.endsWith(".quaternion")) largest = Math.max(largest, largestDegrees(track.values, values));
    else assert.deepEqual(track.values, values);
  });
  assert.ok(largest <= 0.05, `${clip.name} is ${largest}° from its source`);
  return largest;
}

function firstDifference(actual, expected, path = "") {
  if (typeof actual === "number" && Math.abs(actual - expected) <= 2 ** -19) return undefined;
  if (typeof actual !== "object" || !actual || !expected)
    return actual === expected ? undefined : `${path}: ${actual} is not ${expected}`;
  const isList = ArrayBuffer.isView(actual);
  if (isList && actual.length !== expected.length) return `${path}: the lengths differ`;
  for (const key of isList ? actual.keys() : new Set([actual, expected].flatMap(Object.keys))) {
    const difference = actual[key] !== expected[key] && firstDifference(actual[key], expected[key], `${path}/${key}`);
    if (difference) return difference;
  }
  return undefined;
}

/** A deep comparison, which lets numbers differ by the specification's tolerance between two decoders. */
export function assertAlike(actual, expected) {
  assert.equal(firstDifference(actual, expected), undefined);
}

/** One packed track of 0-bit codes: any number of identity keys in 21 bytes. */
export function identities(count) {
  const varint = [0, 7, 14, 21, 28].map((shift) => ((count >>> shift) & 127) | (shift < 28 ? 128 : 0));
  return Uint8Array.of(1, 0, 0, ...varint, 0, 1, ...varint, 1, 1, 0, 1, 0, 1, 0);
}
