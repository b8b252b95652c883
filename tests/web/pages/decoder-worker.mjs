// The plugins' `worker` option.
import { decodePayload } from "cubewarp";
import { registerCubewarp } from "cubewarp/babylon";
import { cubewarpPlugin } from "cubewarp/three";
import { DecoderWorker } from "cubewarp/worker";
import { loadInWorker } from "manual:loadInWorker";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { babylonScene } from "./babylon-clips.mjs";

function describe({ scene, animations }) {
  const meshes = [];
  scene.traverse(({ geometry }) => {
    if (!geometry) return;
    const { index, attributes, morphAttributes } = geometry;
    const all = [index, ...Object.values(attributes), ...Object.values(morphAttributes).flat()];
    meshes.push(all.map((attribute) => [...(attribute?.array ?? [])]));
  });
  const tracks = animations.flatMap(({ tracks }) => tracks);
  return { meshes, tracks: tracks.map(({ name, times, values }) => [name, [...times], [...values]]) };
}

const loaders = {
  async three(url, options) {
    return describe(await new GLTFLoader().register((parser) => cubewarpPlugin(parser, options)).loadAsync(url));
  },
  async babylon(url, options) {
    registerCubewarp(options);
    return babylonScene(url).finally(registerCubewarp);
  },
};

/** Loads with a worker and without one, and counts the payloads that the worker was given. */
async function loadBothWays(engine, url) {
  const worker = new DecoderWorker();
  let payloads = 0;
  const counting = { decodeSections: (...args) => (payloads++, worker.decodeSections(...args)) };
  const inWorker = await loaders[engine](url, { worker: counting }).finally(() => worker.dispose());
  return { inWorker, onPage: await loaders[engine](url, {}), payloads };
}

/** Whether a task that is queued after a decode has begun runs before it ends. */
async function pageRunsMeanwhile(payload) {
  const worker = new DecoderWorker();
  let ran = false;
  const decoding = worker.decode(Uint8Array.from(payload));
  setTimeout(() => (ran = true));
  const { length } = await decoding;
  worker.dispose();
  return { ran, length };
}

async function workerFailures(bytes) {
  const payload = Uint8Array.from(bytes);
  const worker = new DecoderWorker();
  const outcome = (decoding) => decoding.then((got) => `${got}` === `${decodePayload(payload)}`, String);
  const outcomes = await Promise.all([payload.subarray(0, -1), payload].map((each) => outcome(worker.decode(each))));
  const pending = outcome(worker.decode(payload));
  worker.dispose();
  return [...outcomes, await pending, await outcome(worker.decode(payload))];
}

/** It leaves the page unable to start a worker. */
function decodeUnderPolicy(payload) {
  const policy = { httpEquiv: "Content-Security-Policy", content: "worker-src 'self'" };
  document.head.append(Object.assign(document.createElement("meta"), policy));
  return new DecoderWorker().decode(Uint8Array.from(payload));
}

const runWorkerSnippet = async (url) => (await loadInWorker(url)).animations.map(({ name }) => name);

export const workerChecks = { loadBothWays, pageRunsMeanwhile, workerFailures, decodeUnderPolicy, runWorkerSnippet };
