// The plugin spares three.js its pass over skin weights, but only where nobody can tell.
import assert from "node:assert/strict";
import { test } from "node:test";

import { cubewarpPlugin } from "cubewarp/three";
import { SkinnedMesh } from "three";

import { loaderWith } from "./node-three.mjs";
import { extension } from "./support.mjs";

const whole = [255, 0, 0, 0, 200, 55, 0, 0, 100, 100, 50, 5];
const lacking = [255, 0, 0, 0, 200, 55, 0, 0, 40, 10, 0, 0];

/** Each mesh is a triangle with these weights, which are one accessor. */
function skinned(weights, meshCount = 1) {
  const primitive = { attributes: { POSITION: 0, JOINTS_0: 1, WEIGHTS_0: 2 } };
  const meshes = Array.from({ length: meshCount }, () => ({ primitives: [primitive, primitive] }));
  const nodes = [{}, ...meshes.map((_, mesh) => ({ mesh, skin: 0 }))];
  return JSON.stringify({
    ...{ asset: { version: "2.0" }, extensionsUsed: [extension], meshes, nodes },
    scenes: [{ nodes: [...nodes.keys()] }],
    skins: [{ joints: [0] }],
    accessors: [
      { type: "VEC3", componentType: 5126, count: 3, min: [0, 0, 0], max: [0, 0, 0] },
      { type: "VEC4", componentType: 5121, count: 3 },
      { type: "VEC4", componentType: 5121, count: 3, normalized: true, bufferView: 0 },
    ],
    bufferViews: [{ buffer: 0, byteLength: 12 }],
    buffers: [
      { byteLength: 12, uri: `data:application/octet-stream;base64,${Buffer.from(weights).toString("base64")}` },
    ],
  });
}

async function weightsIn(json, ...plugins) {
  const weights = [];
  const { scene } = await loaderWith(...plugins).parseAsync(json, "");
  scene.traverse(({ geometry }) => geometry && weights.push([...geometry.attributes.skinWeight.array]));
  return weights;
}

const meshPlugin = (parser) => ({ name: "meshes", loadMesh: (index) => parser.loadMesh(index) });

for (const [name, json, others, expectedCount] of [
  ["they sum to one", skinned(whole), [], 0],
  ["one vertex's do not", skinned(lacking), [], 3],
  ["two meshes share them", skinned(whole, 2), [], 3],
  ["another plugin loads meshes", skinned(whole), [meshPlugin], 3],
]) {
  test(`the weights are as without the plugin, and ${expectedCount} vertices are normalised: ${name}`, async (t) => {
    const expected = await weightsIn(json);
    const counts = new Set();
    const { normalizeSkinWeights } = SkinnedMesh.prototype;
    t.mock.method(SkinnedMesh.prototype, "normalizeSkinWeights", function () {
      counts.add(this.geometry.attributes.skinWeight.count);
      normalizeSkinWeights.call(this);
    });
    assert.deepEqual(await weightsIn(json, cubewarpPlugin, ...others), expected);
    assert.deepEqual([...counts], [expectedCount]);
  });
}
