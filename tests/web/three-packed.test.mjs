// Packed clips in three.js, against what its own loader makes of the file that `cubewarp decode` writes.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { decodePayload } from "cubewarp";
import { clipNames, cubewarpPlugin, lazyClipsPlugin, loadClip } from "cubewarp/three";
import { NumberKeyframeTrack } from "three";

import { writeEveryChannel } from "./every-channel.mjs";
import { loaderWith } from "./node-three.mjs";
import {
  assertAlike,
  character,
  decode,
  extension,
  faults,
  pack,
  payloadsOf,
  readGlb,
  sample,
  scratch,
  serve,
} from "./support.mjs";

const server = await serve(scratch);
const everyChannel = writeEveryChannel();

function load(name, ...plugins) {
  server.requests.length = 0;
  return loaderWith(...plugins).loadAsync(server.url + name);
}

function loadDecoded(name, ...plugins) {
  decode(join(scratch, name), "decoded.glb");
  return load("decoded.glb", ...plugins);
}

const describe = ({ name, duration, blendMode, userData, tracks }) => ({
  ...{ name, duration, blendMode, userData },
  tracks: tracks.map((track) => ({
    ...track,
    kind: track.constructor.name,
    createInterpolant: track.createInterpolant().constructor.name,
  })),
});

test("the test's model has a channel of each kind", () => {
  const path = pack(everyChannel, "every.glb");
  const kinds = payloadsOf(path)
    .filter(({ mode }) => mode === "CLIP")
    .flatMap(({ bytes }) => {
      const words = new Uint32Array(decodePayload(bytes).buffer);
      return Array.from({ length: words[1] }, (_, channel) => words[4 + 6 * channel]);
    });
  const byteOf = (place) => new Set(kinds.map((kind) => (kind >> (8 * place)) & 255));
  assert.deepEqual([byteOf(0).size, byteOf(1).size, byteOf(3).size], [4, 3, 2]);
  // Absent, at rest, constant, a curve and a twin.
  for (const storage of [0, 1, 2, 3, 6]) assert.ok(byteOf(2).has(storage), `storage ${storage}`);
  assert.ok(readGlb(path).json.animations.every(({ extensions }) => extensions.CUBEWARP_packed_clips));
});

for (const [name, source] of [
  ["every kind of channel", everyChannel],
  ["a character", character("RobotExpressive")],
]) {
  test(`the clips are those of the decoded file, with no warning: ${name}`, async (t) => {
    const warn = t.mock.method(console, "warn");
    pack(source, "packed.glb");
    const [actual, expected] = [await load("packed.glb", cubewarpPlugin), await loadDecoded("packed.glb")];
    assert.ok(expected.animations.every(({ tracks }) => tracks.length > 0));
    assertAlike(actual.animations.map(describe), expected.animations.map(describe));
    const targets = ({ parser }) => parser.json.animations.map(({ channels }) => channels.map(({ target }) => target));
    assert.deepEqual(targets(actual), targets(expected));
    assert.equal(warn.mock.callCount(), 0);
  });
}

test("another plugin makes the pointer channels' tracks, in their places, whichever is registered first", async () => {
  // It makes a track for each pointer, and leaves the other channels to the parser.
  const pointers = (parser) => ({
    name: "KHR_animation_pointer",
    async loadAnimation(index) {
      const json = parser.json.animations[index];
      const { channels } = json;
      const clip = await parser.loadAnimation(index);
      clip.tracks = [];
      for (const channel of channels) {
        const pointer = channel.target.extensions?.KHR_animation_pointer.pointer;
        json.channels = [channel];
        if (pointer) clip.tracks.push(new NumberKeyframeTrack(pointer, [0], [0]));
        else clip.tracks.push(...(await parser.loadAnimation(index)).tracks);
      }
      return clip;
    },
  });
  pack(everyChannel, "every.glb");
  const expected = (await loadDecoded("every.glb", pointers)).animations.map(describe);
  assert.match(expected[0].tracks[4].name, /baseColorFactor/);
  assertAlike((await load("every.glb", pointers, cubewarpPlugin)).animations.map(describe), expected);
  assertAlike((await load("every.glb", cubewarpPlugin, pointers)).animations.map(describe), expected);
});

function assertOwnKeys(clips) {
  const arrays = clips.flatMap(({ tracks }) => tracks.flatMap(({ times, values }) => [times, values]));
  arrays.forEach((array, i) => array.fill(i));
  arrays.forEach((array, i) => assert.ok(array.every((value) => value === i)));
}

test("no two tracks share their times or values", async () => {
  pack(everyChannel, "every.glb");
  assertOwnKeys((await load("every.glb", cubewarpPlugin)).animations);
});

test("a clip whose channels are like an earlier one's has the same tracks, with keys of its own", async () => {
  const json = JSON.parse(readFileSync(pack(everyChannel, "repeated.gltf")));
  const count = json.animations.length;
  json.animations.push(...json.animations);
  const { animations } = await loaderWith(cubewarpPlugin).parseAsync(JSON.stringify(json), server.url);
  const tracks = animations.map((clip) => describe(clip).tracks);
  assert.deepEqual(tracks.slice(count), tracks.slice(0, count));
  assertOwnKeys(animations);
});

test("JSON that the caller has parsed loads twice", async () => {
  const json = JSON.parse(readFileSync(pack(everyChannel, "twice.gltf")));
  const parse = async () => (await loaderWith(cubewarpPlugin).parseAsync(json, server.url)).animations.map(describe);
  const expected = (await loadDecoded("twice.gltf")).animations.map(describe);
  assertAlike([await parse(), await parse()], [expected, expected]);
});

test("a lazy clip fetches no other clip's file, and can be asked for again after a failure", async () => {
  pack(everyChannel, "lazy.gltf", "--split-clips");
  const expected = (await loadDecoded("lazy.gltf")).animations;
  const gltf = await load("lazy.gltf", cubewarpPlugin, lazyClipsPlugin);
  assert.deepEqual(server.requests, ["lazy.gltf", "lazy.bin"]);
  assert.deepEqual(clipNames(gltf), ["Mixed", "animation_1", "Face"]);

  for (const index of [2, 1, 0]) {
    const file = `lazy.clip${index}.bin`;
    server.requests.length = 0;
    for (const fault of Object.values(faults)) {
      server.broken.set(file, fault);
      await assert.rejects(loadClip(gltf, index), ({ message }) => message.includes(file));
    }
    server.broken.clear();
    assertAlike(describe(await loadClip(gltf, index)), describe(expected[index]));
    assert.deepEqual(new Set(server.requests.filter((name) => name !== "lazy.shared.bin")), new Set([file]));
  }
});

test("a lazy clip's tracks have the names that their nodes have by then", async () => {
  pack(sample("SkinnedWalk"), "renamed.gltf", "--split-clips");
  const gltf = await load("renamed.gltf", cubewarpPlugin, lazyClipsPlugin);
  await loadClip(gltf, "Walk");
  gltf.scene.traverse((node) => (node.name = `left_${node.name}`));
  const { tracks } = await loadClip(gltf, "Wave");
  assert.ok(tracks.length > 0 && tracks.every(({ name }) => name.startsWith("left_")));
});

test("a damaged clip rejects the load, and says where and why", async () => {
  const text = readFileSync(pack(everyChannel, "damaged.gltf"), "utf8");
  const packing = (clip) => clip.extensions.CUBEWARP_packed_clips;
  const payload = (json, clip) => json.bufferViews[packing(clip).bufferView].extensions[extension];
  const damages = [
    [(json, clip) => (packing(clip).bufferView = 999), /^\/animations\/0\/extensions\/CUBEWARP\w+: bufferView must/],
    [(json, clip) => (clip.extensions.CUBEWARP_packed_clips = null), /bufferView must/],
    [(json, clip) => clip.channels.pop(), /the last channel, and no other/],
    [(json, clip) => clip.channels.shift(), /expects another number of channels/],
    [(json, clip) => (payload(json, clip).byteLength -= 4), /^\/bufferViews\/\d+\/.*cut short/],
    [
      (json, clip) => {
        json.bufferViews[packing(clip).bufferView].byteLength = 2 ** 29;
        json.animations.push(clip, clip);
      },
      /^\/animations: the packed clips decode to \d+ bytes, which is over the limit/,
    ],
    [(json) => json.nodes.pop(), /^\/animations\/1\/.*\/nodes\/3, which does not exist/],
    [(json) => json.nodes[1].translation.pop(), /^\/nodes\/1\/translation: it must be 3 numbers/],
  ];
  for (const [damage, message] of damages) {
    const json = JSON.parse(text);
    damage(json, json.animations[0]);
    writeFileSync(join(scratch, "damaged.gltf"), JSON.stringify(json));
    await assert.rejects(load("damaged.gltf", cubewarpPlugin), { name: "CubewarpError", message });
  }
});

test("a clip whose view has another mode is refused", async () => {
  const json = JSON.parse(readFileSync(pack(everyChannel, "mode.gltf")));
  // One identity key, in mode ROTATIONS.
  const key = Buffer.of(1, 0, 0, 1, 0, 1, 1, 1, 1, 0, 1, 0, 1, 0);
  const buffer = json.buffers.push({ byteLength: key.length, uri: `data:;base64,${key.toString("base64")}` }) - 1;
  const view = json.bufferViews[json.animations[2].extensions.CUBEWARP_packed_clips.bufferView];
  view.byteLength = 16;
  view.extensions[extension] = { buffer, byteLength: key.length, mode: "CLIP" };
  await assert.rejects(loaderWith(cubewarpPlugin).parseAsync(json, server.url), /holds no payload of mode CLIP/);
});
