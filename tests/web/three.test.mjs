import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { clipNames, cubewarpPlugin, lazyClipsPlugin, loadClip } from "cubewarp/three";

import { loaderWith } from "./node-three.mjs";
import { assertSameClip, character, encode, extension, faults, root, sample, scratch, serve } from "./support.mjs";

const server = await serve(scratch);
const parse = (path, ...plugins) => loaderWith(...plugins).parseAsync(new Uint8Array(readFileSync(path)).buffer, "");

function load(name, ...plugins) {
  server.requests.length = 0;
  return loaderWith(cubewarpPlugin, ...plugins).loadAsync(server.url + name);
}

for (const options of [[], ["--layout", "packed"], ["--meshopt"], ["--meshopt", "--fallback"]]) {
  test(`every key is within the bound, and only the model is fetched: encode ${options.join(" ")}`, async () => {
    for (const source of [sample("SkinnedWalk"), join(root, "tests/cases/ordinary/rot_normalized_short.glb")]) {
      encode(source, "model.glb", ...options);
      const { animations } = await load("model.glb");
      const expected = (await parse(source)).animations;
      assert.ok(expected.length > 0);
      expected.forEach((clip, i) => assertSameClip(animations[i], clip));
      assert.deepEqual(server.requests, ["model.glb"]);
    }
  });
}

test("without the plugin, a file loads from its fallback", async () => {
  encode(sample("SkinnedWalk"), "model.glb", "--fallback");
  const { animations } = await loaderWith().loadAsync(`${server.url}model.glb`);
  assertSameClip(animations[0], (await parse(sample("SkinnedWalk"))).animations[0]);
});

test("editing one track leaves an equal one alone", async () => {
  const json = JSON.parse(readFileSync(encode(sample("SkinnedWalk"), "twins.gltf")));
  json.animations[1] = json.animations[0];
  writeFileSync(join(scratch, "twins.gltf"), JSON.stringify(json));
  const lazy = await load("twins.gltf", lazyClipsPlugin);
  for (const [a, b] of [(await load("twins.gltf")).animations, [await loadClip(lazy, 0), await loadClip(lazy, 1)]]) {
    const before = b.tracks.map(({ values }) => values.slice());
    for (const track of a.tracks) track.values.fill(7);
    assert.deepEqual(
      b.tracks.map(({ values }) => values),
      before,
    );
  }
});

test("a damaged view rejects the load, and says where and why", async () => {
  const text = readFileSync(encode(sample("SkinnedWalk"), "damaged.gltf"), "utf8");
  const damages = [
    [
      (view, coded) => (coded.byteLength -= 4),
      /^\/bufferViews\/\d+\/extensions\/CUBEWARP\w+: the payload is cut short$/,
    ],
    [(view, coded) => (coded.byteOffset = 1e9), /the payload ends \d+ bytes after \/buffers\/0/],
    [(view, coded) => (coded.byteOffset = -4), /must be whole numbers/],
    [(view, coded) => (coded.buffer = 9), /buffer must be the index of a buffer/],
    [(view) => (view.byteLength += 16), /decodes to \d+ bytes, not the expected \d+/],
    [(view) => (view.byteLength = 2 ** 40), /over the limit of 1 GiB/],
  ];
  for (const [damage, message] of damages) {
    const json = JSON.parse(text);
    const view = json.bufferViews.find(({ extensions }) => extensions?.[extension]);
    damage(view, view.extensions[extension]);
    writeFileSync(join(scratch, "damaged.gltf"), JSON.stringify(json));
    await assert.rejects(load("damaged.gltf"), { name: "CubewarpError", message });
  }
});

test("a lazy clip transfers its own file and the shared one, and no other clip's", async () => {
  const source = character("KayKitKnight");
  encode(source, "lazy/model.gltf", "--split-clips", "--meshopt", "--fallback");
  const expected = (await parse(source)).animations;
  const gltf = await load("lazy/model.gltf", lazyClipsPlugin);
  assert.deepEqual(server.requests, ["lazy/model.gltf", "lazy/model.bin"]);
  assert.deepEqual(gltf.animations, []);
  assert.deepEqual(
    clipNames(gltf),
    expected.map(({ name }) => name),
  );

  const files = readdirSync(join(scratch, "lazy"));
  for (const [index, clip] of expected.entries()) {
    server.requests.length = 0;
    assertSameClip(await loadClip(gltf, clip.name), clip);
    assert.deepEqual(
      server.requests.filter((name) => name !== "lazy/model.shared.bin"),
      files.includes(`model.clip${index}.bin`) ? [`lazy/model.clip${index}.bin`] : [],
    );
  }
  assert.ok(files.includes("model.clip0.bin") && files.includes("model.clip1.bin"));
  assert.equal(await loadClip(gltf, 1), await loadClip(gltf, expected[1].name));
  for (const missing of ["No such clip", -1, 0.5, expected.length])
    await assert.rejects(loadClip(gltf, missing), RangeError);
});

test("a clip that failed to arrive can be asked for again", async () => {
  encode(sample("SkinnedWalk"), "retry.gltf", "--split-clips", "--meshopt");
  const gltf = await load("retry.gltf", lazyClipsPlugin);
  for (const [fault, why] of [
    [faults.unavailable, /retry\.clip1\.bin/],
    [faults.short, /\/buffers\/\d+: only \d+ of the \d+ bytes of "retry\.clip1\.bin" arrived/],
    [faults.page, /\/buffers\/\d+: the server sent a web page in place of "retry\.clip1\.bin"/],
  ]) {
    server.broken.set("retry.clip1.bin", fault);
    await assert.rejects(loadClip(gltf, "Wave"), why);
  }
  server.broken.clear();
  assertSameClip(await loadClip(gltf, "Wave"), (await parse(sample("SkinnedWalk"))).animations[1]);
});
