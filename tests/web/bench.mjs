// Times the decoder beside npm's meshoptimizer, on the same keys and to the same type. --json prints JSON.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { Document, NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS } from "@gltf-transform/extensions";
import { decodePayload } from "cubewarp";
import { MeshoptDecoder, MeshoptEncoder } from "meshoptimizer";

import { corpus, encode, largestDegrees, payloadsOf, sample, scratch } from "./support.mjs";

const bytesOf = (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

// One long track of unrelated rotations, as in the native benchmark's packed rows.
async function randomTrack(count) {
  let state = 1;
  const random = () => (state = (state * 48271) % 0x7fffffff) / 0x40000000 - 1;
  const keys = Array.from({ length: count }, () => [random(), random(), random(), random()]);
  const units = Float32Array.from(keys.flatMap((key) => key.map((value) => value / Math.hypot(...key))));

  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor("", buffer).setType(type).setArray(array);
  const sampler = document.createAnimationSampler().setInterpolation("STEP");
  sampler.setInput(accessor("SCALAR", Float32Array.from(keys.keys()))).setOutput(accessor("VEC4", units));
  const channel = document.createAnimationChannel().setTargetNode(document.createNode()).setTargetPath("rotation");
  document.createAnimation().addSampler(sampler).addChannel(channel.setSampler(sampler));
  await new NodeIO().write(join(scratch, "random.glb"), document);
  return join(scratch, "random.glb");
}

// The encoder keeps a source's component type, so snorm16 payloads take a source whose rotations are shorts.
async function withShortRotations(path) {
  const io = new NodeIO().registerExtensions(ALL_EXTENSIONS);
  const document = await io.read(path);
  for (const channel of document
    .getRoot()
    .listAnimations()
    .flatMap((clip) => clip.listChannels())) {
    const keys = channel.getSampler().getOutput();
    if (channel.getTargetPath() !== "rotation" || keys.getNormalized()) continue;
    keys.setArray(Int16Array.from(keys.getArray(), (value) => Math.round(32767 * value))).setNormalized(true);
  }
  await io.write(join(scratch, "shorts.glb"), document);
  return join(scratch, "shorts.glb");
}

// The peer gets the keys that we decode, so neither side decodes a repeated track twice. All of a model's tracks go
// in one stream at its highest level, which is the peer's best form, and at its default of 12 bits.
function prepare(source, options, Type) {
  const payloads = payloadsOf(encode(source, "coded.glb", ...options)).filter(({ mode }) => mode === "ROTATIONS");
  const ours = payloads.map(({ bytes }) => ({ bytes, to: decodePayload(bytes) }));
  const keys = new Type(new Uint8Array(Buffer.concat(ours.map(({ to }) => to))).buffer);
  const count = keys.length / 4;
  const floats = Float32Array.from(keys, (value) => (Type === Int16Array ? value / 32767 : value));
  const stream = MeshoptEncoder.encodeVertexBufferLevel(
    MeshoptEncoder.encodeFilterQuat(floats, count, 8, 12),
    count,
    8,
    3,
    1,
  );
  const shorts = new Int16Array(4 * count);

  const job = {
    count,
    ours() {
      for (const { bytes, to } of ours) decodePayload(bytes, to);
    },
    peer() {
      MeshoptDecoder.decodeGltfBuffer(bytesOf(shorts), count, 8, stream, "ATTRIBUTES", "QUATERNION");
      if (Type === Float32Array) toFloats(shorts, floats);
    },
  };
  job.peer();
  assert.ok(largestDegrees(shorts, keys) < 0.15, "the two sides decode to different keys");
  return job;
}

// meshoptimizer gives only shorts, and three.js turns them into floats with a loop like this one.
function toFloats(shorts, floats) {
  for (let i = 0; i < shorts.length; i++) floats[i] = shorts[i] * (1 / 32767);
}

// The sides take turns, and each keeps its fastest pass: that is the one that a busy machine disturbed least.
function race(name, jobs) {
  const best = { ours: Infinity, peer: Infinity };
  for (const end = performance.now() + 2000; performance.now() < end;) {
    for (const side of ["ours", "peer"]) {
      const start = performance.now();
      for (const job of jobs) job[side]();
      best[side] = Math.min(best[side], performance.now() - start);
    }
  }
  const keys = jobs.reduce((sum, { count }) => sum + count, 0);
  return { name, keys, ours_ns: (1e6 * best.ours) / keys, peer_ns: (1e6 * best.peer) / keys };
}

await Promise.all([MeshoptDecoder.ready, MeshoptEncoder.ready]);
const models = existsSync(corpus) ? readdirSync(corpus).map((name) => join(corpus, name)) : [sample("SkinnedWalk")];
const clips = models.filter((name) => name.endsWith(".glb"));
const inputs = {
  packed_track: [[await randomTrack(1 << 14)], ["--rotation-bits", "32"]],
  packed_clips: [clips, ["--layout", "packed"]],
  stream_clips: [clips, ["--layout", "stream"]],
};

const rows = [];
for (const [name, [sources, options]] of Object.entries(inputs)) {
  const floats = sources.map((source) => prepare(source, options, Float32Array));
  const shorts = [];
  for (const source of sources) shorts.push(prepare(await withShortRotations(source), options, Int16Array));
  rows.push(race(`${name}_float32`, floats), race(`${name}_snorm16`, shorts));
}
if (process.argv.includes("--json")) {
  console.log(JSON.stringify(rows));
} else {
  for (const { name, keys, ours_ns, peer_ns } of rows) {
    const times = `${ours_ns.toFixed(2)} ns a key, meshoptimizer ${peer_ns.toFixed(2)} ns`;
    console.log(`${name}: ${times}: ${(peer_ns / ours_ns).toFixed(2)}x its speed, over ${keys} keys`);
  }
}
