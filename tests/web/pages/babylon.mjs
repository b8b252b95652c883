import "@babylonjs/core/Animations/animatable.js";
import "@babylonjs/core/Loading/loadingScreen.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/EXT_mesh_gpu_instancing.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/EXT_meshopt_compression.js";
import "@babylonjs/loaders/glTF/2.0/glTFLoader.js";

import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { AppendSceneAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Color4, Vector3 } from "@babylonjs/core/Maths/math.js";
import { MeshoptCompression } from "@babylonjs/core/Meshes/Compression/meshoptCompression.js";
import { Scene } from "@babylonjs/core/scene.js";
import { registerCubewarp } from "cubewarp/babylon";

import meshoptUrl from "../../../node_modules/meshoptimizer/meshopt_decoder.cjs?url";

registerCubewarp();
// By default Babylon.js fetches this from its own CDN.
MeshoptCompression.Configuration.decoder.url = meshoptUrl;

let engine;

/** Draws the model at this time in its clip "Walk", if it has one, and returns the canvas. */
export async function renderWithBabylon(url, seconds) {
  engine ??= new Engine(document.createElement("canvas"), false, { preserveDrawingBuffer: true });
  engine.setSize(160, 160);
  const scene = new Scene(engine);
  scene.clearColor = new Color4(0, 0, 0, 0);
  await AppendSceneAsync(url, scene, { pluginOptions: { gltf: { animationStartMode: 0 } } });

  const { min, max } = scene.getWorldExtends();
  const size = max.subtract(min).length();
  new ArcRotateCamera("camera", 1, 1.4, 1.3 * size, min.add(max).scale(0.5), scene).minZ = size / 10;
  new DirectionalLight("lamp", new Vector3(-1, -1, -1), scene).intensity = 3;
  // By name, because Babylon.js may list clips in the order in which they finish loading.
  const walk = scene.getAnimationGroupByName("Walk");
  walk?.start().pause();
  walk?.goToFrame(60 * seconds);

  await scene.whenReadyAsync();
  scene.render();
  return engine.getRenderingCanvas();
}
