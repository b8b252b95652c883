// What every engine's plugin does: finds a bufferView's payload, checks its JSON, and decodes it. Nothing here depends
// on what a view holds, and the decoded bytes are copied once, out of the codec's memory.
import { compiledCodec } from "./decoder.js";
import type { DecoderWorker } from "./worker.js";
import { CubewarpError, checkLimit, workspaceOf } from "./workspace.js";

export const extensionName = "CUBEWARP_rotation_compression";

export interface CubewarpOptions {
  /** Where to decode. Without one, the thread that loads does it. */
  worker?: DecoderWorker;
}

/** The part of a glTF document that is read here. */
export interface Gltf {
  buffers?: { byteLength: number }[];
  bufferViews?: { byteLength: number; extensions?: Record<string, unknown> }[];
}

export function isWhole(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

/** Its methods take all the bytes of `buffer`. A decoded view has an ArrayBuffer to itself. */
export class CodedView {
  /** The index of the buffer that holds the payload. */
  readonly buffer: number;
  private readonly start: number;
  private readonly end: number;

  constructor(
    json: Gltf,
    readonly index: number,
    readonly size: number,
    extension: unknown,
  ) {
    const { buffer, byteOffset = 0, byteLength } = (extension ?? {}) as Record<string, unknown>;
    if (!isWhole(size)) throw this.failure("the view's byteLength must be a whole number");
    if (!isWhole(buffer) || !json.buffers?.[buffer]) throw this.failure("buffer must be the index of a buffer");
    if (!isWhole(byteOffset) || !isWhole(byteLength))
      throw this.failure("byteOffset and byteLength must be whole numbers");
    [this.buffer, this.start, this.end] = [buffer, byteOffset, byteOffset + byteLength];
  }

  payloadIn(bytes: Uint8Array | undefined): Uint8Array {
    if (!bytes) throw this.failure(`/buffers/${this.buffer} has no data`);
    const excess = this.end - bytes.length;
    if (excess > 0) throw this.failure(`the payload ends ${excess} bytes after /buffers/${this.buffer}`);
    return bytes.subarray(this.start, this.end);
  }

  decode(bytes: Uint8Array | undefined): Uint8Array<ArrayBuffer> {
    const payload = this.payloadIn(bytes);
    try {
      return workspaceOf(compiledCodec()).decode(payload, this.size).slice();
    } catch (error) {
      throw this.located(error);
    }
  }

  async decodeAsync(bytes: Uint8Array | undefined, { worker }: CubewarpOptions): Promise<Uint8Array<ArrayBuffer>> {
    if (!worker) return this.decode(bytes);
    return worker.decode(this.payloadIn(bytes), this.size).catch((error: unknown) => {
      throw this.located(error);
    });
  }

  private located(error: unknown): unknown {
    return error instanceof CubewarpError ? this.failure(error.message) : error;
  }

  private failure(why: string): CubewarpError {
    return new CubewarpError(`/bufferViews/${this.index}/extensions/${extensionName}: ${why}`);
  }
}

/** By bufferView index. Throws if one is malformed, or if together they would decode to more than the limit. */
export function findCodedViews(json: Gltf): Map<number, CodedView> {
  const views = new Map<number, CodedView>();
  let total = 0;
  json.bufferViews?.forEach(({ byteLength, extensions }, index) => {
    if (extensions?.[extensionName] === undefined) return;
    views.set(index, new CodedView(json, index, byteLength, extensions[extensionName]));
    total += byteLength;
  });
  checkLimit(total, "/bufferViews: the coded views decode to");
  return views;
}
