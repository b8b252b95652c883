// Bundles pages with Vite, and opens them in Chromium with WebGL.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach } from "node:test";

import { chromium } from "playwright-core";
import { build } from "vite";

import { root, scratch } from "./support.mjs";

// "manual:NAME" is the manual's snippet that defines the function NAME, as it is printed.
const snippets = readFileSync(join(root, "docs/web.md"), "utf8").match(/(?<=^```js\n)[^]*?(?=^```)/gm);
const manual = {
  name: "manual",
  resolveId: (id) => (id.startsWith("manual:") ? join(root, `docs/${id.replace(":", "-")}.js`) : null),
  load: (id) => snippets.find((code) => code.includes(`function ${/docs\/manual-(\w+)\.js$/.exec(id)?.[1]}(`)),
};

/** Into the scratch folder's folder of this name. */
export async function bundle(folder, name, alias = {}) {
  const options = { outDir: join(scratch, name), minify: false, reportCompressedSize: false };
  await build({
    root: join(root, folder),
    base: "./",
    logLevel: "error",
    plugins: [manual],
    resolve: { alias },
    build: options,
  });
}

/** Returns a function that opens a bundle. A test fails if a page throws, or asks for anything but the server's files. */
export async function startChromium(server) {
  const browser = await chromium.launch({
    executablePath:
      process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
  after(() => browser.close());
  const problems = [];
  afterEach(() => assert.deepEqual(problems.splice(0), []));

  return async (name, { viewport = { width: 720, height: 400 }, before } = {}) => {
    const page = await browser.newPage({ viewport });
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => problems.push(error.message));
    await page.route(
      (url) => url.protocol.startsWith("http") && !url.href.startsWith(server.url),
      (route) => route.abort().then(() => problems.push(`the page asked for ${route.request().url()}`)),
    );
    if (before) await page.addInitScript(before);
    await page.goto(`${server.url}${name}/index.html`);
    return page;
  };
}
