// Frames that take less memory on the GPU in three.js: as codes that its materials decode, or as small integers.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";

import { NodeIO } from "@gltf-transform/core";
import { EXTMeshGPUInstancing } from "@gltf-transform/extensions";
import { cubewarpPlugin } from "cubewarp/three";

import { bundle, startChromium } from "./browsers.mjs";
import { save } from "./inputs.mjs";
import { loaderWith } from "./node-three.mjs";
import { encode, pack, sample, scratch, serve } from "./support.mjs";

const io = new NodeIO().registerExtensions([EXTMeshGPUInstancing]);

async function variantOf(model, name, change) {
  const document = await io.read(sample(model));
  const accessor = (type, values) => document.createAccessor().setType(type).setArray(Float32Array.from(values));
  const node = document
    .getRoot()
    .listNodes()
    .find((one) => one.getMesh());
  change({ document, accessor, node, primitive: node.getMesh().listPrimitives()[0] });
  return save(name, await io.writeBinary(document));
}

// Skinned, with a morph target that bends its normals. Those alone are what the shader must add to the decoded ones.
const morphed = await variantOf("SkinnedWalk", "morphed.glb", ({ document, accessor, node, primitive }) => {
  const deltas = (size) =>
    accessor(
      "VEC3",
      primitive
        .getAttribute("POSITION")
        .getArray()
        .map((x, i) => size * Math.sin(9 * x + (i % 3))),
    );
  primitive.addTarget(
    document.createPrimitiveTarget().setAttribute("POSITION", deltas(0.01)).setAttribute("NORMAL", deltas(0.5)),
  );
  node.getMesh().setWeights([0.8]);
});

// With a normal map. Its material also serves a copy that has no tangents, and so no codes.
const instanced = await variantOf("MirroredNormalMap", "instanced.glb", ({ document, accessor, node, primitive }) => {
  const instances = document.createExtension(EXTMeshGPUInstancing).createInstancedMesh();
  instances.setAttribute("TRANSLATION", accessor("VEC3", [0, 0, 0, 0, 1, -1]));
  instances.setAttribute("ROTATION", accessor("VEC4", [0, 0, 0, 1, 0, 0.28, 0, 0.96]));
  node.setExtension("EXT_mesh_gpu_instancing", instances);
  const plain = primitive
    .clone()
    .setAttribute("TANGENT", null)
    .setAttribute("NORMAL", primitive.getAttribute("NORMAL").clone());
  const other = document.createNode().setMesh(document.createMesh().addPrimitive(plain)).setTranslation([0, -1, 0]);
  document.getRoot().listScenes()[0].addChild(other);
});

const urlOf = (path) => `/${basename(path)}`;
const coded = (source, bits) => urlOf(encode(source, `${bits}-${basename(source)}`, "--frame-bits", `${bits}`));
const bumpy = sample("MirroredNormalMap");
const withCodes = [
  [coded(bumpy, 16), [2]],
  [coded(bumpy, 24), [3]],
  [coded(bumpy, 32), [4]],
  [coded(morphed, 16), [2]],
  [coded(instanced, 24), [3, 12]],
];
const packed = urlOf(pack(bumpy, "packed.glb"));

await bundle("tests/web/frame-pages", "newest");
await bundle("tests/web/frame-pages", "oldest", { three: "three-oldest" });
const open = await startChromium(await serve(scratch));

for (const name of ["newest", "oldest"]) {
  const page = await open(name);
  const check = (name, ...args) => page.evaluate(([name, args]) => globalThis.checks[name](...args), [name, args]);
  async function assertAlike(t, least, bytes, ...args) {
    const found = await check("compare", ...args);
    t.diagnostic(`${args[0]}: ${found.decibels.toFixed(1)} dB`);
    assert.ok(found.lit > 2000 && found.decibels >= least, JSON.stringify([args, found]));
    assert.deepEqual(found.bytes, bytes);
  }

  test(`${name} three.js: codes give the picture of floats, with normal maps, skins, morphs, instances and shadows`, async (t) => {
    assert.equal((await check("revision")) === "160", name === "oldest");
    for (const [url, bytes] of withCodes) await assertAlike(t, 50, bytes, url, { keepFrameCodes: true });
  });

  test(`${name} three.js: so do clones, and a program's own materials`, async (t) => {
    for (const [url, bytes] of withCodes.slice(-2)) {
      for (const use of ["cloned", "ownMaterials", "flat"])
        await assertAlike(t, 50, bytes, url, { keepFrameCodes: true }, use);
    }
    // The comparison can tell when frames are not used.
    assert.ok((await check("compare", withCodes[0][0], { keepFrameCodes: true }, "flat", "asLoaded")).decibels < 40);
  });

  test(`${name} three.js: bytes and shorts take no more than gltfpack's 8 and twice that, and can be merged`, async (t) => {
    for (const url of [packed, withCodes[1][0]]) {
      await assertAlike(t, 45, [7], url, { frameType: "bytes" });
      await assertAlike(t, 50, [14], url, { frameType: "shorts" });
      for (const frameType of ["bytes", "shorts", "floats"])
        assert.equal(await check("mergedVertices", url, { frameType }), 2);
    }
    await assertAlike(t, 45, [3], withCodes[4][0], { keepFrameCodes: true, frameType: "bytes" });
    assert.equal(await check("mergedVertices", withCodes[0][0], { keepFrameCodes: true }), 2);
  });
}

async function meshesIn(bytes, options) {
  const loader = loaderWith((parser) => cubewarpPlugin(parser, options));
  const meshes = [];
  (await loader.parseAsync(new Uint8Array(bytes).buffer, "")).scene.traverse(
    (object) => object.isMesh && meshes.push(object),
  );
  return meshes;
}

test("a material is cloned only where its meshes differ in their grids, or some have no codes", async () => {
  const document = await io.read(sample("FrameWidths"));
  const [material] = document.getRoot().listMaterials();
  const primitives = document
    .getRoot()
    .listMeshes()
    .flatMap((mesh) => mesh.listPrimitives());
  for (const primitive of primitives) primitive.setMaterial(material);
  const source = save("one-material.glb", await io.writeBinary(document));
  const materialsOf = async (path) => {
    const meshes = await meshesIn(readFileSync(path), { keepFrameCodes: true });
    for (const { geometry, material } of meshes)
      assert.deepEqual(material.userData.cubewarpGrid, geometry.userData.cubewarpGrid);
    return new Set(meshes.map(({ material }) => material)).size;
  };
  assert.ok(primitives.length > 1);
  assert.equal(await materialsOf(encode(source, "one-grid.glb")), 1);

  // The encoder leaves a primitive alone if told to keep its skewed tangents.
  const tangents = primitives[0].getAttribute("TANGENT").clone();
  primitives[0].setAttribute("TANGENT", tangents.setElement(0, [0, 0, 0, 1]));
  assert.equal(
    await materialsOf(
      encode(save("skewed.glb", await io.writeBinary(document)), "mixed.glb", "--keep-skewed-tangents"),
    ),
    2,
  );
});

test("frames that a shader cannot decode become floats, and a damaged payload is still refused", async () => {
  const walk = sample("SkinnedWalk");
  for (const path of [encode(walk, "stream.glb", "--layout", "stream"), pack(walk, "walk.glb")]) {
    const [{ geometry }] = await meshesIn(readFileSync(path), { keepFrameCodes: true });
    assert.ok(geometry.attributes.normal.array instanceof Float32Array && !geometry.attributes.cubewarpFrameBytes);
  }
  const file = readFileSync(join(scratch, withCodes[3][0]));
  // The header's count and then the track's width, before its eight charts.
  file[file.indexOf(Buffer.of(1, 1, 0), 20 + file.readUInt32LE(12)) + 5] = 24;
  await assert.rejects(meshesIn(file, { keepFrameCodes: true }), /CUBEWARP_rotation_compression: the payload/);
  await assert.rejects(meshesIn(file, { frameType: "nibbles" }), RangeError);
});
