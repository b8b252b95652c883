import { cubewarpPlugin } from "cubewarp/three";
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

let renderer;

/** Draws the model at this time in its first clip, and returns the canvas. */
export async function renderWithThree(url, seconds) {
  const { scene, animations } = await new GLTFLoader()
    .setMeshoptDecoder(MeshoptDecoder)
    .register(cubewarpPlugin)
    .loadAsync(url);
  const { center, radius } = new THREE.Box3().setFromObject(scene).getBoundingSphere(new THREE.Sphere());
  const camera = new THREE.PerspectiveCamera(40, 1, radius / 10, radius * 10);
  camera.position.set(1.5, 0.5, 2.5).multiplyScalar(radius).add(center);
  camera.lookAt(center);
  const lamp = new THREE.DirectionalLight("white", 3);
  lamp.position.set(-1, 1, 1);

  const mixer = new THREE.AnimationMixer(scene);
  if (animations.length > 0) mixer.clipAction(animations[0]).play();
  mixer.setTime(seconds);

  renderer ??= new THREE.WebGLRenderer({ alpha: true, preserveDrawingBuffer: true });
  renderer.setSize(160, 160);
  renderer.render(new THREE.Scene().add(scene, lamp), camera);
  return renderer.domElement;
}
