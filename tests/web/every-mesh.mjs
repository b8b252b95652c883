// A small model with every kind of primitive, and with the repeats that a mesh payload stores only once.
import { join } from "node:path";

import { Document, NodeIO, Primitive } from "@gltf-transform/core";

import { scratch } from "./support.mjs";

const side = 9;
const places = Array.from({ length: side * side }, (_, i) => [
  (i % side) / (side - 1),
  Math.floor(i / side) / (side - 1),
]);
const cells = [...places.keys()].filter((i) => i % side < side - 1 && i < side * (side - 1));
const triangles = cells.flatMap((i) => [i, i + 1, i + side, i + 1, i + side + 1, i + side]);

/** Writes it in the scratch folder, and returns the path. Each mesh has one primitive, and a node of the same name. */
export async function writeEveryMesh() {
  const document = new Document();
  const buffer = document.createBuffer();
  const scene = document.createScene();
  document.getRoot().setDefaultScene(scene);
  const accessor = (type, array) => document.createAccessor("", buffer).setType(type).setArray(array);
  const byVertex = (type, valueAt, Type = Float32Array) => accessor(type, Type.from(places.flatMap(valueAt)));

  // A sheet with a wave in it.
  const slope = (u) => 0.6 * Math.cos(3 * u);
  const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));
  const sheet = (mode = Primitive.Mode.TRIANGLES, indices = triangles) =>
    document
      .createPrimitive()
      .setMode(mode)
      .setIndices(indices && accessor("SCALAR", Uint16Array.from(indices)))
      .setAttribute(
        "POSITION",
        byVertex("VEC3", ([u, v]) => [u, v, 0.2 * Math.sin(3 * u)]),
      )
      .setAttribute(
        "NORMAL",
        byVertex("VEC3", ([u]) => unit([-slope(u), 0, 1])),
      )
      .setAttribute(
        "TEXCOORD_0",
        byVertex("VEC2", (place) => place),
      )
      .setAttribute(
        "TEXCOORD_1",
        byVertex("VEC2", (place) => place),
      );
  function add(name, primitive) {
    const count = scene.listChildren().length;
    const node = document.createNode(name).setMesh(document.createMesh(name).addPrimitive(primitive));
    scene.addChild(node.setTranslation([1.2 * (count % 4), 1.2 * Math.floor(count / 4), 0]));
    return node;
  }

  const joints = [document.createNode("root"), document.createNode("tip").setRotation(unit([0.2, 0, 0.1, 1]))];
  const skinned = sheet()
    .setAttribute(
      "JOINTS_0",
      byVertex("VEC4", ([, v]) => [0, v > 0 ? 1 : 0, 0, 0], Uint8Array),
    )
    .setAttribute(
      "WEIGHTS_0",
      byVertex("VEC4", ([, v]) => [1 - v / 2, v / 2, 0, 0]),
    );
  add("skinned", skinned).setSkin(document.createSkin().addJoint(joints[0]).addJoint(joints[1]));

  const target = (shift) => document.createPrimitiveTarget().setAttribute("POSITION", byVertex("VEC3", shift));
  const bulge = ([u, v]) => [0, 0.4 * u * (1 - u) * v, v * (1 - v)];
  const morphed = sheet().addTarget(target(bulge)).addTarget(target(bulge));
  add("morphed", morphed).getMesh().setWeights([0.7, 0.2]);

  add("plain", sheet());
  add("repeat", sheet());
  const colours = byVertex("VEC3", ([u, v]) => [255 * u, 255 * v, 99], Uint8Array).setNormalized(true);
  add("coloured", sheet().setAttribute("COLOR_0", colours));
  add(
    "tangents",
    sheet().setAttribute(
      "TANGENT",
      byVertex("VEC4", ([u]) => [...unit([1, 0, slope(u)]), 1]),
    ),
  );
  add(
    "strip",
    sheet(
      Primitive.Mode.TRIANGLE_STRIP,
      cells.slice(0, side - 1).flatMap((i) => [i + 4 * side, i]),
    ),
  );
  add("fan", sheet(Primitive.Mode.TRIANGLE_FAN, [0, side - 1, side * side - 1, side * (side - 1)]));
  add(
    "lines",
    sheet(
      Primitive.Mode.LINES,
      cells.flatMap((i) => [i, i + side + 1]),
    ),
  );
  add("loop", sheet(Primitive.Mode.LINE_LOOP, [0, side - 1, side * side - 1]));
  add("points", sheet(Primitive.Mode.POINTS, null));
  scene.addChild(joints[0].addChild(joints[1]));

  const path = join(scratch, "every-mesh.glb");
  await new NodeIO().write(path, document);
  return path;
}
