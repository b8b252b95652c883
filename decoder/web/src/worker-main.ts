// What runs in a DecoderWorker. Its first message is the compiled codec, and it answers each later one, in order.
import { CubewarpError, workspaceOf } from "./workspace.js";

export interface Request {
  payload: Uint8Array;
  size: number | undefined;
}

export type Reply = { decoded: Uint8Array<ArrayBuffer> } | { message: string; isRefusal: boolean };

let codec: WebAssembly.Module;

onmessage = ({ data }: MessageEvent<WebAssembly.Module | Request>) => {
  if (data instanceof WebAssembly.Module) {
    codec = data;
    return;
  }
  const { payload, size } = data as Request;
  try {
    const decoded = workspaceOf(codec).decode(payload, size).slice();
    postMessage({ decoded } satisfies Reply, { transfer: [decoded.buffer] });
  } catch (error) {
    postMessage({ message: (error as Error).message, isRefusal: error instanceof CubewarpError } satisfies Reply);
  }
};
