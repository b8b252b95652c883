// Times the decoder beside npm's meshoptimizer, on the same keys, at its error and to the same type.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { Document, NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS } from "@gltf-transform/extensions";
import { decodePayload } from "cubewarp";
import { MeshoptDecoder, MeshoptEncoder } from "meshoptimizer";

import { peerRotations } from "../bench/peers.mjs";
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

// We encode the source at the error that the peer has on it. The peer is timed on the keys that we decode, so neither
// side decodes a repeated track twice. All of a model's tracks go in one stream at its highest level, which is the
// peer's best form, and at its default of 12 bits.
async function prepare(source, layout, Type) {
  const peerDegrees = (await peerRotations(source)).degrees;
  const report = join(scratch, "report.json");
  const coded = encode(source, "coded.glb", "--layout", layout, "--rotation-error", peerDegrees, "--report", report);
  const payloads = payloadsOf(coded).filter(({ mode }) => mode === "ROTATIONS");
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
    errors: { ours: JSON.parse(readFileSync(report)).tracks.largest_degrees, peer: peerDegrees },
    ours() {
      for (const { bytes, to } of ours) decodePayload(bytes, to);
    },
    peer() {
      MeshoptDecoder.decodeGltfBuffer(bytesOf(shorts), count, 8, stream, "ATTRIBUTES", "QUATERNION");
      if (Type === Float32Array) toFloats(shorts, floats);
    },
  };
  assert.ok(job.errors.ours <= job.errors.peer, "our error is the larger");
  job.peer();
  assert.ok(largestDegrees(shorts, keys) < 0.15, "the two sides decode to different keys");
  return job;
}

// meshoptimizer gives only shorts, and three.js turns them into floats with a loop like this one.
function toFloats(shorts, floats) {
  for (let i = 0; i < shorts.length; i++) floats[i] = shorts[i] * (1 / 32767);
}

// The sides take turns, and each keeps its fastest pass in processor time: the one that a busy machine disturbed least.
function race(name, data, jobs) {
  const best = { ours: Infinity, peer: Infinity };
  for (const end = performance.now() + 4000; performance.now() < end;) {
    for (const side of ["ours", "peer"]) {
      const start = process.cpuUsage();
      for (const job of jobs) job[side]();
      const { user, system } = process.cpuUsage(start);
      best[side] = Math.min(best[side], user + system);
    }
  }
  const keys = jobs.reduce((sum, { count }) => sum + count, 0);
  const [ours_ns, peer_ns] = [best.ours, best.peer].map((microseconds) => (1e3 * microseconds) / keys);
  const [ours_error, peer_error] = ["ours", "peer"].map((side) => Math.max(...jobs.map(({ errors }) => errors[side])));
  return { name, keys, ours_ns, peer_ns, ours_error, peer_error, data };
}

export async function payloadRows() {
  await Promise.all([MeshoptDecoder.ready, MeshoptEncoder.ready]);
  const names = existsSync(corpus) ? readdirSync(corpus).filter((name) => name.endsWith(".glb")) : [];
  const clips = { data: "corpus", sources: names.map((name) => join(corpus, name)) };
  if (names.length === 0) {
    console.error(`no models in ${corpus}, so a generated sample stands in; name a corpus in CUBEWARP_CORPUS`);
    Object.assign(clips, { data: "generated", sources: [sample("SkinnedWalk")] });
  }
  const inputs = {
    packed_track: { data: "generated", sources: [await randomTrack(1 << 14)], layout: "packed" },
    packed_clips: { ...clips, layout: "packed" },
    stream_clips: { ...clips, layout: "stream" },
  };

  const rows = [];
  for (const [name, { data, sources, layout }] of Object.entries(inputs)) {
    const [floats, shorts] = [[], []];
    for (const source of sources) {
      floats.push(await prepare(source, layout, Float32Array));
      shorts.push(await prepare(await withShortRotations(source), layout, Int16Array));
    }
    rows.push(race(`${name}_float32`, data, floats), race(`${name}_snorm16`, data, shorts));
  }
  return rows;
}

export function printPayloadRows(rows) {
  console.log("| Row | Data | Our error | Peer's error | Ours, ns | Peer, ns | Speed |");
  console.log("| --- | --- | ---: | ---: | ---: | ---: | ---: |");
  for (const { name, data, ours_ns, peer_ns, ours_error, peer_error } of rows) {
    const errors = [ours_error, peer_error].map((degrees) => `${degrees.toPrecision(3)}°`);
    const times = [ours_ns.toFixed(1), peer_ns.toFixed(1), `${(peer_ns / ours_ns).toFixed(2)}×`];
    console.log(`| ${[`\`${name}\``, data, ...errors, ...times].join(" | ")} |`);
  }
}
