// The loaders in Chromium with WebGL.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { decodePayload } from "cubewarp";

import { bundle, startChromium } from "./browsers.mjs";
import { writeEveryChannel } from "./every-channel.mjs";
import { writeEveryMesh } from "./every-mesh.mjs";
import {
  assertAlike,
  decode,
  encode,
  faults,
  identities,
  pack,
  payloadsOf,
  root,
  sample,
  scratch,
  serve,
} from "./support.mjs";

await bundle("tests/web/pages", "pages");
const server = await serve(scratch);
const open = await startChromium(server);
const page = await open("pages");
const check = (name, ...args) => page.evaluate(([name, args]) => globalThis.checks[name](...args), [name, args]);
const vector = (name) => readFileSync(join(root, "extension-spec/vectors", name));

const models = {
  SkinnedWalk: ["--frame-bits", "32", "--meshopt", "--fallback"],
  MirroredNormalMap: ["--frame-bits", "32", "--layout", "stream"],
  Instancing: ["--frame-bits", "32"],
};
for (const [name, options] of Object.entries(models)) {
  copyFileSync(sample(name), join(scratch, `${name}.glb`));
  encode(sample(name), `${name}.coded.glb`, ...options);
}

const everyChannel = writeEveryChannel();
pack(sample("SkinnedWalk"), "packed.glb");
encode(sample("SkinnedWalk"), "coded.glb");
decode(pack(everyChannel, "every.glb"), "every.decoded.glb");
decode(pack(await writeEveryMesh(), "meshes.glb"), "meshes.decoded.glb");
pack(sample("MirroredNormalMap"), "mirrored.glb");

for (const engine of ["three", "babylon"]) {
  for (const name of Object.keys(models)) {
    test(`${engine} renders ${name} like its source, and fetches no fallback`, async (t) => {
      const { covered, different } = await check("compare", engine, [`/${name}.glb`, 0.3], [`/${name}.coded.glb`, 0.3]);
      t.diagnostic(`${different} of ${covered} pixels differ`);
      assert.ok(covered > 1000 && different < covered / 100);
      assert.ok(!server.requests.some((path) => path.includes("fallback")));
    });
  }

  for (const [source, packed] of [
    ["SkinnedWalk", "packed"],
    ["MirroredNormalMap", "mirrored"],
    ["every-mesh", "meshes"],
  ]) {
    test(`${engine} renders a packed ${source} like its source`, async (t) => {
      const { covered, different } = await check("compare", engine, [`/${source}.glb`, 0.3], [`/${packed}.glb`, 0.3]);
      t.diagnostic(`${different} of ${covered} pixels differ`);
      assert.ok(covered > 1000 && different < covered / 100);
    });
  }

  test(`${engine} has the native decoder's meshes, with a worker and without one`, async () => {
    const expected = (await check("loadBothWays", engine, "/meshes.decoded.glb")).onPage;
    assert.equal(expected.meshes.length, 11);
    assert.deepEqual(await check("loadBothWays", engine, "/meshes.glb"), {
      inWorker: expected,
      onPage: expected,
      payloads: 1,
    });
  });

  test(`${engine} loads the same with a worker, which decodes every payload`, async () => {
    for (const name of ["every.glb", "packed.glb", "coded.glb"]) {
      const { inWorker, onPage, payloads } = await check("loadBothWays", engine, `/${name}`);
      assert.deepEqual(inWorker, onPage);
      assert.ok(payloads > 0 && payloads >= payloadsOf(join(scratch, name)).length, name);
    }
  });

  test(`${engine}: the comparison can tell two poses apart`, async () => {
    const url = "/SkinnedWalk.coded.glb";
    const { covered, different } = await check("compare", engine, [url, 0.3], [url, 0.4]);
    assert.ok(different > covered / 10);
  });
}

test("babylon rejects a damaged payload, and says why", async () => {
  const json = JSON.parse(readFileSync(encode(sample("SkinnedWalk"), "damaged.gltf")));
  json.bufferViews.findLast(({ extensions }) => extensions).extensions.CUBEWARP_rotation_compression.byteLength -= 4;
  writeFileSync(join(scratch, "damaged.gltf"), JSON.stringify(json));
  await assert.rejects(check("compare", "babylon", ["/damaged.gltf", 0]), /the payload is cut short/);
});

test("babylon makes the same clips of a packed file as of the decoded one, whatever its options", async () => {
  for (const options of [{}, { targetFps: 24 }, { loadNodeAnimations: false }, { loadMorphTargets: false }]) {
    const expected = await check("babylonClips", "/every.decoded.glb", options);
    assert.ok(expected.Mixed.animations.some(({ property }) => property[0] === "albedoColor"));
    assertAlike(await check("babylonClips", "/every.glb", options), expected);
  }
});

for (const [name, write] of Object.entries({ pack, encode })) {
  test(`babylon fetches a lazy clip when it is asked for, and again after a failure: ${name}`, async () => {
    decode(write(everyChannel, `${name}/lazy.gltf`, "--split-clips"), `${name}/decoded.glb`);
    const expected = await check("babylonClips", `/${name}/decoded.glb`);
    const fetched = () => [...new Set(server.requests.splice(0))].filter((path) => !path.endsWith("shared.bin"));
    fetched();
    const names = ["Mixed", "animation1", "Face"];
    assert.deepEqual(await check("openLazily", `/${name}/lazy.gltf`), { names, loaded: 0 });
    assert.deepEqual(fetched(), [`${name}/lazy.gltf`, `${name}/lazy.bin`]);

    for (const index of [2, 1, 0]) {
      const file = `${name}/lazy.clip${index}.bin`;
      for (const fault of Object.values(faults)) {
        server.broken.set(file, fault);
        await assert.rejects(check("loadLazily", index), ({ message }) => message.includes(`lazy.clip${index}.bin`));
      }
      server.broken.clear();
      assertAlike(await check("loadLazily", names[index]), { isKept: true, clip: expected[names[index]] });
      assert.deepEqual(fetched(), [file]);
    }
    await assert.rejects(check("loadLazily", "No such clip"), /the model has no clip "No such clip"/);
    await check("closeLazily");
    await assert.rejects(check("loadLazily", 0), /has been disposed of/);
  });
}

test("the manual's snippets for a browser run as printed", async () => {
  pack(sample("SkinnedWalk"), "web/walk.gltf", "--split-clips");
  assert.deepEqual(await check("runLazySnippet"), [["Wave", true]]);
  assert.deepEqual(await check("runWorkerSnippet", "/packed.glb"), ["Walk", "Wave"]);
});

test("the page runs while a DecoderWorker decodes", async () => {
  assert.deepEqual(await check("pageRunsMeanwhile", [...identities(1 << 22)]), { ran: true, length: 1 << 26 });
});

test("a DecoderWorker outlives a damaged payload, and leaves no load waiting when it stops", async () => {
  const payload = [...vector("rotations-stream-curves.payload")];
  const stopped = "Error: Cubewarp's worker has been disposed of";
  const outcomes = ["CubewarpError: the payload is cut short", true, stopped, stopped];
  assert.deepEqual(await check("workerFailures", payload), outcomes);

  const strict = await open("pages");
  const decoding = strict.evaluate((payload) => globalThis.checks.decodeUnderPolicy(payload), payload);
  await assert.rejects(decoding, /must allow worker-src blob:/);
});

test("a worker decodes the same bytes as Node", async () => {
  const payload = vector("rotations-stream-curves.payload");
  assert.deepEqual(await check("decodeInWorker", [...payload]), [...decodePayload(payload)]);
});

// Section A.5 of the specification.
function packedFrames(payload) {
  let at = 3;
  const varint = () => (payload[at] & 127) + (payload[at++] > 127 ? 128 * varint() : 0);
  const [count, bits, , , resolution, ...axes] = Array.from({ length: 11 }, varint);
  const origin = [1, 3, 5].map((k) => (axes[k] >> 1) ^ -(axes[k] & 1));
  const codes = [...payload.subarray((-count * bits) / 8)];
  return { bits, count, levels: [axes[0], axes[2], axes[4]], origin, resolution, codes };
}

test("the GLSL decoder compiles in WebGL 2, and decodes the vectors of 16, 24 and 32 bits", async () => {
  for (const name of ["frames-packed-16", "frames-packed-24", "frames-packed-32"]) {
    const frames = await check("decodeInShader", packedFrames(vector(`${name}.payload`)));
    const expected = new Float32Array(new Uint8Array(vector(`${name}.decoded`)).buffer);
    assert.equal(frames.length, expected.length);
    assert.ok(
      frames.every((value, i) => Math.abs(value - expected[i]) <= 2 ** -19),
      name,
    );
  }
});
