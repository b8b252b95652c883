// Decodes payloads on another thread. The worker's script is a string, and it is sent the codec that this thread has
// compiled, so there is no file to host, no bundler to configure, and no second copy of the codec to download.
import { compiledCodec } from "./decoder.js";
import type { Reply, Request, Section } from "./worker-main.js";
import { workerScript } from "./worker-script.js";
import { CubewarpError } from "./workspace.js";

interface Job {
  resolve(decoded: Uint8Array<ArrayBuffer>[]): void;
  reject(error: Error): void;
}

/** A Web Worker for the plugins' `worker` option. It starts at once, and serves any number of loads. */
export class DecoderWorker {
  readonly #url = URL.createObjectURL(new Blob([workerScript], { type: "text/javascript" }));
  readonly #worker = new Worker(this.#url, { type: "module", name: "cubewarp" });
  /** Those that await a reply, the oldest first. */
  readonly #jobs: Job[] = [];
  #whyStopped: string | undefined;

  constructor() {
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      const job = this.#jobs.shift();
      if ("decoded" in data) job?.resolve(data.decoded);
      else job?.reject(data.isRefusal ? new CubewarpError(data.message) : new Error(data.message));
    };
    const stop = () => this.#stop("could not run; a content security policy must allow worker-src blob:");
    this.#worker.onerror = this.#worker.onmessageerror = stop;
    this.#worker.postMessage(compiledCodec());
  }

  /**
   * As `decodePayload`. The payload is copied, and the result is not.
   * @param size What the payload must decode to, if that is known.
   */
  async decode(payload: Uint8Array, size?: number): Promise<Uint8Array<ArrayBuffer>> {
    return (await this.decodeSections(payload, size, [[]]))[0];
  }

  /** The same, but gives each `[start, end]` of the decoded bytes in an ArrayBuffer of its own. */
  decodeSections(
    payload: Uint8Array,
    size: number | undefined,
    sections: Section[],
  ): Promise<Uint8Array<ArrayBuffer>[]> {
    return new Promise((resolve, reject) => {
      if (this.#whyStopped) throw new Error(this.#whyStopped);
      // Sending the caller's array would copy the whole file that it is part of.
      const copy = new Uint8Array(payload);
      this.#worker.postMessage({ payload: copy, size, sections } satisfies Request, [copy.buffer]);
      this.#jobs.push({ resolve, reject });
    });
  }

  /** Ends the thread. Loads that still need it fail. */
  dispose(): void {
    this.#stop("has been disposed of");
  }

  #stop(why: string): void {
    this.#whyStopped ??= `Cubewarp's worker ${why}`;
    this.#worker.terminate();
    URL.revokeObjectURL(this.#url);
    for (const job of this.#jobs.splice(0)) job.reject(new Error(this.#whyStopped));
  }
}
