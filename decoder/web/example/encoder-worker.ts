// Runs one function of the encoder, off the page's thread.
import { type Decoded, type PackOptions, type Progress, type Rewritten, decode, pack } from "cubewarp-cli";

export interface Results {
  decode: Decoded;
  pack: Rewritten;
}

export interface Request {
  command: keyof Results;
  bytes: Uint8Array;
  options: PackOptions;
}

export type Reply = { progress: Progress } | { result: Decoded | Rewritten } | { failure: string };

const reply = (message: Reply) => postMessage(message);

onmessage = async ({ data: { command, bytes, options } }: MessageEvent<Request>) => {
  try {
    reply({
      result: await { decode, pack }[command](bytes, { ...options, onProgress: (progress) => reply({ progress }) }),
    });
  } catch (error) {
    reply({ failure: (error as Error).message });
  }
};
