// A small model whose clips have every kind of channel that a packed clip treats in its own way.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { scratch } from "./support.mjs";

const widths = { SCALAR: 1, VEC3: 3, VEC4: 4 };
const pointerName = "KHR_animation_pointer";

/** Writes it in the scratch folder, and returns the path. */
export function writeEveryChannel() {
  const [floats, accessors, bufferViews] = [[], [], []];
  function accessor(type, values, bounds) {
    bufferViews.push({ buffer: 0, byteOffset: 4 * floats.length, byteLength: 4 * values.length });
    floats.push(...values);
    const count = values.length / widths[type];
    return accessors.push({ bufferView: bufferViews.length - 1, componentType: 5126, type, count, ...bounds }) - 1;
  }

  const triangle = (x, y) => ({
    POSITION: accessor("VEC3", [0, 0, 0, x, 0, 0, 0, y, 0], { min: [0, 0, 0], max: [x, y, 0] }),
  });
  const primitive = (size) => ({
    attributes: triangle(size, size),
    targets: [triangle(1, 0), triangle(0, 1)],
    material: 0,
  });

  const timeline = (count, first) => Array.from({ length: count }, (_, key) => first + key / 8);
  const turn = (time) => [0, Math.sin(time), 0, Math.cos(time)];
  const slide = (time) => [Math.sin(3 * time), time, 0];
  const blend = (time) => [Math.abs(Math.sin(time)), Math.abs(Math.cos(time))];
  const withTangents = (value, slope) => (time) => [...value(time).fill(slope), ...value(time), ...value(time).fill(0)];

  function clip(name, times, list) {
    const input = accessor("SCALAR", times, { min: [times[0]], max: [times.at(-1)] });
    const samplers = list.map(([, type, valueAt, interpolation]) => ({
      input,
      output: accessor(type, times.flatMap(valueAt)),
      interpolation,
    }));
    return { name, samplers, channels: list.map(([channel], sampler) => ({ sampler, ...channel })) };
  }
  const on = (node, path, more) => ({ target: { node, path }, ...more });
  const at = (pointer) => ({ target: { path: "pointer", extensions: { [pointerName]: { pointer } } } });

  const animations = [
    clip("Mixed", timeline(20, 0), [
      [on(0, "rotation"), "VEC4", turn],
      [on(0, "translation", { extras: { note: "listed" } }), "VEC3", slide],
      [on(1, "rotation"), "VEC4", turn],
      [on(1, "translation"), "VEC3", () => [1, 2, 3]],
      [at("/materials/0/pbrMetallicRoughness/baseColorFactor"), "VEC4", (time) => [...blend(time), 0, 1]],
      [on(2, "weights", { extras: { note: "listed" } }), "SCALAR", blend],
      [on(2, "scale"), "VEC3", () => [2, 2, 2]],
      [on(2, "translation"), "VEC3", slide, "STEP"],
      [on(0, "scale"), "VEC3", () => [1, 1, 1], "STEP"],
    ]),
    clip(undefined, timeline(9, 0.5), [
      [on(0, "rotation"), "VEC4", withTangents(turn, 0.125), "CUBICSPLINE"],
      [on(1, "translation"), "VEC3", withTangents(() => [1, 2, 3], 0), "CUBICSPLINE"],
      [on(2, "weights"), "SCALAR", withTangents(blend, 0.25), "CUBICSPLINE"],
      [at("/nodes/1/rotation"), "VEC4", turn],
      [on(3, "translation"), "VEC3", slide],
    ]),
    { ...clip("Face", timeline(12, 0), [[on(2, "weights"), "SCALAR", blend]]), extras: { loops: true } },
  ];

  const meshes = [{ name: "face", primitives: [primitive(1), primitive(2)], weights: [0, 0] }];
  const data = Buffer.from(Float32Array.from(floats).buffer);
  const json = {
    asset: { version: "2.0" },
    extensionsUsed: [pointerName],
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [
      { name: "hip.left", children: [1] },
      { name: "arm one", translation: [1, 2, 3], children: [2] },
      { name: "head", mesh: 0 },
      { name: "outside the scene" },
    ],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [1, 1, 1, 1] } }],
    buffers: [{ byteLength: data.length, uri: `data:application/octet-stream;base64,${data.toString("base64")}` }],
    ...{ meshes, animations, accessors, bufferViews },
  };
  const path = join(scratch, "every-channel.gltf");
  writeFileSync(path, JSON.stringify(json));
  return path;
}
