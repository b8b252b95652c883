// Clips and meshes as Babylon.js loads them, in a form that can leave the page.
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_animation_pointer.js";

import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { AppendSceneAsync, LoadAssetContainerAsync, SceneLoader } from "@babylonjs/core/Loading/sceneLoader.js";
import { Scene } from "@babylonjs/core/scene.js";
import { LazyClips } from "cubewarp/babylon";
import { showThenWave } from "manual:showThenWave";

const engine = new NullEngine();
// Without this, a material gives normals to a mesh that has none, if a load lasts until the scene checks on it.
engine.getCaps().standardDerivatives = true;

const describeKey = (key) => Object.entries(key).map(([name, value]) => [name, value?.asArray?.() ?? value]);

// Sorted, because the engine lists animations in the order in which their data arrives.
function describe({ name, from, to, targetedAnimations }) {
  const animations = targetedAnimations.map(({ animation, target }) => ({
    name: animation.name,
    target: [target.getClassName(), target.name, target.animations.includes(animation)],
    property: [animation.targetProperty, animation.dataType, animation.framePerSecond],
    keys: animation.getKeys().map(describeKey),
  }));
  return { name, from, to, animations: animations.sort((a, b) => a.name.localeCompare(b.name)) };
}

function describeMesh(mesh) {
  const morphs = mesh.morphTargetManager;
  const targets = Array.from({ length: morphs?.numTargets ?? 0 }, (_, i) => morphs.getTarget(i).getPositions());
  const attributes = mesh
    .getVerticesDataKinds()
    .sort()
    .map((kind) => mesh.getVerticesData(kind));
  return [mesh.getIndices(), ...attributes, ...targets].map((array) => [...array]);
}

export async function babylonScene(url, options) {
  const scene = new Scene(engine);
  await AppendSceneAsync(url, scene, { pluginOptions: { gltf: { animationStartMode: 0, ...options } } });
  return {
    meshes: scene.meshes.filter(({ geometry }) => geometry).map(describeMesh),
    clips: Object.fromEntries(scene.animationGroups.map((group) => [group.name, describe(group)])),
  };
}

const babylonClips = async (url, options) => (await babylonScene(url, options)).clips;

let lazy;

async function openLazily(url) {
  const clips = new LazyClips();
  const complete = new Promise((resolve) =>
    SceneLoader.OnPluginActivatedObservable.addOnce((plugin) => plugin.onCompleteObservable.addOnce(resolve)),
  );
  const gltf = { extensionOptions: clips.extensionOptions };
  const container = await LoadAssetContainerAsync(url, new Scene(engine), { pluginOptions: { gltf } });
  await complete; // This is when a loader would dispose of itself.
  lazy = { clips, container };
  return { names: clips.names, loaded: container.animationGroups.length };
}

async function loadLazily(clip) {
  const group = await lazy.clips.load(clip);
  const isKept = group === (await lazy.clips.load(clip)) && lazy.container.animationGroups.includes(group);
  return { isKept, clip: describe(group) };
}

async function runLazySnippet() {
  const scene = new Scene(engine);
  await showThenWave(scene, "/web/walk.gltf");
  return scene.animationGroups.map(({ name, isPlaying }) => [name, isPlaying]);
}

const closeLazily = () => lazy.container.scene.dispose();

export const babylonChecks = { babylonClips, openLazily, loadLazily, closeLazily, runLazySnippet };
