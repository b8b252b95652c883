// An ordinary three.js scene that shows one model. Nothing here knows of the extension.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

export class Stage {
  private readonly scene = new THREE.Scene();
  private readonly camera = new THREE.PerspectiveCamera(35);
  private readonly controls: OrbitControls;
  private model: THREE.Object3D = new THREE.Group();
  private mixer = new THREE.AnimationMixer(this.model);

  constructor(canvas: HTMLCanvasElement) {
    const renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    const lamp = new THREE.DirectionalLight("white", 2);
    lamp.position.set(-1, 1.5, 2);
    this.scene.add(new THREE.HemisphereLight("white", "#445", 1.5), lamp);
    this.controls = new OrbitControls(this.camera, canvas);

    new ResizeObserver(() => {
      renderer.setDrawingBufferSize(canvas.clientWidth, canvas.clientHeight, devicePixelRatio);
      this.camera.aspect = canvas.clientWidth / canvas.clientHeight;
      this.camera.updateProjectionMatrix();
    }).observe(canvas);

    let last = 0;
    renderer.setAnimationLoop((milliseconds) => {
      this.mixer.update((milliseconds - last) / 1000);
      last = milliseconds;
      renderer.render(this.scene, this.camera);
    });
  }

  show(model: THREE.Object3D): void {
    this.model.removeFromParent().traverse(release);
    this.model = model;
    this.mixer = new THREE.AnimationMixer(model);
    this.scene.add(model);
    // A skinned mesh's bounds are those of its rest pose, which a clip may leave far behind.
    model.traverse((object) => (object.frustumCulled = false));

    const { center, radius } = new THREE.Box3().setFromObject(model).getBoundingSphere(new THREE.Sphere());
    const reach = radius > 0 ? radius : 1;
    this.camera.position.set(1, 0.6, 3.2).multiplyScalar(reach).add(center);
    [this.camera.near, this.camera.far] = [reach / 100, reach * 100];
    this.camera.updateProjectionMatrix();
    this.controls.target.copy(center);
    this.controls.update();
  }

  play(clip: THREE.AnimationClip): void {
    this.mixer.stopAllAction().clipAction(clip).play();
  }
}

function release(object: THREE.Object3D): void {
  if (!(object instanceof THREE.Mesh)) return;
  object.geometry.dispose();
  for (const material of [object.material].flat()) {
    for (const value of Object.values(material)) if (value instanceof THREE.Texture) value.dispose();
    material.dispose();
  }
}
