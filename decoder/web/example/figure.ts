// One model on the stage, with its clips. Nothing here knows of the extension.
import * as THREE from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";

// The camera is framed on the poses at the ends of this many equal parts of a clip.
const framingSteps = 12;

function descendantsOf(root: THREE.Object3D): THREE.Object3D[] {
  const all: THREE.Object3D[] = [];
  root.traverse((object) => all.push(object));
  return all.slice(1);
}

const isDrawn = (object: THREE.Object3D): object is THREE.Mesh => "geometry" in object;

/** Motion capture comes without a mesh, so it gets a pointed bone from each node to its parent. */
function addBones(root: THREE.Object3D): void {
  const shape = new THREE.ConeGeometry(0.1, 1, 4).translate(0, 0.5, 0);
  const material = new THREE.MeshStandardMaterial({ color: "#9cb4d8", flatShading: true });
  for (const { parent, position } of descendantsOf(root)) {
    if (!parent || parent === root || position.length() === 0) continue;
    const bone = new THREE.Mesh(shape, material);
    bone.scale.setScalar(position.length());
    bone.quaternion.setFromUnitVectors(THREE.Object3D.DEFAULT_UP, position.clone().normalize());
    parent.add(bone);
  }
}

export class Figure {
  readonly root: THREE.Object3D;
  readonly clips: THREE.AnimationClip[];
  private readonly mixer: THREE.AnimationMixer;
  private clip?: THREE.AnimationClip;

  constructor({ scene = new THREE.Group(), animations }: GLTF) {
    [this.root, this.clips, this.mixer] = [scene, animations, new THREE.AnimationMixer(scene)];
    if (!descendantsOf(scene).some(isDrawn)) addBones(scene);
    // A skinned mesh's bounds are those of one pose, which a clip may leave far behind.
    scene.traverse((object) => (object.frustumCulled = false));
  }

  get moves(): boolean {
    return this.clip !== undefined;
  }

  play(index: number): void {
    this.clip = this.clips[index];
    this.mixer.stopAllAction();
    if (this.clip) this.mixer.clipAction(this.clip).play();
  }

  poseAt(seconds: number): void {
    this.mixer.setTime(seconds);
  }

  /** Of all that it covers in its clip. */
  bounds(): THREE.Box3 {
    const box = new THREE.Box3();
    for (let step = 0; step <= (this.clip ? framingSteps : 0); step++) {
      // The very end of a loop is its start again.
      this.poseAt((0.999 * (this.clip?.duration ?? 0) * step) / framingSteps);
      this.root.updateMatrixWorld();
      this.root.traverse((object) => object instanceof THREE.SkinnedMesh && object.computeBoundingBox());
      box.expandByObject(this.root);
    }
    return box;
  }

  dispose(): void {
    for (const { geometry, material } of descendantsOf(this.root).filter(isDrawn)) {
      geometry.dispose();
      for (const one of [material].flat()) {
        for (const value of Object.values(one)) if (value instanceof THREE.Texture) value.dispose();
        one.dispose();
      }
    }
  }
}
