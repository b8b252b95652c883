// What the tests call in the page.
import { renderWithBabylon } from "./babylon.mjs";
import { babylonChecks } from "./babylon-clips.mjs";
import { workerChecks } from "./decoder-worker.mjs";
import { decodeInShader } from "./shader.mjs";
import { renderWithThree } from "./three.mjs";

const renderers = { three: renderWithThree, babylon: renderWithBabylon };

async function pixelsOf(engine, url, seconds) {
  const context = new OffscreenCanvas(160, 160).getContext("2d");
  context.drawImage(await renderers[engine](url, seconds), 0, 0);
  return context.getImageData(0, 0, 160, 160).data;
}

/** How many pixels the first picture covers, and how many differ visibly in the second. */
async function compare(engine, first, second) {
  const [a, b] = [await pixelsOf(engine, ...first), await pixelsOf(engine, ...second)];
  const counts = { covered: 0, different: 0 };
  for (let i = 0; i < a.length; i += 4) {
    if (a[i + 3] > 0) counts.covered++;
    if ([0, 1, 2, 3].some((k) => Math.abs(a[i + k] - b[i + k]) > 8)) counts.different++;
  }
  return counts;
}

function decodeInWorker(payload) {
  const worker = new Worker(new URL("./worker.mjs", import.meta.url), { type: "module" });
  worker.postMessage(Uint8Array.from(payload));
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve([...data]);
    worker.onerror = ({ message }) => reject(new Error(message));
  });
}

/** Whether a model's meshes and clips are those of a plain one. */
async function loadsLike(engine, url, plainUrl) {
  const expected = JSON.stringify((await workerChecks.loadBothWays(engine, plainUrl)).onPage);
  const { onPage, inWorker } = await workerChecks.loadBothWays(engine, url);
  return { onPage: JSON.stringify(onPage) === expected, inWorker: JSON.stringify(inWorker) === expected };
}

globalThis.checks = { compare, decodeInShader, decodeInWorker, loadsLike, ...babylonChecks, ...workerChecks };

// For a browser that the tests cannot drive.
async function runChecks(calls) {
  const results = [];
  for (const [name, ...args] of calls) results.push(await globalThis.checks[name](...args).catch(String));
  await fetch(`/results/${encodeURIComponent(JSON.stringify(results))}`);
}

if (location.hash) runChecks(JSON.parse(decodeURIComponent(location.hash.slice(1))));
