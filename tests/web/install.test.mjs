// The package as its users get it: installed in an empty folder, from a tarball and from git.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { assertSameClip, character, encode, root, scratch } from "./support.mjs";

const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" }).trim();
const manifest = (folder) => JSON.parse(readFileSync(join(root, folder, "package.json")));

const consumer = `
  import { readFileSync } from "node:fs";
  import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
  import { cubewarpPlugin } from "cubewarp/three";

  export function load(path) {
    const loader = new GLTFLoader();
    loader.register(cubewarpPlugin);
    return loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
  }`;

async function assertInstalls(t, name, specifier) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), "{}");
  run(folder, "npm", "install", "--prefer-offline", "--no-audit", specifier);
  assert.ok(!existsSync(join(folder, "node_modules/three")), "the engines are optional");
  symlinkSync(join(root, "node_modules/three"), join(folder, "node_modules/three"));

  const installed = join(folder, "node_modules/cubewarp");
  for (const path of Object.values(JSON.parse(readFileSync(join(installed, "package.json"))).exports)) {
    assert.ok(existsSync(join(installed, path.replace(/\.js$/, ".d.ts"))), `${path} has types`);
  }
  assert.ok(existsSync(join(installed, "LICENSE")));

  writeFileSync(join(folder, "main.mjs"), consumer);
  const { load } = await import(pathToFileURL(join(folder, "main.mjs")));
  const source = character("CmuDance");
  const [expected, actual] = [await load(source), await load(encode(source, "dance.glb"))];
  const angles = expected.animations.map((clip, i) => assertSameClip(actual.animations[i], clip));
  assert.ok(Math.max(...angles) > 0);
  t.diagnostic(`the largest error is ${Math.max(...angles).toFixed(4)}°`);
}

test("the packed tarball loads a model in three.js", async (t) => {
  const tarball = run(join(root, "decoder/web"), "npm", "pack", "--pack-destination", scratch).split("\n").at(-1);
  await assertInstalls(t, "from-tarball", join(scratch, tarball));
});

test("an install from a git URL builds the package, and loads a model in three.js", async (t) => {
  // A repository of its own, so that the working tree is tested and not the last commit.
  const repository = join(scratch, "repository");
  const files = [".gitignore", "LICENSE", "package.json", "package-lock.json", "tsconfig.json"];
  for (const path of ["decoder", "encoder/web/bin", "encoder/web/package.json", "extension-spec/vectors", ...files]) {
    cpSync(join(root, path), join(repository, path), { recursive: true });
  }
  const git = (...args) => run(repository, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", ...args);
  git("init");
  git("add", ".");
  git("commit", "--no-gpg-sign", "--message", "Copy the sources");
  await assertInstalls(t, "from-git", `git+${pathToFileURL(repository)}`);
});

test("the root's manifest, which a git install reads, describes the same package", () => {
  const [outer, inner] = [manifest("."), manifest("decoder/web")];
  for (const key of ["name", "version", "engines", "sideEffects", "peerDependencies", "peerDependenciesMeta"]) {
    assert.deepEqual(outer[key], inner[key]);
  }
  assert.equal(JSON.stringify(outer.exports).replaceAll("decoder/web/", ""), JSON.stringify(inner.exports));
});
