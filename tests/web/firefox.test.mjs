// The loaders in Debian's Firefox, which Playwright cannot drive. So the page is told its checks in its address, and
// sends their results back as a request. Its WebGL needs a display.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { bundle } from "./browsers.mjs";
import { writeEveryMesh } from "./every-mesh.mjs";
import { save } from "./inputs.mjs";
import { decode, encode, pack, sample, scratch, serve } from "./support.mjs";

// Without names it can reach only the test's server.
const preferences = {
  "network.dns.disabled": true,
  "webgl.force-enabled": true,
  "termsofuse.bypassNotification": true,
  "datareporting.policy.dataSubmissionEnabled": false,
};

async function checkInFirefox(calls) {
  await bundle("tests/web/pages", "pages");
  const server = await serve(scratch);
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  const profile = join(save("profile/user.js", lines.join("")), "..");
  const url = `${server.url}pages/index.html#${encodeURIComponent(JSON.stringify(calls))}`;
  const command = ["--auto-servernum", process.env.FIREFOX ?? "firefox-esr", "--no-remote", "--profile", profile, url];
  const firefox = spawn("xvfb-run", command, {
    detached: true,
    stdio: "ignore",
    env: { ...process.env, HOME: profile },
  });
  const exit = once(firefox, "exit");
  const deadline = Date.now() + 300_000;
  const reply = () => server.requests.find((path) => path.startsWith("results/"));
  while (!reply() && firefox.exitCode === null && Date.now() < deadline) await setTimeout(100);
  if (firefox.exitCode === null) process.kill(-firefox.pid);
  await exit;
  assert.ok(reply(), "Firefox sent no results");
  return JSON.parse(decodeURIComponent(reply().slice("results/".length)));
}

test("three.js and Babylon.js load packed and encoded files in Firefox, with a worker and without one", async () => {
  copyFileSync(sample("SkinnedWalk"), join(scratch, "walk.glb"));
  pack(sample("SkinnedWalk"), "packed.glb");
  encode(sample("SkinnedWalk"), "coded.glb", "--frame-bits", "32");
  decode(pack(await writeEveryMesh(), "meshes.glb"), "decoded.glb");
  const pictures = ["three", "babylon"].flatMap((engine) =>
    ["/packed.glb", "/coded.glb"].map((url) => ["compare", engine, ["/walk.glb", 0.3], [url, 0.3]]),
  );
  const loads = ["three", "babylon"].map((engine) => ["loadsLike", engine, "/meshes.glb", "/decoded.glb"]);

  const results = await checkInFirefox([...pictures, ...loads]);
  assert.deepEqual(results.splice(pictures.length), Array(2).fill({ onPage: true, inWorker: true }));
  for (const result of results)
    assert.ok(result.covered > 1000 && result.different < result.covered / 100, JSON.stringify(result));
});
