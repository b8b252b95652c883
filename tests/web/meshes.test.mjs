// Packed meshes in three.js and glTF-Transform, against what each makes of the file that `cubewarp decode` writes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { NodeIO } from "@gltf-transform/core";
import { decodePayload, decodedSize } from "cubewarp";
import { cubewarpExtensions } from "cubewarp/gltf-transform";
import { cubewarpPlugin, lazyClipsPlugin } from "cubewarp/three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

import { writeEveryMesh } from "./every-mesh.mjs";
import { loaderWith } from "./node-three.mjs";
import { character, decode, extension, pack, payloadsOf, sample, scratch, serve } from "./support.mjs";

const server = await serve(scratch);
const everyMesh = await writeEveryMesh();
const parse = (path, loader = loaderWith(cubewarpPlugin)) =>
  loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, "");

function drawnIn({ scene }) {
  const objects = [];
  scene.traverse((object) => object.geometry && objects.push(object));
  return objects;
}

const attributesOf = ({ index, attributes, morphAttributes }) =>
  Object.entries({ ...(index && { index }), ...attributes }).concat(
    Object.entries(morphAttributes).flatMap(([name, list]) => list.map((each, i) => [`${name} ${i}`, each])),
  );

// Strict equality of typed arrays is of their types and their bits.
const describe = (gltf) =>
  drawnIn(gltf).map(({ type, name, geometry }) => ({
    ...{ type, name, bounds: geometry.boundingBox },
    attributes: attributesOf(geometry).map(([key, { array, itemSize, normalized }]) => [
      key,
      array,
      itemSize,
      normalized,
    ]),
  }));

for (const [name, source, ...options] of [
  ["every kind of primitive", everyMesh],
  ["the same with --keep-vertex-order", everyMesh, "--keep-vertex-order"],
  ["mirrored tangents", sample("MirroredNormalMap")],
  ["a character", character("RobotExpressive")],
]) {
  test(`three.js has the native decoder's bits, with no warning: ${name}`, async (t) => {
    const warn = t.mock.method(console, "warn");
    const path = pack(source, "packed.glb", ...options);
    assert.ok(payloadsOf(path).some(({ mode }) => mode === "MESH"));
    const actual = describe(await parse(path));
    assert.equal(actual.length, drawnIn(await parse(source)).length);
    assert.deepEqual(actual, describe(await parse(decode(path, "decoded.glb"))));
    assert.equal(warn.mock.callCount(), 0);
  });
}

const packed = pack(everyMesh, "every.glb");

test("a loader with the plugin alone reads skins, morph targets, lines and points", async () => {
  const gltf = await parse(packed, new GLTFLoader().register(cubewarpPlugin));
  assert.ok(gltf.parser.json.bufferViews.every(({ extensions }) => extensions?.[extension].mode === "MESH"));
  const types = new Set(drawnIn(gltf).map(({ type }) => type));
  assert.deepEqual(types, new Set(["SkinnedMesh", "Mesh", "LineSegments", "LineLoop", "Points"]));
  assert.equal(gltf.scene.getObjectByName("morphed").geometry.morphAttributes.position.length, 2);
});

test("arrays that the payload stores once share no bytes", async () => {
  const arrays = drawnIn(await parse(packed)).flatMap(({ geometry }) => attributesOf(geometry).map(([, a]) => a.array));
  arrays.forEach((array, i) => array.fill(i));
  arrays.forEach((array, i) => assert.ok(array.every((value) => value === i)));
});

test("meshes that could be merged still can be", async () => {
  for (const [source, isWanted] of [
    [everyMesh, ({ name }) => ["plain", "repeat", "strip", "fan"].includes(name)],
    [character("KayKitKnight"), ({ isSkinnedMesh }) => isSkinnedMesh],
  ]) {
    const merge = async (path) =>
      mergeGeometries(
        drawnIn(await parse(path))
          .filter(isWanted)
          .map((o) => o.geometry),
      );
    const [expected, actual] = [await merge(source), await merge(pack(source, "merged.glb"))];
    assert.equal(actual.index.count, expected.index.count);
    assert.deepEqual(Object.keys(actual.attributes).sort(), Object.keys(expected.attributes).sort());
  }
});

test("a payload is decoded once for all its views", async () => {
  const jobs = [];
  const worker = {
    async decodeSections(payload, size, sections) {
      jobs.push(sections.length);
      const all = decodePayload(payload, new Uint8Array(size));
      return sections.map((section) => all.slice(...section));
    },
  };
  const gltf = await parse(
    packed,
    loaderWith((parser) => cubewarpPlugin(parser, { worker })),
  );
  assert.deepEqual(jobs, [5]);
  assert.deepEqual(describe(gltf), describe(await parse(packed)));
});

test("with split clips, the meshes come without any clip's file", async () => {
  const path = pack(sample("SkinnedWalk"), "split.gltf", "--split-clips");
  server.requests.length = 0;
  const gltf = await loaderWith(cubewarpPlugin, lazyClipsPlugin).loadAsync(`${server.url}split.gltf`);
  assert.deepEqual(server.requests, ["split.gltf", "split.bin"]);
  assert.deepEqual(describe(gltf), describe(await parse(decode(path, "decoded.glb"))));
});

test("glTF-Transform has the native decoder's bits, and writes them back plain", async () => {
  const io = new NodeIO().registerExtensions(cubewarpExtensions);
  const arraysOf = (document) =>
    document
      .getRoot()
      .listMeshes()
      .flatMap((mesh) => mesh.listPrimitives())
      .flatMap((part) => [part.getIndices(), ...[part, ...part.listTargets()].flatMap((set) => set.listAttributes())])
      .map((accessor) => accessor?.getArray());
  const expected = arraysOf(await io.read(decode(packed, "decoded.glb")));
  const document = await io.read(packed);
  assert.deepEqual(arraysOf(document), expected);
  assert.deepEqual(arraysOf(await new NodeIO().readBinary(await io.writeBinary(document))), expected);
});

// Only the headers of a mesh payload, which claim this many decoded words and this many corners in one part.
function claimOf(words, corners) {
  const varint = (count) => [0, 7, 14, 21, 28].map((shift) => ((count >>> shift) & 127) | (shift < 28 ? 128 : 0));
  return Buffer.of(1, 5, 1, ...varint(words), ...varint(corners), 1, 0);
}

test("a mesh's scratch memory is checked before it is allocated", () => {
  assert.equal(decodedSize(claimOf(2 ** 24, 2 ** 27)), 2 ** 26);
  assert.throws(
    () => decodePayload(claimOf(2 ** 24, 2 ** 27)),
    /needs scratch memory of \d+ bytes, which is over the limit/,
  );
});

test("a damaged mesh rejects the load, and says where and why", async () => {
  const text = readFileSync(pack(everyMesh, "damaged.gltf"), "utf8");
  const coding = (view) => view.extensions[extension];
  const withPayload = (json, view, bytes) => {
    const buffer = json.buffers.push({ byteLength: bytes.length, uri: `data:;base64,${bytes.toString("base64")}` }) - 1;
    view.extensions[extension] = { buffer, byteLength: bytes.length, mode: "MESH" };
  };
  const damages = [
    [(json, view) => (coding(view).decodedOffset += 2), /^\/bufferViews\/4\/.*: decodedOffset must be a multiple of 4/],
    [(json, view) => (coding(view).decodedOffset = -4), /decodedOffset must be a multiple of 4/],
    [(json, view) => (coding(view).decodedOffset = 2 ** 40), /^\/bufferViews\/4\/.*: the view ends \d+ bytes after/],
    [(json, view) => (coding(view).mode = "FRAMES"), /only mode MESH may have a decodedOffset/],
    [(json) => json.bufferViews.forEach((view) => (coding(view).byteLength -= 4)), /^\/bufferViews\/\d\/.*cut short/],
    [(json, view) => withPayload(json, view, Buffer.of(1, 0, 0, 1)), /mode is MESH, but the payload's is not/],
  ];
  const io = new NodeIO().registerExtensions(cubewarpExtensions);
  const read = (json) => io.readJSON({ json, resources: { "damaged.bin": readFileSync(`${scratch}/damaged.bin`) } });
  for (const [damage, message] of damages) {
    const json = JSON.parse(text);
    damage(json, json.bufferViews[4]);
    await assert.rejects(read(structuredClone(json)), { name: "CubewarpError", message });
    await assert.rejects(loaderWith(cubewarpPlugin).parseAsync(json, server.url), { name: "CubewarpError", message });
  }

  // A small view of a payload that is just within the limit by itself.
  const json = JSON.parse(text);
  withPayload(json, json.bufferViews[4], claimOf(2 ** 28, 0));
  await assert.rejects(read(json), /\/bufferViews: the mesh payloads decode to \d+ bytes, which is over the limit/);
});
