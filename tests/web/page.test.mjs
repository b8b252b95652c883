// The page that packs a model, tried in Chromium as a new user would.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { bundle, startChromium } from "./browsers.mjs";
import { changed, save, withDraco, withImageFile } from "./inputs.mjs";
import { encode, pack, root, sample, scratch, serve } from "./support.mjs";

await bundle("decoder/web/example", "page");
const server = await serve(scratch);
const open = await startChromium(server);
const page = await open("page", { viewport: { width: 800, height: 400 } });

const walk = sample("SkinnedWalk");
const still = sample("AxisAlignedFrames");
const binOf = (path) => path.replace(/gltf$/, "bin");
const bytesOf = (...paths) => paths.reduce((sum, path) => sum + statSync(path).size, 0).toLocaleString("en");

const finished = (on = page) => on.locator("#working").waitFor({ state: "hidden" });

async function pick(paths, on = page) {
  await on.setInputFiles("#files", paths);
  await finished(on);
}

async function drop(...files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 500,
      y: 200,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  await finished();
}

const problems = (on = page) => on.locator("#problems li").allTextContents();
const row = (title) => page.locator("#result tr", { hasText: title }).locator("td").allTextContents();

/** The canvas's two halves: how many pixels are drawn in each, how many of those are at its edge, and how many differ. */
function halves(on = page) {
  return on.evaluate(async () => {
    const canvas = globalThis.document.querySelector("canvas");
    // A still picture is drawn only when something changes, and can be read only in that frame.
    canvas.dispatchEvent(new globalThis.WheelEvent("wheel", { deltaY: 1 }));
    await new Promise(globalThis.requestAnimationFrame);
    const [width, height] = [canvas.width >> 1, canvas.height];
    const context = new globalThis.OffscreenCanvas(canvas.width, height).getContext("2d");
    context.drawImage(canvas, 0, 0);
    const sides = [0, canvas.width - width].map((left) => context.getImageData(left, 0, width, height).data);
    const found = { drawn: [0, 0], atEdge: 0, different: 0 };
    for (let i = 0; i < width * height; i++) {
      const [x, y] = [i % width, Math.floor(i / width)];
      sides.forEach((pixels, side) => (found.drawn[side] += pixels[4 * i + 3] > 0 ? 1 : 0));
      if (sides[0][4 * i + 3] > 0 && (x === 0 || y === 0 || x === width - 1 || y === height - 1)) found.atEdge++;
      if ([0, 1, 2, 3].some((k) => Math.abs(sides[0][4 * i + k] - sides[1][4 * i + k]) > 80)) found.different++;
    }
    return found;
  });
}

async function assertShownWhole(on = page) {
  const { drawn, atEdge, different } = await halves(on);
  assert.ok(Math.min(...drawn) > 200 && different < drawn[0] / 10, JSON.stringify({ drawn, different }));
  assert.equal(atEdge, 0);
}

async function download(on = page) {
  const [file] = await Promise.all([on.waitForEvent("download"), on.click("#download")]);
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

test("a dropped model is packed in a worker, plays beside its source, and downloads", async () => {
  await page.evaluate(() => {
    const stage = globalThis.document.querySelector("#stage");
    globalThis.stages = [];
    new globalThis.MutationObserver(() => globalThis.stages.push(stage.textContent)).observe(stage, {
      childList: true,
    });
  });
  await drop(walk);
  assert.deepEqual(await problems(), []);
  assert.ok(await page.evaluate(() => globalThis.stages.includes("packing clips")));
  const native = pack(walk, "native.glb");
  assert.deepEqual(await download(), { name: "SkinnedWalk.packed.glb", bytes: readFileSync(native) });
  assert.deepEqual(await row("Whole model"), [bytesOf(walk), bytesOf(native)]);
  assert.deepEqual(await page.locator("#sizes th").allTextContents(), [
    "Meshes",
    "Clips",
    "Other data",
    "JSON",
    "Whole model",
  ]);
  assert.deepEqual(await page.locator("#clips option").allTextContents(), ["Walk", "Wave"]);

  await page.selectOption("#clips", "Wave");
  await assertShownWhole();
  const areas = new Set();
  for (let i = 0; i < 30 && areas.size < 3; i++) areas.add((await halves()).drawn[1]);
  assert.equal(areas.size, 3, "it moves");
  assert.ok(server.requests.every((path) => path.startsWith("page/")));
});

test("the slider packs again, to a smaller file with a larger error", async () => {
  const measured = async () => [(await download()).bytes.length, parseFloat(await row("in motion"))];
  const [bytes, millimetres] = await measured();
  await page.fill("#tolerance", "6");
  await finished();
  assert.equal(await page.textContent("#percent"), "0.5%");
  const [fewer, more] = await measured();
  assert.ok(fewer < bytes && more > 2 * millimetres);
  const flags = (await page.textContent("#command")).split(" ").slice(5);
  assert.equal(fewer, statSync(pack(walk, "coarse.glb", ...flags)).size);
  await page.fill("#tolerance", "3");
});

test("motion capture with no mesh shows as bones, framed wherever it goes", async () => {
  const bare = changed("SkinnedWalk", "bare.gltf", (json) => {
    for (const node of json.nodes) Object.assign(node, { mesh: undefined, skin: undefined });
    Object.assign(json, { meshes: undefined, skins: undefined });
    json.nodes.push({ children: json.scenes[0].nodes, translation: [40, 0, 0], scale: [100, 100, 100] });
    json.scenes[0].nodes = [json.nodes.length - 1];
  });
  await pick([bare, binOf(bare)]);
  await assertShownWhole();
});

test("a file that is no model gets its name and the cause, and the last model goes", async () => {
  const png = (await withImageFile("png")).image;
  for (const [path, cause] of [
    [save("cut.glb", readFileSync(walk).subarray(0, 5000)), /^cut.glb: .*unfinished download/],
    [save("picture.glb", readFileSync(png)), /^picture.glb: .*PNG/],
    [join(root, "tests/cases/broken/lfs_pointer.glb"), /^lfs_pointer.glb: .*Git LFS/],
    [png, /^none of these files/],
  ]) {
    await pick(path);
    assert.match((await problems()).join("\n"), cause);
    assert.doesNotMatch(await page.innerText("body"), /bare|Download|Walk/);
  }
  assert.deepEqual((await halves()).drawn, [0, 0]);
});

test("picking the same path again gives the new file", async () => {
  const path = join(scratch, "again.glb");
  for (const model of [still, walk]) {
    copyFileSync(model, path);
    await pick(path);
    assert.equal((await row("Whole model"))[0], bytesOf(model));
    assert.equal(await page.inputValue("#files"), "", "a browser sends no change for the path that it holds");
  }
});

test("missing textures and buffers are named, and are found when they are picked without their folder", async () => {
  const { model, buffer, image } = await withImageFile("bumpy");
  await pick(model);
  assert.match((await problems()).join(), /bumpy.gltf: .*"bumpy.bin"/);
  await pick([model, buffer]);
  assert.match((await problems()).join(), /missing.*: maps\/the bumps.png$/);
  await pick([model, buffer, image]);
  assert.deepEqual(await problems(), []);
  assert.deepEqual(await row("Images"), [bytesOf(image), bytesOf(image)]);
});

test("a texture is found whatever its case, but never taken for another of the same name", async () => {
  const { model, buffer, image } = await withImageFile("bumpy");
  const naming = (...uris) =>
    save(
      "bumpy/named.gltf",
      JSON.stringify({ ...JSON.parse(readFileSync(model)), images: uris.map((uri) => ({ uri })) }),
    );
  await pick([naming("maps//The Bumps.PNG"), buffer, image]);
  assert.deepEqual(await problems(), []);
  assert.equal((await row("Images"))[1], bytesOf(image));
  await pick([naming("body/the bumps.png", "hair/the bumps.png", "C:\\art\\a.png"), buffer, image]);
  assert.match(
    (await problems()).join("\n"),
    /missing.*: body\/the bumps.png, hair\/the bumps.png\n.*not read.*a.png$/,
  );
});

test("a result that still has meshopt views is shown too", async () => {
  await pick(join(root, "tests/cases/field/khr_meshopt.glb"));
  assert.deepEqual(await problems(), []);
  assert.ok(await page.isVisible("#download"));
});

test("only the bytes that a model loads are counted, and other models can be chosen", async () => {
  const coded = encode(still, "both/a.gltf", "--fallback");
  await pick([coded, binOf(coded), coded.replace(/gltf$/, "fallback.bin"), save("both/b.glb", readFileSync(still))]);
  assert.equal((await row("Whole model"))[0], bytesOf(coded, binOf(coded)));
  await page.selectOption("#models", "b.glb");
  await finished();
  assert.equal((await row("Whole model"))[0], bytesOf(still));
});

test("a small model that is picked after a large one is the one that stays", async () => {
  await page.setInputFiles("#files", sample("WavingCloth"));
  await page.getByText(/reading|packing|coding|posing|measuring/).waitFor();
  await pick(still);
  // Once no worker is left, nothing can come late.
  while (page.workers().length > 0) await page.workers()[0].waitForEvent("close");
  assert.equal(await page.textContent("#name"), "AxisAlignedFrames.glb");
  assert.equal((await row("Whole model"))[0], bytesOf(still));
  assert.ok(await page.isHidden("#clips"));
});

test("a dropped folder opens, and so does a Draco model", async () => {
  const { model, buffer, image } = await withImageFile("folder/deep");
  await drop(join(scratch, "folder"));
  assert.equal((await row("Whole model"))[0], bytesOf(model, buffer, image));
  await assertShownWhole();

  await pick(await withDraco("SkinnedWalk", "draco.glb"));
  assert.deepEqual(await problems(), []);
  await assertShownWhole();
});

test("on a tablet and on a phone, the whole model and the list of clips are in sight", async () => {
  for (const viewport of [
    { width: 768, height: 1024 },
    { width: 390, height: 720 },
  ]) {
    await page.setViewportSize(viewport);
    await halves();
    await assertShownWhole();
    for (const selector of ["canvas", "#clips"]) {
      const { x, y, width, height } = await page.locator(selector).boundingBox();
      assert.ok(x >= 0 && y >= 0 && x + width <= viewport.width && y + height <= viewport.height, selector);
    }
  }
});

test("a required extension that three.js lacks gets a message, and names stay text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const path = changed("SkinnedWalk", "odd.gltf", (json) => {
    json.extensionsUsed = json.extensionsRequired = [`EXT_${markup}`];
    json.animations[0].name = markup;
  });
  await pick([save(`${markup}.gltf`, readFileSync(path)), binOf(path)]);
  assert.ok(
    (await problems()).includes(
      `${markup}.gltf: it requires EXT_${markup}, which three.js does not support, so it may look wrong`,
    ),
  );
  assert.deepEqual(await page.locator("#clips option").allTextContents(), [markup, "Wave"]);
  assert.equal(await page.locator("img").count(), 0);
  await page.close();
});

test("without WebGL the page says so, and still packs", async () => {
  const blind = await open("page", { before: () => (globalThis.HTMLCanvasElement.prototype.getContext = () => null) });
  assert.match(await blind.innerText("main"), /no WebGL 2/);
  await pick(still, blind);
  assert.deepEqual((await download(blind)).bytes, readFileSync(pack(still, "still.glb")));
});
