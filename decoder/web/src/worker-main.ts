// What runs in a DecoderWorker. Its first message is the compiled codec, and it answers each later one, in order.
import { CubewarpError, workspaceOf } from "./workspace.js";

/** Some of a payload's decoded bytes. An empty one is all of them. */
export type Section = [start?: number, end?: number];

export interface Request {
  payload: Uint8Array;
  size: number | undefined;
  sections: Section[];
}

export type Reply = { decoded: Uint8Array<ArrayBuffer>[] } | { message: string; isRefusal: boolean };

let codec: WebAssembly.Module;

onmessage = ({ data }: MessageEvent<WebAssembly.Module | Request>) => {
  if (data instanceof WebAssembly.Module) {
    codec = data;
    return;
  }
  const { payload, size, sections } = data as Request;
  try {
    const all = workspaceOf(codec).decode(payload, size);
    const decoded = sections.map((section) => all.slice(...section));
    postMessage({ decoded } satisfies Reply, { transfer: decoded.map(({ buffer }) => buffer) });
  } catch (error) {
    postMessage({ message: (error as Error).message, isRefusal: error instanceof CubewarpError } satisfies Reply);
  }
};
