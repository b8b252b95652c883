// The package cubewarp-cli, installed from its tarball outside the checkout, and held against the native program.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  readFileSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { writeEveryChannel } from "./every-channel.mjs";
import { writeEveryMesh } from "./every-mesh.mjs";
import { changed, save, withDraco, withImageFile } from "./inputs.mjs";
import { encode, pack, readGlb, root, sample, scratch } from "./support.mjs";

const npm = (cwd, ...args) => execFileSync("npm", args, { cwd, encoding: "utf8", stdio: "pipe" }).trim();
// Its prepack script would build dist/ again, under the tests that run meanwhile.
const tarball = npm(join(root, "encoder/web"), "pack", "--ignore-scripts", "--pack-destination", scratch);
const project = join(save("project/package.json", "{}"), "..");
npm(project, "install", "--prefer-offline", "--no-audit", join(scratch, tarball));
const entry = createRequire(join(project, "main.js")).resolve("cubewarp-cli");
const library = await import(pathToFileURL(entry));
const programs = { native: join(root, "build/bin/cubewarp"), node: join(project, "node_modules/.bin/cubewarp") };

function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => lstatSync(join(folder, name)).isFile());
  const describe = (path) => ({ mode: statSync(path).mode, bytes: readFileSync(path, "latin1") });
  return Object.fromEntries(names.map((name) => [name, describe(join(folder, name))]));
}

// The two have different libraries of mathematics, so a measured error may differ in its last digits.
const roundNumbers = (text) => text.replace(/\d\.\d{7,}(e-\d+)?/g, (number) => Number(number).toPrecision(5));

let runs = 0;

/** Runs both programs, each in an empty folder, and requires the same status, text and files. Returns those. */
function assertAlike(args, prepare = () => undefined) {
  runs++;
  const [native, node] = Object.entries(programs).map(([name, program]) => {
    const cwd = join(save(`${name}${runs}/.keep`, ""), "..");
    prepare(cwd);
    const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: "utf8" });
    const files = filesIn(cwd);
    if (files["report.json"]) files["report.json"].bytes = roundNumbers(files["report.json"].bytes);
    return { status, stdout, stderr, files };
  });
  assert.deepEqual(node, native, args.join(" "));
  return node;
}

const walk = sample("SkinnedWalk");
const cases = join(root, "tests/cases");

test("npx cubewarp pack writes the native program's file, which is within the bound", () => {
  execFileSync("npx", ["--no", "cubewarp", "pack", walk, "small.glb"], { cwd: project, stdio: "pipe" });
  assert.deepEqual(readFileSync(join(project, "small.glb")), readFileSync(pack(walk, "native.glb")));
  assert.equal(assertAlike(["compare", walk, join(project, "small.glb"), "--tolerance", "0.05%"]).status, 0);
  assert.ok(existsSync(entry.replace(/js$/, "d.ts")) && existsSync(join(entry, "../../LICENSE")));
});

test("each command prints and writes what the native one does", () => {
  const packed = pack(walk, "packed.glb");
  for (const [status, ...args] of [
    [0, "pack", walk, "web/walk.gltf", "--split-clips", "--tolerance", "2mm", "--threads", "3"],
    [0, "encode", walk, "coded.gltf", "--fallback", "--pose-error=1mm", "--report", "report.json"],
    [0, "decode", packed, "plain.glb"],
    [0, "info", packed, "--json"],
    [0, "validate", packed],
    [0, "--version"],
    [1, "compare", walk, packed, "--tolerance", "0.001mm"],
    [1, "info", "nowhere.glb"],
    [2, "pack", walk, "small.glb", "--tolerance", "much"],
  ]) {
    assert.equal(assertAlike(args).status, status);
  }
});

test("meshopt and Draco input goes through their makers' packages", async () => {
  const draco = await withDraco("SkinnedWalk", "draco.glb");
  for (const model of [draco, join(cases, "field/khr_meshopt.glb"), encode(walk, "meshopt.glb", "--meshopt")])
    assert.equal(assertAlike(["pack", model, "small.glb"]).status, 0);

  const { bytes } = await library.encode(readFileSync(walk), { meshopt: true });
  const ours = save("our-meshopt.glb", bytes);
  assert.ok(readGlb(ours).json.extensionsRequired.includes("EXT_meshopt_compression"));
  assert.equal(assertAlike(["compare", join(scratch, "meshopt.glb"), ours, "--tolerance", "1e-9"]).status, 0);

  const { json } = readGlb(draco);
  const view = json.bufferViews[json.meshes[0].primitives[0].extensions.KHR_draco_mesh_compression.bufferView];
  const damaged = readFileSync(draco);
  const start = damaged.indexOf("DRACO");
  damaged.fill(255, start + 24, start + view.byteLength);
  await assert.rejects(library.pack(damaged), /its Draco data is damaged/);
});

test("a batch on worker threads gives the native program's files and messages, also for awkward and broken models", async () => {
  cpSync(await writeEveryMesh(), join(scratch, "more/meshes.glb"));
  cpSync(writeEveryChannel(), join(scratch, "more/channels.glb"));
  const inputs = [join(cases, "broken"), join(cases, "ordinary"), join(cases, "field"), join(scratch, "more")];
  const { status, stdout, files } = assertAlike(["pack", ...inputs, "out", "--threads", "3"]);
  assert.equal(status, 1);
  assert.match(stdout, /lfs_pointer.glb +refused/);
  assert.ok(Object.keys(files).length > 40);

  const results = join(scratch, `node${runs}/out`);
  const compared = assertAlike(["compare", join(scratch, "more"), results, "--report", "report.json"]);
  assert.match(compared.stdout, /2 of 2 passed/);
});

test("sizes that wrap round in 32 bits are refused as the native program refuses them", () => {
  const changes = [
    (json) => (json.accessors[0].count = 2 ** 30 + 1),
    (json) => (json.accessors[0].count = 2 ** 32 - 1),
    (json) => (json.accessors[0].byteOffset = 2 ** 32 - 4),
    (json) => (json.bufferViews[0].byteOffset = 2 ** 32 - 4),
    (json) => (json.bufferViews[0].byteLength = 2 ** 32 - 1),
    (json) => (json.bufferViews[0].byteStride = 2 ** 31),
    (json) => (json.accessors[0].bufferView = 2 ** 32 - 1),
    (json) => (json.accessors[0].count += 2 ** 32),
    (json) => Object.assign(json.accessors[0], { bufferView: undefined, byteOffset: undefined, count: 2 ** 30 }),
  ];
  changes.forEach((change, i) => changed("SkinnedWalk", `huge/${i}.gltf`, change));
  const { stdout } = assertAlike(["pack", join(scratch, "huge"), "out"]);
  assert.match(stdout, /0 of 9 encoded/);
});

test("a file is replaced through its link, and keeps its permissions", () => {
  const { files } = assertAlike(["pack", walk, "link.glb"], (folder) => {
    cpSync(walk, join(folder, "old.glb"));
    chmodSync(join(folder, "old.glb"), 0o600);
    symlinkSync(join(folder, "old.glb"), join(folder, "link.glb"));
  });
  assert.deepEqual(Object.keys(files), [".keep", "old.glb"]);
  assert.ok(files["old.glb"].bytes.length < statSync(walk).size / 4);
});

test("a link to a file that is not there yet is written through", () => {
  const { files } = assertAlike(["pack", walk, "link.glb"], (folder) =>
    symlinkSync("new.glb", join(folder, "link.glb")),
  );
  assert.deepEqual(Object.keys(files), [".keep", "new.glb"]);
});

test("a name that is not UTF-8 gets a warning, and hides nothing else in its folder", () => {
  const folder = join(save("latin/walk.glb", readFileSync(walk)), "..");
  const odd = Buffer.concat([Buffer.from(`${folder}/caf`), Buffer.of(0xe9)]);
  writeFileSync(odd, "");
  const { stdout, stderr } = spawnSync(programs.node, ["pack", folder, join(scratch, "latin-out")], {
    encoding: "utf8",
  });
  rmSync(odd);
  assert.match(stdout, /1 of 1 encoded/);
  assert.match(stderr, /caf.*its name is not UTF-8/);
});

test("Windows paths are mounted by drive and by share", async () => {
  const { windowsMounts } = await import(pathToFileURL(join(entry, "../disk.js")));
  const args = ["pack", "art\\a.glb", "D:\\out\\", "--report=\\\\nas\\games\\r.json", "\\b.glb", "--tolerance", "2mm"];
  assert.deepEqual(windowsMounts(args, "C:\\Users\\me"), {
    args: ["pack", "art/a.glb", "/D:/out/", "--report=/nas/games/r.json", "/C:/b.glb", "--tolerance", "2mm"],
    folders: new Map([
      ["/D:", "D:\\"],
      ["/nas/games", "\\\\nas\\games\\"],
      ["/C:", "C:\\"],
    ]),
    workingFolder: "/C:/Users/me",
  });
});

test("the functions take and give bytes, with a report and progress", async () => {
  const stages = new Set();
  const source = readFileSync(walk);
  const options = { tolerance: "2mm", keepVertexOrder: true, onProgress: ({ stage }) => stages.add(stage) };
  const { bytes, report } = await library.pack(source, options);
  assert.deepEqual(Buffer.from(bytes), readFileSync(pack(walk, "2mm.glb", "--tolerance=2mm", "--keep-vertex-order")));
  assert.deepEqual(source, readFileSync(walk));
  assert.equal(report.bytes_after, bytes.length);
  assert.ok(report.pose.largest_distance > 0.001 && report.pose.largest_distance <= 0.002);
  assert.ok(stages.has("packing meshes") && stages.has("packing clips"));
  assert.equal(readGlb(save("plain.glb", (await library.decode(bytes)).bytes)).json.extensionsUsed, undefined);

  await assert.rejects(library.pack(source.subarray(0, 999), { name: "-cut.glb" }), {
    name: "CubewarpError",
    message: /^-cut.glb: the file is shorter than its header says/,
  });
  await assert.rejects(library.pack(source, { tolerance: 0 }), /--tolerance must be above 0/);
  await assert.rejects(library.pack(source, { tolerence: 1 }), /--tolerence/);
  await assert.rejects(library.pack(walk), TypeError);
});

test("the functions read a model's other files, also from above its folder", async () => {
  const { model, buffer, image } = await withImageFile("bumpy");
  const text = Buffer.from(readFileSync(model, "utf8").replace('"maps/', '"../maps/'));
  const files = { "bumpy.bin": readFileSync(buffer) };
  assert.match(
    (await library.decode(text, { files })).warnings.join(),
    /^\/images\/0\/uri: .*bumps.png" was not found/,
  );
  files["../maps/the bumps.png"] = readFileSync(image);
  assert.equal((await library.pack(text, { files })).report.images.bytes_after, statSync(image).size);
});
