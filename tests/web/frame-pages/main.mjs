// Draws a model with and without the plugin's options for frames. It is bundled with the newest three.js and the oldest.
import { cubewarpPlugin, decodeFramesIn } from "cubewarp/three";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";

const side = 256;
const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true });
renderer.setSize(side, side);
renderer.shadowMap.enabled = true;
renderer.debug.onShaderError = (gl, _program, ...shaders) => {
  throw new Error(shaders.map((shader) => gl.getShaderInfoLog(shader)).join());
};

const load = (url, options) => new GLTFLoader().register((parser) => cubewarpPlugin(parser, options)).loadAsync(url);

function meshesOf(root) {
  const meshes = [];
  root.traverse((object) => object.isMesh && meshes.push(object));
  return meshes;
}

/** What a program may do to a model after loading it. */
const uses = {
  asLoaded: (scene) => scene,
  cloned(scene) {
    const copy = clone(scene);
    for (const mesh of meshesOf(copy))
      Object.assign(mesh, { material: mesh.material.clone(), geometry: mesh.geometry.clone() });
    return copy;
  },
  ownMaterials(scene) {
    for (const mesh of meshesOf(scene))
      mesh.material = decodeFramesIn(new THREE.MeshPhongMaterial({ shininess: 90 }), mesh.geometry);
    return scene;
  },
  flat(scene) {
    for (const { material } of meshesOf(scene)) material.flatShading = true;
    return scene;
  },
};

function pixelsOf({ scene: loaded, animations }, use) {
  const model = uses[use](loaded);
  const { center, radius } = new THREE.Box3().setFromObject(model).getBoundingSphere(new THREE.Sphere());
  const at = (...offset) => new THREE.Vector3(...offset).multiplyScalar(radius).add(center);
  const camera = new THREE.PerspectiveCamera(35, 1, radius / 10, radius * 10);
  camera.position.copy(at(0.8, 0.5, 2.5));
  camera.lookAt(center);

  // The bias moves a shadow along the normals.
  const lamp = Object.assign(new THREE.DirectionalLight("white", 3), { castShadow: true });
  lamp.position.copy(at(-2, 2, 2));
  lamp.target.position.copy(center);
  Object.assign(lamp.shadow.camera, {
    left: -radius,
    right: radius,
    top: radius,
    bottom: -radius,
    near: radius,
    far: 6 * radius,
  });
  lamp.shadow.normalBias = radius / 50;
  for (const mesh of meshesOf(model)) mesh.castShadow = mesh.receiveShadow = true;

  const mixer = new THREE.AnimationMixer(model);
  if (animations.length > 0) mixer.clipAction(animations.at(-1)).play();
  mixer.setTime(0.4);
  renderer.render(new THREE.Scene().add(model, lamp, lamp.target), camera);
  const context = new OffscreenCanvas(side, side).getContext("2d");
  context.drawImage(renderer.domElement, 0, 0);
  return context.getImageData(0, 0, side, side).data;
}

/** Over the pixels that either picture lights, so that the background flatters nothing. */
function psnr(a, b) {
  let [sum, count] = [0, 0];
  for (let i = 0; i < a.length; i++) {
    if (i % 4 === 3 || a[i] + b[i] === 0) continue;
    sum += (a[i] - b[i]) ** 2;
    count++;
  }
  return { decibels: 10 * Math.log10((255 ** 2 * count) / sum), lit: count / 3 };
}

/** The bytes of each vertex's frame, for each of the model's geometries. */
function frameBytes(scene) {
  const sizes = meshesOf(scene).map(({ geometry: { attributes } }) => {
    const frames = [attributes.normal, attributes.tangent, attributes.cubewarpFrameBytes].filter(Boolean);
    return frames.reduce((sum, { array, itemSize }) => sum + itemSize * array.BYTES_PER_ELEMENT, 0);
  });
  return [...new Set(sizes)].sort((a, b) => a - b);
}

globalThis.checks = {
  revision: () => THREE.REVISION,
  async compare(url, options, use = "asLoaded", otherUse = use) {
    const [floats, small] = [await load(url), await load(url, options)];
    return { ...psnr(pixelsOf(floats, otherUse), pixelsOf(small, use)), bytes: frameBytes(small.scene) };
  },
  async mergedVertices(url, options) {
    const { geometry } = meshesOf((await load(url, options)).scene)[0];
    return mergeGeometries([geometry, geometry]).attributes.position.count / geometry.attributes.position.count;
  },
};
