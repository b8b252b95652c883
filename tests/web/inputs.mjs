// Models as users bring them, for the tests of the encoder's package and of its page.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { NodeIO } from "@gltf-transform/core";
import { KHRDracoMeshCompression } from "@gltf-transform/extensions";
import draco from "draco3dgltf";

import { decode, sample, scratch } from "./support.mjs";

export function save(name, contents) {
  const path = join(scratch, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  return path;
}

/** A sample as a .gltf, after a change to its JSON. Its .bin has the same stem. */
export function changed(model, name, change) {
  const json = JSON.parse(readFileSync(decode(sample(model), name)));
  change(json);
  return save(name, JSON.stringify(json));
}

export async function withDraco(model, name) {
  const io = new NodeIO()
    .registerExtensions([KHRDracoMeshCompression])
    .registerDependencies({ "draco3d.encoder": await draco.createEncoderModule() });
  const document = await io.read(sample(model));
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  return save(name, await io.writeBinary(document));
}

/** MirroredNormalMap, with its image in a folder and a space in that one's name. */
export async function withImageFile(folder) {
  const io = new NodeIO();
  const document = await io.read(sample("MirroredNormalMap"));
  document.getRoot().listTextures()[0].setURI("maps/the%20bumps.png");
  const { json, resources } = await io.writeJSON(document, { basename: "bumpy" });
  const paths = Object.entries(resources).map(([uri, bytes]) => save(join(folder, decodeURIComponent(uri)), bytes));
  const ending = (suffix) => paths.find((path) => path.endsWith(suffix));
  return {
    model: save(join(folder, "bumpy.gltf"), JSON.stringify(json)),
    buffer: ending(".bin"),
    image: ending("bumps.png"),
  };
}
