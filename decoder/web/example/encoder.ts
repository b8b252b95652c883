// The page's side of encoder-worker.ts. Each job has a worker of its own, since ending that is the only way to stop it.
import type { PackOptions, Progress } from "cubewarp-cli";

import type { Reply, Request, Results } from "./encoder-worker.js";
import type { Source } from "./picking.js";

export function runInWorker<Command extends keyof Results>(
  command: Command,
  { name, bytes, files }: Source,
  { signal, onProgress, ...options }: PackOptions & { signal: AbortSignal; onProgress(progress: Progress): void },
): Promise<Results[Command]> {
  signal.throwIfAborted();
  const worker = new Worker(new URL("./encoder-worker.ts", import.meta.url), { type: "module" });
  return new Promise<Results[Command]>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.onerror = () => reject(new Error("the encoder could not start in this browser"));
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("progress" in data) onProgress(data.progress);
      else if ("result" in data) resolve(data.result as Results[Command]);
      else reject(new Error(data.failure));
    };
    worker.postMessage({ command, bytes, options: { ...options, name, files } } satisfies Request);
  }).finally(() => worker.terminate());
}
