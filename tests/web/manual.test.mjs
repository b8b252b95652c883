// The manual's snippets, run as printed: each page's commands, and then its JavaScript on the files they wrote.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { DefaultLoadingManager } from "three";

import { loaderWith } from "./node-three.mjs";
import { degreesBetween, root, sample, scratch, serve } from "./support.mjs";

const pages = ["README.md", "decoder/web/README.md", "encoder/web/README.md"].concat(
  readdirSync(join(root, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
);
const textOf = (page) => readFileSync(join(root, page), "utf8");

// The scratch folder stands for a checkout, and for the site from which a page's relative URLs are fetched.
for (const name of ["node_modules", "samples"]) symlinkSync(join(root, name), join(scratch, name));
process.chdir(scratch);
const { url } = await serve(scratch);
DefaultLoadingManager.setURLModifier((path) => new URL(path, url).href);

// A synopsis has placeholders in capitals. The broadcast's commands wait for each other, and have tests of their own.
function runCommands(page) {
  const commands = (textOf(page).match(/(?<=^ {4})(cubewarp|cp) .*/gm) ?? []).filter(
    (command) => !/ (IN|FILE|SOURCE)\b| (serve|receive) /.test(command),
  );
  const env = { ...process.env, PATH: join(root, "build/bin") + delimiter + process.env.PATH };
  for (const command of commands) execSync(command, { env, stdio: "pipe" });
  return commands;
}

// Returns what each block of JavaScript left in `gltf`, if it loaded a model in three.js.
async function runScripts(page) {
  const models = [];
  for (const [i, code] of (textOf(page).match(/(?<=^```js\n)[^]*?(?=^```)/gm) ?? []).entries()) {
    const path = join(scratch, `${page}.${i}.mjs`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, code.includes("const gltf =") ? `${code}export { gltf };` : code);
    models.push((await import(pathToFileURL(path))).gltf);
  }
  return models.filter((gltf) => gltf !== undefined);
}

test("the README's command writes a file that its loader lines play", async () => {
  assert.ok(runCommands("README.md").some((command) => command.startsWith("cubewarp pack")));
  const [gltf] = await runScripts("README.md");
  const source = await loaderWith().parseAsync(new Uint8Array(readFileSync(sample("SkinnedWalk"))).buffer, "");
  assert.deepEqual(gltf.parser.json.extensionsUsed, ["CUBEWARP_rotation_compression", "CUBEWARP_packed_clips"]);

  const lastRotations = ({ animations }) =>
    animations
      .flatMap(({ tracks }) => tracks.filter(({ name }) => name.endsWith(".quaternion")))
      .map(({ values }) => Array.from(values.slice(-4)));
  const [actual, expected] = [gltf, source].map(lastRotations);
  assert.ok(expected.length > 0 && actual.length === expected.length);
  // The search gives no joint more than 2°.
  expected.forEach((key, i) => assert.ok(degreesBetween(actual[i], key) <= 2));
});

// They use the files that the README made.
test("the other pages' commands succeed, and their scripts load a scene", async () => {
  const [commands, models] = [[], []];
  for (const page of pages.slice(1)) {
    commands.push(...runCommands(page));
    models.push(...(await runScripts(page)));
  }
  assert.ok(commands.length > 0 && models.length > 0);
  for (const { scene } of models) assert.ok(scene.children.length > 0);
});

test("every link in the manual leads to a file, and to a heading if it names one", () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  for (const page of pages) {
    for (const [, path, anchor] of textOf(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)) {
      const target = path === "" ? page : join(dirname(page), path);
      assert.ok(existsSync(join(root, target)), `${page} links to ${target}`);
      if (anchor === "") continue;
      const anchors = textOf(target)
        .match(/(?<=^#+ ).*/gm)
        .map(anchorOf);
      assert.ok(anchors.includes(anchor), `${page} links to ${target}#${anchor}`);
    }
  }
});
