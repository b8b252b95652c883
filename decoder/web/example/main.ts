// Drop a model: it is packed in a worker, and plays beside its source.
import { runInWorker } from "./encoder.js";
import { Figure } from "./figure.js";
import { makeLoader, unsupportedExtensions } from "./loading.js";
import {
  addProblem,
  element,
  fillList,
  hideResult,
  listedProblems,
  showName,
  showProblems,
  showProgress,
  showResult,
} from "./panel.js";
import { type Picked, type Source, droppedIn, modelsIn, pickedIn, readSource } from "./picking.js";
import { Stage } from "./stage.js";

// The slider's stops, in percent of a character's size. It starts at the command's default.
const tolerances = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2];
const defaultTolerance = 0.05;

const slider = element<HTMLInputElement>("tolerance");
const models = element<HTMLSelectElement>("models");
const clips = element<HTMLSelectElement>("clips");

function makeStage(): Stage | undefined {
  try {
    return new Stage(element("view"));
  } catch {
    element("view").hidden = true;
    Object.assign(element("no-picture"), {
      hidden: false,
      textContent: "This browser has no WebGL 2, so models cannot be shown. They can still be packed.",
    });
    return undefined;
  }
}

const stage = makeStage();
const loader = stage && makeLoader(stage.renderer);

let picked: Picked = new Map();
let shown: { source: Source; problems: string[] } | undefined; // With what was said of it before it was packed.
let job = new AbortController();

/** Stops the last job, so that it never shows what it made. */
function start(work: (signal: AbortSignal) => Promise<void>): void {
  job.abort();
  const { signal } = (job = new AbortController());
  showProgress({ stage: "starting", done: 0, total: 0 });
  work(signal)
    .catch((error: Error) => signal.aborted || addProblem(error.message))
    .finally(() => signal.aborted || showProgress());
}

/** A model that cannot be drawn can still be packed, so that is only said. */
async function loadFigure(
  name: string,
  glb: Uint8Array<ArrayBuffer>,
  signal: AbortSignal,
): Promise<Figure | undefined> {
  const gltf = await loader?.parseAsync(glb.buffer, "").catch((error: Error) => error);
  signal.throwIfAborted();
  if (gltf instanceof Error) addProblem(`${name}: three.js cannot show it: ${gltf.message}`);
  if (!gltf || gltf instanceof Error) return undefined;
  const unsupported = unsupportedExtensions(gltf).join(", ");
  if (unsupported)
    addProblem(`${name}: it requires ${unsupported}, which three.js does not support, so it may look wrong`);
  return new Figure(gltf);
}

async function pack(model: Source, signal: AbortSignal): Promise<void> {
  // Positions take a tenth, as they do by default. So the slider serves models that never move, too.
  const percent = tolerances[slider.valueAsNumber];
  const [tolerance, positionError] = [`${percent}%`, `${percent / 10}%`];
  hideResult();
  stage?.show("result");
  const result = await runInWorker("pack", model, { tolerance, positionError, signal, onProgress: showProgress });
  const figure = await loadFigure(model.name, result.bytes, signal);
  stage?.show("result", figure);
  showResult(
    model.name,
    result,
    percent === defaultTolerance ? "" : `--tolerance ${tolerance} --position-error ${positionError}`,
  );
}

function forgetModel(nextName: string): void {
  shown = undefined;
  showName(nextName);
  fillList(clips, [], 1);
  for (const side of ["source", "result"] as const) stage?.show(side);
}

async function open(path: string, signal: AbortSignal): Promise<void> {
  forgetModel(path);
  const model = await readSource(picked, path);
  // The encoder reads it first, since it takes more of what exporters write, and says more of what it cannot take.
  const plain = await runInWorker("decode", model, { signal, onProgress: showProgress });
  model.problems.forEach(addProblem);
  const figure = await loadFigure(model.name, plain.bytes, signal);
  stage?.show("source", figure);
  stage?.play(0);
  fillList(clips, figure?.clips.map(({ name }) => name) ?? [], 1);
  shown = { source: model, problems: listedProblems() };
  await pack(model, signal);
}

function take(picking: Picked | Promise<Picked>): void {
  start(async (signal) => {
    forgetModel("");
    const files = await picking;
    signal.throwIfAborted();
    picked = files;
    const paths = modelsIn(files);
    fillList(models, paths, 2);
    if (paths.length === 0) throw new Error("none of these files is a .glb, .gltf, .vrm or .vrma");
    await open(paths[0], signal);
  });
}

for (const input of [element<HTMLInputElement>("files"), element<HTMLInputElement>("folder")]) {
  input.addEventListener("change", () => {
    take(pickedIn(input));
    // Otherwise picking the same path again would be no change.
    input.value = "";
  });
}
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer?.types.includes("Files")) take(droppedIn(event.dataTransfer));
});
models.addEventListener("change", () => start((signal) => open(models.value, signal)));
clips.addEventListener("change", () => stage?.play(clips.selectedIndex));

const showPercent = () => (element("percent").textContent = `${tolerances[slider.valueAsNumber]}%`);
Object.assign(slider, { max: tolerances.length - 1, value: tolerances.indexOf(defaultTolerance) });
showPercent();
slider.addEventListener("input", showPercent);
slider.addEventListener("change", () => {
  if (!shown) return;
  const { source, problems } = shown;
  showProblems(problems);
  start((signal) => pack(source, signal));
});
