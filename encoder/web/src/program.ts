// Starts a copy of the C++ program, and gives it what wasm/ asks of its host.
import { MeshoptDecoder } from "meshoptimizer/decoder";
import { MeshoptEncoder } from "meshoptimizer/encoder";

import instantiate, { type Program } from "./compiled.js";
import { startDraco } from "./draco.js";

/** Both a task and its outcome are JSON that only the C++ reads. */
export type RunTask = (task: string) => string;

export interface Surroundings {
  print(line: string): void;
  printError(line: string): void;
  showProgress(stage: string, done: number, total: number): void;
  /** Returns the outcomes in the tasks' order, or nothing if this copy only helps another. See wasm/batches.cpp. */
  runBatch?(stage: string, tasks: string[], threads: number, run: RunTask): string[] | undefined;
}

function decodeMeshopt(
  payload: Uint8Array,
  decoded: Uint8Array,
  mode: string,
  stride: number,
  filter: string,
): boolean {
  try {
    MeshoptDecoder.decodeGltfBuffer(decoded, decoded.length / stride, stride, payload, mode, filter);
    return true;
  } catch {
    return false;
  }
}

function encodeMeshopt(bytes: Uint8Array, mode: string, stride: number): Uint8Array {
  // Its default is the version that EXT_meshopt_compression allows. It needs indices to be aligned, as a copy is.
  return MeshoptEncoder.encodeGltfBuffer(bytes.slice(), bytes.length / stride, stride, mode);
}

/** Each copy has a memory and a file system of its own, which are freed with it. */
export async function startProgram({ print, printError, showProgress, runBatch }: Surroundings): Promise<Program> {
  const host = {
    showProgress,
    decodeMeshopt,
    encodeMeshopt,
    task: "",
    outcome: "",
    runBatch: (stage: string, tasks: string[], threads: number) => runBatch?.(stage, tasks, threads, runTask),
  };
  function runTask(task: string): string {
    host.task = task;
    program._run_hosts_task();
    return host.outcome;
  }
  const [program] = await Promise.all([
    instantiate({ host, print, printErr: printError }),
    startDraco().then((decodeDraco) => Object.assign(host, { decodeDraco })),
    MeshoptDecoder.ready,
    MeshoptEncoder.ready,
  ]);
  return program;
}
