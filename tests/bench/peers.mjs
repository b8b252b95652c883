// What meshoptimizer, gltfpack and Draco make of a model, for the size tables.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { Logger, NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS, KHRDracoMeshCompression } from "@gltf-transform/extensions";
import draco3d from "draco3dgltf";
import { MeshoptDecoder, MeshoptEncoder } from "meshoptimizer";

import { largestDegrees, readGlb, root, scratch } from "../web/support.mjs";

await Promise.all([MeshoptDecoder.ready, MeshoptEncoder.ready]);
const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).setLogger(new Logger(Logger.Verbosity.ERROR));

// meshoptimizer's best form: version 1 of its vertex codec, at its highest level.
const compress = (codes, stride) => MeshoptEncoder.encodeVertexBufferLevel(codes, codes.length / stride, stride, 3, 1);

// The package applies a filter only as the last step of decoding a stream.
function unfilter(codes, stride, filter) {
  const bytes = new Uint8Array(codes.length);
  MeshoptDecoder.decodeGltfBuffer(bytes, codes.length / stride, stride, compress(codes, stride), "ATTRIBUTES", filter);
  return bytes.buffer;
}

// Each element as four floats, with the first `length` of them scaled to unit length.
function unitElements(accessor, length) {
  const floats = new Float32Array(4 * accessor.getCount());
  for (let i = 0; i < accessor.getCount(); i++) {
    const element = accessor.getElement(i, []);
    const size = Math.hypot(...element.slice(0, length)) || 1;
    element.forEach((value, k) => (floats[4 * i + k] = k < length ? value / size : value));
  }
  return floats;
}

/**
 * All of a model's rotation tracks through the quaternion filter and into one stream, with each constant track cut to
 * one key. `write()` saves the model with the keys that come back. Null if it has no tracks that the filter can hold.
 */
export async function peerRotations(path, bits = 12) {
  const document = await io.read(path);
  const channels = document
    .getRoot()
    .listAnimations()
    .flatMap((clip) => clip.listChannels());
  const samplers = channels.filter((channel) => channel.getTargetPath() === "rotation").map((c) => c.getSampler());
  if (samplers.length === 0 || samplers.some((sampler) => sampler.getInterpolation() === "CUBICSPLINE")) return null;

  const stored = [];
  let [items, degrees] = [0, 0];
  for (const accessor of new Set(samplers.map((sampler) => sampler.getOutput()))) {
    const keys = unitElements(accessor, 4);
    const codes = MeshoptEncoder.encodeFilterQuat(keys, accessor.getCount(), 8, bits);
    stored.push(codes.every((byte, i) => byte === codes[i % 8]) ? codes.subarray(0, 8) : codes);
    const decoded = Float32Array.from(new Int16Array(unfilter(codes, 8, "QUATERNION")), (value) => value / 32767);
    accessor.setArray(decoded).setNormalized(false);
    degrees = Math.max(degrees, largestDegrees(decoded, keys));
    items += accessor.getCount();
  }
  return { items, degrees, bytes: compress(Buffer.concat(stored), 8), write: (output) => io.write(output, document) };
}

/**
 * A model's normals and its tangents through the 8-bit octahedral filter, as two streams. The error is that of the
 * normals, since a source's tangents may be skewed. Null if it has no tangents.
 */
export async function peerFrames(path) {
  const meshes = (await io.read(path)).getRoot().listMeshes();
  const primitives = meshes.flatMap((mesh) => mesh.listPrimitives()).filter((part) => part.getAttribute("TANGENT"));
  if (primitives.length === 0) return null;

  const [normals, tangents] = ["NORMAL", "TANGENT"].map((name) => {
    const accessors = new Set(primitives.map((part) => part.getAttribute(name)));
    const floats = Float32Array.from([...accessors].flatMap((accessor) => Array.from(unitElements(accessor, 3))));
    return { floats, codes: MeshoptEncoder.encodeFilterOct(floats, floats.length / 4, 4, 8) };
  });
  // Two directions, read as quaternions whose w is zero, are rotations twice their angle apart.
  const decoded = new Int8Array(unfilter(normals.codes, 4, "OCTAHEDRAL"));
  return {
    items: normals.floats.length / 4,
    degrees: largestDegrees(decoded, normals.floats) / 2,
    bytes: Buffer.concat([compress(normals.codes, 4), compress(tangents.codes, 4)]),
  };
}

/** Runs the gltfpack of its makers' npm package, to this name in the scratch folder, and returns the path. */
export function gltfpack(source, name, ...options) {
  const output = join(scratch, name);
  const program = join(root, "node_modules/gltfpack/cli.js");
  execFileSync(process.execPath, [program, "-i", source, "-o", output, ...options], { stdio: "pipe" });
  return output;
}

/** Writes a plain copy of a file from `gltfpack -cz`, which a build with meshoptimizer 0.18 could not measure. */
export function expandKhrMeshopt(path) {
  const name = "KHR_meshopt_compression";
  const { json, binary } = readGlb(path);
  const expanded = new Uint8Array(json.buffers[1].byteLength);
  for (const view of json.bufferViews.filter(({ extensions }) => extensions?.[name])) {
    const { byteOffset = 0, byteLength, count, byteStride, mode, filter } = view.extensions[name];
    const stream = binary.subarray(byteOffset, byteOffset + byteLength);
    MeshoptDecoder.decodeGltfBuffer(expanded.subarray(view.byteOffset ?? 0), count, byteStride, stream, mode, filter);
    delete view.extensions;
  }
  json.buffers = [binary, expanded].map((bytes, i) => {
    writeFileSync(join(scratch, `expanded${i}.bin`), bytes);
    return { uri: `expanded${i}.bin`, byteLength: bytes.length };
  });
  for (const list of ["extensionsUsed", "extensionsRequired"]) json[list] = json[list].filter((used) => used !== name);
  writeFileSync(join(scratch, "expanded.gltf"), JSON.stringify(json));
  return join(scratch, "expanded.gltf");
}

/** Draco at glTF-Transform's defaults. Returns the paths of the file and of a plain copy, or null with no mesh. */
export async function draco(source) {
  const [encoder, decoder] = await Promise.all([draco3d.createEncoderModule(), draco3d.createDecoderModule()]);
  io.registerDependencies({ "draco3d.encoder": encoder, "draco3d.decoder": decoder });
  const document = await io.read(source);
  const primitives = document
    .getRoot()
    .listMeshes()
    .flatMap((mesh) => mesh.listPrimitives());
  if (primitives.length === 0) return null;
  // The extension skips a primitive without indices. Draco welds the vertices itself.
  for (const primitive of primitives.filter((part) => !part.getIndices())) {
    const positions = primitive.getAttribute("POSITION");
    const indices = Uint32Array.from({ length: positions.getCount() }, (_, i) => i);
    primitive.setIndices(document.createAccessor("", positions.getBuffer()).setArray(indices));
  }
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  const [path, plain] = ["draco.glb", "draco.plain.glb"].map((name) => join(scratch, name));
  await io.write(path, document);

  const decoded = await io.read(path);
  decoded.disposeExtension(KHRDracoMeshCompression.EXTENSION_NAME);
  await io.write(plain, decoded);
  return { path, plain };
}
