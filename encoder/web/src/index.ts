// The commands as functions from bytes to bytes, for Node and browsers. Each runs the command on files in memory.
import type { FileSystem } from "./compiled.js";
import { startProgram } from "./program.js";
import type { Decoded, EncodeOptions, PackOptions, ReadOptions, Rewritten } from "./types.js";

export type * from "./types.js";

/** The model or an option was refused. The message is the command's. */
export class CubewarpError extends Error {
  override name = "CubewarpError";
}

const [output, reportFile, inputs] = ["/out/model.glb", "/out/report.json", "/in"];

/** `keepVertexOrder: true` is `--keep-vertex-order`. The command checks the names and the values. */
function flagsOf(options: object): string[] {
  return Object.entries(options).flatMap(([key, value]) => {
    if (value === undefined || value === false) return [];
    const flag = `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return [value === true ? flag : `${flag}=${value}`];
  });
}

/** Leaves the working folder at the model's own, which is deep enough for any path that starts with "../". */
function placeFiles(FS: FileSystem, files: [path: string, bytes: Uint8Array][]): void {
  const climbs = files.map(([path]) => path.split("/").filter((part) => part === "..").length);
  const folder = inputs + "/folder".repeat(Math.max(...climbs));
  FS.mkdirTree(folder);
  FS.chdir(folder);
  for (const [path, bytes] of files) {
    FS.mkdirTree(`${folder}/${path}`.replace(/[^/]*$/, ""));
    // Nothing writes to these, so they need no copy.
    FS.writeFile(`${folder}/${path}`, bytes, { canOwn: true });
  }
}

async function run(
  command: string[],
  model: Uint8Array,
  options: ReadOptions,
): Promise<{ FS: FileSystem; messages: string[] }> {
  const { name: path = "model", files = {}, onProgress, ...rest } = options;
  if (!(model instanceof Uint8Array)) throw new TypeError("the model must be a Uint8Array of its file's bytes");
  const name = path.replace(/.*\//s, "");
  const messages: string[] = [];
  const { FS, callMain } = await startProgram({
    print: () => undefined,
    printError: (line) => messages.push(line),
    showProgress: (stage, done, total) => onProgress?.({ stage, done, total }),
  });
  placeFiles(FS, [...Object.entries(files), [name, model]]);
  const status = callMain([...command, ...flagsOf(rest), `--root=${inputs}`, "--", name, output]);
  if (status !== 0) throw new CubewarpError(messages.join("\n").replace(" (see --help)", ""));
  return { FS, messages };
}

async function rewrite(command: string, model: Uint8Array, options: ReadOptions): Promise<Rewritten> {
  const { FS } = await run([command, `--report=${reportFile}`], model, options);
  return { bytes: FS.readFile(output), report: JSON.parse(new TextDecoder().decode(FS.readFile(reportFile))) };
}

/**
 * Makes the smallest file that looks the same. It keeps its thread busy, so a page should call it in a worker.
 * @param model The bytes of a .glb, .gltf, .vrm or .vrma file.
 * @throws CubewarpError
 */
export function pack(model: Uint8Array, options: PackOptions = {}): Promise<Rewritten> {
  return rewrite("pack", model, options);
}

/** Codes rotations and tangent frames, and changes nothing else. It takes and throws as `pack` does. */
export function encode(model: Uint8Array, options: EncodeOptions = {}): Promise<Rewritten> {
  return rewrite("encode", model, options);
}

/** Expands a model to plain glTF, meshopt views included. It takes and throws as `pack` does. */
export async function decode(model: Uint8Array, options: ReadOptions = {}): Promise<Decoded> {
  const { FS, messages } = await run(["decode"], model, options);
  return { bytes: FS.readFile(output), warnings: messages.map((line) => line.replace(/^.*?: warning: /s, "")) };
}
