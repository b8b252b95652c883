import assert from "node:assert/strict";
import { test } from "node:test";

import { NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS } from "@gltf-transform/extensions";
import { CubewarpExtension, cubewarpExtensions } from "cubewarp/gltf-transform";
import { MeshoptDecoder } from "meshoptimizer/decoder";

import { writeEveryChannel } from "./every-channel.mjs";
import { assertAlike, decode, degreesBetween, encode, largestDegrees, pack, sample } from "./support.mjs";

await MeshoptDecoder.ready;
const io = new NodeIO()
  .registerExtensions([...ALL_EXTENSIONS, CubewarpExtension])
  .registerDependencies({ "meshopt.decoder": MeshoptDecoder });

const channelsOf = (document) =>
  document
    .getRoot()
    .listAnimations()
    .flatMap((clip) => clip.listChannels());

async function assertWalks(document) {
  const expected = channelsOf(await io.read(sample("SkinnedWalk")));
  const channels = channelsOf(document);
  assert.ok(channels.length > 0 && channels.length === expected.length);
  channels.forEach((channel, i) => {
    const [keys, sourceKeys] = [channel, expected[i]].map((each) => each.getSampler().getOutput().getArray());
    if (channel.getTargetPath() === "rotation") assert.ok(largestDegrees(keys, sourceKeys) <= 0.05);
    else assert.deepEqual(keys, sourceKeys);
  });
}

for (const [name, ...options] of [
  ["a.glb", "--meshopt"],
  ["b.glb", "--fallback"],
  ["c.gltf", "--split-clips", "--meshopt"],
]) {
  test(`every key is within the bound: encode ${options.join(" ")}`, async () => {
    await assertWalks(await io.read(encode(sample("SkinnedWalk"), name, ...options)));
  });
}

test("a fallback's bytes are never used", async () => {
  const { json, resources } = await io.readAsJSON(encode(sample("SkinnedWalk"), "d.gltf", "--fallback"));
  assert.ok(resources["d.fallback.bin"]);
  delete resources["d.fallback.bin"];
  await assertWalks(await io.readJSON({ json, resources }));
});

test("a document is written back as a plain GLB", async () => {
  for (const options of [[], ["--fallback"]]) {
    const glb = await io.writeBinary(await io.read(encode(sample("SkinnedWalk"), "e.glb", ...options)));
    assert.ok(!Buffer.from(glb).includes("CUBEWARP"));
    await assertWalks(await new NodeIO().readBinary(glb));
  }
});

test("interleaved frames become a NORMAL and a TANGENT", async () => {
  const paths = [sample("MirroredNormalMap"), encode(sample("MirroredNormalMap"), "f.glb", "--frame-error", "0.5")];
  const [source, coded] = await Promise.all(paths.map((path) => io.read(path)));
  for (const name of ["NORMAL", "TANGENT"]) {
    const [a, b] = [source, coded].map((each) => each.getRoot().listMeshes()[0].listPrimitives()[0].getAttribute(name));
    assert.equal(b.getCount(), a.getCount());
    for (let i = 0; i < a.getCount(); i++) {
      const [u, v] = [a.getElement(i, []), b.getElement(i, [])];
      // Between vectors, the angle is half of what it would be between quaternions.
      assert.ok(degreesBetween(u.slice(0, 3), v.slice(0, 3)) / 2 <= 0.5 && u[0] * v[0] + u[1] * v[1] + u[2] * v[2] > 0);
      assert.equal(v[3], u[3]);
    }
  }
});

function describeClips(document) {
  const nodes = document.getRoot().listNodes();
  const keysOf = (accessor) => [accessor.getType(), accessor.getArray()];
  const describe = (clip, channel) => ({
    target: [nodes.indexOf(channel.getTargetNode()), channel.getTargetPath(), channel.getExtras()],
    sampler: [clip.listSamplers().indexOf(channel.getSampler()), channel.getSampler().getInterpolation()],
    keys: [channel.getSampler().getInput(), channel.getSampler().getOutput()].map(keysOf),
  });
  return document
    .getRoot()
    .listAnimations()
    .map((clip) => ({
      clip: [clip.getName(), clip.getExtras(), clip.listSamplers().length],
      channels: clip.listChannels().map((channel) => describe(clip, channel)),
    }));
}

test("a packed file reads as the decoded one does, and is written back plain", async () => {
  const packedIo = new NodeIO().registerExtensions([...ALL_EXTENSIONS, ...cubewarpExtensions]);
  const source = writeEveryChannel();
  for (const path of [pack(source, "g.glb"), pack(source, "h.gltf", "--split-clips")]) {
    const expected = describeClips(await io.read(decode(path, "decoded.glb")));
    assert.equal(expected[0].channels.length, 9);
    const document = await packedIo.read(path);
    assertAlike(describeClips(document), expected);
    const accessors = document.getRoot().listAccessors();
    assert.ok(
      accessors.every((accessor) => accessor.listParents().length > 1),
      "an accessor is unused",
    );
    if (path.endsWith(".gltf")) continue;

    const glb = await packedIo.writeBinary(document);
    assert.ok(!Buffer.from(glb).includes("CUBEWARP"));
    assertAlike(describeClips(await io.readBinary(glb)), expected);
  }
});
