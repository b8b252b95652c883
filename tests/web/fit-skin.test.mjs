// A fitted skin must stand where its flipbook stood, in each engine's own arithmetic.
import "@babylonjs/core/Animations/animatable.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import "@babylonjs/loaders/glTF/2.0/glTFLoader.js";

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { AppendSceneAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Vector3 as BabylonVector } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { AnimationMixer, Vector3 } from "three";

import { loaderWith } from "./node-three.mjs";
import { root, scratch } from "./support.mjs";

const source = join(root, "tests/cases/field/flipbook_on_moved_node.glb");
const fitted = join(scratch, "fitted.glb");
const tolerance = 0.01;
const program = join(root, "build/bin/cubewarp");
execFileSync(program, ["fit-skin", source, fitted, "--vertex-error", String(tolerance)]);
execFileSync(program, ["decode", fitted, fitted]);

async function verticesInThree(path, seconds) {
  const { scene, animations } = await loaderWith().parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(animations[0]).play();
  mixer.setTime(seconds);
  scene.updateMatrixWorld(true);
  const mesh = scene.getObjectByProperty("isMesh", true);
  return Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) =>
    mesh.localToWorld(mesh.getVertexPosition(i, new Vector3())).toArray(),
  );
}

async function verticesInBabylon(path, seconds) {
  const scene = new Scene(new NullEngine());
  scene.useRightHandedSystem = true;
  await AppendSceneAsync(new Uint8Array(readFileSync(path)), scene, {
    pluginExtension: ".glb",
    pluginOptions: { gltf: { animationStartMode: 0, skipMaterials: true } },
  });
  scene.animationGroups[0]
    .start()
    .pause()
    .goToFrame(60 * seconds);
  const mesh = scene.meshes.find((each) => each.getTotalVertices() > 0);
  mesh.skeleton.prepare(true);
  const positions = mesh.getPositionData(true);
  const world = mesh.computeWorldMatrix(true);
  const vertices = Array.from({ length: positions.length / 3 }, (_, i) =>
    BabylonVector.TransformCoordinates(BabylonVector.FromArray(positions, 3 * i), world).asArray(),
  );
  scene.getEngine().dispose();
  return vertices;
}

for (const [engine, verticesIn] of Object.entries({ "three.js": verticesInThree, "Babylon.js": verticesInBabylon })) {
  test(`a skin fitted to a flipbook on a moved node is within its bound in ${engine}`, async () => {
    for (const seconds of [0, 0.05, 0.11, 0.2]) {
      const expected = await verticesInThree(source, seconds);
      const vertices = await verticesIn(fitted, seconds);
      assert.equal(vertices.length, expected.length);
      const largest = Math.max(...vertices.map((vertex, i) => Math.hypot(...vertex.map((x, k) => x - expected[i][k]))));
      assert.ok(largest <= tolerance, `a vertex strays ${largest} at ${seconds} s`);
    }
  });
}
