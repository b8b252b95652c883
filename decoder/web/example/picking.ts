// The files that were picked or dropped, and which of them a model needs.

/** By their paths, which have folders only if a folder was given. */
export type Picked = Map<string, File>;

export interface Source {
  name: string;
  bytes: Uint8Array;
  /** By their paths from the model's folder. */
  files: Record<string, Uint8Array>;
  /** About its images. The encoder refuses a model without its buffers. */
  problems: string[];
}

export function pickedIn(input: HTMLInputElement): Picked {
  return new Map([...(input.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]));
}

async function addEntry(entry: FileSystemEntry, picked: Picked): Promise<void> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    picked.set(entry.fullPath.slice(1), file);
    return;
  }
  // A folder comes in batches, of which the last is empty.
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const nextBatch = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch; (batch = await nextBatch()).length > 0;) await Promise.all(batch.map((one) => addEntry(one, picked)));
}

/** It must be called during the event, after which the items are gone. */
export async function droppedIn({ items }: DataTransfer): Promise<Picked> {
  const picked: Picked = new Map();
  const adding = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return addEntry(entry, picked);
    return file && picked.set(file.name, file);
  });
  await Promise.all(adding);
  return picked;
}

/** A fallback or a clip is a .bin, so these are all whole models. A Mac leaves a "._" file beside each. */
export function modelsIn(picked: Picked): string[] {
  return [...picked.keys()].filter((path) => /\.(glb|gltf|vrma?)$/i.test(path) && !/(^|\/)\._/.test(path)).sort();
}

/** Nothing if the JSON cannot be read here. The encoder is more tolerant, and says what is wrong if it cannot either. */
function urisIn(bytes: Uint8Array): { buffers: string[]; images: string[] } | undefined {
  const decode = (from: number, to?: number) => new TextDecoder().decode(bytes.subarray(from, to));
  const local = (list: { uri?: string }[] = []) => list.flatMap(({ uri }) => (uri && !/^data:/i.test(uri) ? uri : []));
  try {
    // A GLB's JSON is at 20, and its length at 12.
    const isGlb = decode(0, 4) === "glTF";
    const json = JSON.parse(isGlb ? decode(20, 20 + new DataView(bytes.buffer).getUint32(12, true)) : decode(0));
    return { buffers: local(json.buffers), images: local(json.images) };
  } catch {
    return undefined;
  }
}

/** A URI should have its spaces and such escaped, and its slashes forward. Exporters do not all know that. */
function spellingsOf(uri: string): string[] {
  const path = uri.replaceAll("\\", "/");
  return [new URLSearchParams(`path=${path.replace(/[+&]/g, encodeURIComponent)}`).get("path") ?? path, path];
}

/** Equal for two paths that a Mac or Windows would take for one file. */
function keyOf(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/").normalize().toLowerCase();
}

const lastPartOf = (path: string) => keyOf(path).replace(/.*\//s, "");
const isAbsolute = (uri: string) => /^(\w+:|[/\\])/.test(uri);

/** Reads the model at this path, and only the files that it names. */
export async function readSource(picked: Picked, modelPath: string): Promise<Source> {
  const read = async (file: File) => new Uint8Array(await file.arrayBuffer());
  const model = picked.get(modelPath) as File;
  const folder = modelPath.slice(0, -model.name.length);
  const source: Source = { name: model.name, bytes: await read(model), files: Object.create(null), problems: [] };

  const beside = [...picked.keys()].filter((path) => path.startsWith(folder) && path !== modelPath);
  const { buffers, images } = urisIn(source.bytes) ?? {
    buffers: beside.map((path) => path.slice(folder.length)),
    images: [] as string[],
  };
  const uris = [...new Set([...buffers, ...images])].filter((uri) => !isAbsolute(uri));
  const byKey = new Map([...picked].map(([path, file]) => [keyOf(path), file]));
  const lastParts = uris.map((uri) => spellingsOf(uri).map(lastPartOf));
  function find(path: string): File | undefined {
    // Files that are picked one by one lose their folders. Then only a name that the model has once says which is which.
    const isUnique = lastParts.filter((parts) => parts.includes(lastPartOf(path))).length === 1;
    return (
      picked.get(folder + path) ??
      byKey.get(keyOf(folder + path)) ??
      (isUnique ? byKey.get(keyOf(folder + lastPartOf(path))) : undefined)
    );
  }

  const missing: string[] = [];
  for (const uri of uris) {
    const path = spellingsOf(uri).find(find);
    if (path) source.files[path] = await read(find(path) as File);
    else if (images.includes(uri)) missing.push(spellingsOf(uri)[0]);
  }
  const mention = (what: string, names: string[]) =>
    names.length > 0 && source.problems.push(`${model.name}: ${what}: ${names.join(", ")}`);
  mention("these images are missing, so drop them together with it, or drop its folder", missing);
  mention("these images are not read, since their paths do not start at the model", images.filter(isAbsolute));
  return source;
}
