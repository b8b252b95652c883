// Drop a model, and see it play beside its sizes.
import { clipNames, cubewarpPlugin, lazyClipsPlugin, loadClip } from "cubewarp/three";
import { LoadingManager } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { sizeRows } from "./sizes.js";
import { Stage } from "./stage.js";

const element = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;
const picker = element<HTMLInputElement>("files");
const clips = element<HTMLSelectElement>("clips");
const stage = new Stage(element<HTMLCanvasElement>("view"));

let shown: GLTF | undefined;
let urls = new Map<string, string>();

// A model's URIs lead only to the files that came with it, never to the network.
function loaderFor(files: Map<string, string>): GLTFLoader {
  const manager = new LoadingManager().setURLModifier((url) => {
    if (/^(data|blob):/.test(url)) return url;
    const name = decodeURIComponent(url.slice(url.lastIndexOf("/") + 1));
    const found = files.get(name);
    if (found === undefined) throw new Error(`"${name}" is missing; drop it together with the model`);
    return found;
  });
  return new GLTFLoader(manager).setMeshoptDecoder(MeshoptDecoder).register(cubewarpPlugin).register(lazyClipsPlugin);
}

function showSizes(gltf: GLTF, fileBytes: number): void {
  const table = element<HTMLTableSectionElement>("sizes");
  table.replaceChildren();
  for (const [label, ...sizes] of sizeRows(gltf.parser.json, fileBytes)) {
    const row = table.insertRow();
    row.appendChild(document.createElement("th")).textContent = label;
    for (const size of sizes) row.insertCell().textContent = size.toLocaleString("en");
  }
}

async function playSelected(): Promise<void> {
  const [gltf, index] = [shown, clips.selectedIndex];
  if (!gltf || index < 0) return;
  const clip = await loadClip(gltf, index);
  if (gltf === shown && index === clips.selectedIndex) stage.play(clip);
}

async function open(files: File[]): Promise<void> {
  const model = files.find(({ name }) => /\.(glb|gltf|vrma?)$/i.test(name));
  if (!model) throw new Error("none of these files is a .glb, .gltf, .vrm or .vrma");
  const ours = new Map(files.map((file) => [file.name, URL.createObjectURL(file)]));
  const gltf = await loaderFor(ours).parseAsync(await model.arrayBuffer(), "");
  if (!gltf.scene) throw new Error(`${model.name} has no scene`);
  urls.forEach((url) => URL.revokeObjectURL(url));
  [shown, urls] = [gltf, ours];

  stage.show(gltf.scene);
  element("name").textContent = model.name;
  showSizes(
    gltf,
    files.reduce((sum, { size }) => sum + size, 0),
  );
  clips.replaceChildren(...clipNames(gltf).map((name) => new Option(name)));
  clips.hidden = clips.length === 0;
  element("model").hidden = false;
  await playSelected();
}

function report(work: Promise<void>): void {
  element("problem").textContent = "";
  work.catch((error: unknown) => {
    element("problem").textContent = error instanceof Error ? error.message : String(error);
  });
}

clips.addEventListener("change", () => report(playSelected()));
picker.addEventListener("change", () => report(open([...(picker.files ?? [])])));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  report(open([...(event.dataTransfer?.files ?? [])]));
});
