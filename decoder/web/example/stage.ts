// Two figures side by side, at the same moment of the same clip, and under one camera.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";

import type { Figure } from "./figure.js";

export class Stage {
  readonly renderer: THREE.WebGLRenderer;
  private readonly scene = new THREE.Scene();
  private readonly camera = new THREE.PerspectiveCamera(30);
  private readonly controls: OrbitControls;
  private readonly figures: { source?: Figure; result?: Figure } = {};
  private bounds = new THREE.Sphere(new THREE.Vector3(), 1);
  private clip = 0;
  private startedAt = 0;
  private isStale = true;

  /** Throws if the browser has no WebGL 2. */
  constructor(private readonly canvas: HTMLCanvasElement) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    // Metal shows only what it reflects.
    this.scene.environment = new THREE.PMREMGenerator(this.renderer).fromScene(new RoomEnvironment(), 0, 0.1, 100, {
      size: 64,
    }).texture;
    this.camera.position.set(1, 0.6, 3.2);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.addEventListener("change", () => (this.isStale = true));
    new ResizeObserver(() => this.resize()).observe(canvas);
    this.renderer.setAnimationLoop(() => this.draw());
  }

  /** With no figure, that side is emptied. */
  show(side: "source" | "result", figure?: Figure): void {
    this.figures[side]?.dispose();
    this.figures[side] = figure;
    figure?.play(this.clip);
    this.isStale = true;
  }

  /** Also frames it. */
  play(clip: number): void {
    [this.clip, this.startedAt] = [clip, performance.now()];
    for (const figure of Object.values(this.figures)) figure?.play(clip);
    const bounds = this.figures.source?.bounds().getBoundingSphere(new THREE.Sphere());
    if (bounds && bounds.radius > 0 && Number.isFinite(bounds.radius)) this.bounds = bounds;
    this.frame();
  }

  private resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    if (clientWidth === 0 || clientHeight === 0) return;
    this.renderer.setDrawingBufferSize(clientWidth, clientHeight, devicePixelRatio);
    this.camera.aspect = clientWidth / 2 / clientHeight;
    this.frame();
  }

  /** From the direction that the camera has, it fits the bounds into the narrower of a side's two angles. */
  private frame(): void {
    const { camera, controls, bounds } = this;
    const halfAngle = Math.atan(Math.tan(THREE.MathUtils.degToRad(camera.fov / 2)) * Math.min(1, camera.aspect));
    const distance = bounds.radius / Math.sin(halfAngle);
    camera.position.sub(controls.target).setLength(distance).add(bounds.center);
    [camera.near, camera.far] = [distance / 200, distance * 20];
    camera.updateProjectionMatrix();
    controls.target.copy(bounds.center);
    controls.update();
    this.isStale = true;
  }

  private draw(): void {
    const { renderer, scene, figures } = this;
    if (!this.isStale && !figures.source?.moves) return;
    this.isStale = false;
    const seconds = (performance.now() - this.startedAt) / 1000;
    const { width, height } = renderer.getSize(new THREE.Vector2());
    renderer.setScissorTest(true);
    [figures.source, figures.result].forEach((figure, side) => {
      const pane = new THREE.Vector4((side * width) / 2, 0, width / 2, height);
      renderer.setViewport(pane);
      renderer.setScissor(pane);
      figure?.poseAt(seconds);
      if (figure) scene.add(figure.root);
      renderer.render(scene, this.camera);
      scene.clear();
    });
  }
}
