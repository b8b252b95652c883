// What every engine's plugin does: finds a bufferView's payload, checks its JSON, and decodes it.
import { CubewarpError, checkLimit, decodePayload } from "./decoder.js";

export const extensionName = "CUBEWARP_rotation_compression";

/** The part of a glTF document that is read here. */
export interface Gltf {
  buffers?: { byteLength: number }[];
  bufferViews?: { byteLength: number; extensions?: Record<string, unknown> }[];
}

export interface CodedView {
  /** The index of the buffer that holds the payload. */
  buffer: number;
  /** Takes all the bytes of that buffer. The result has an ArrayBuffer to itself. */
  decode(bytes: Uint8Array | undefined): Uint8Array<ArrayBuffer>;
}

function isWhole(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

function codedView(json: Gltf, index: number, size: number, extension: unknown): CodedView {
  const failure = (why: string) => new CubewarpError(`/bufferViews/${index}/extensions/${extensionName}: ${why}`);
  const { buffer, byteOffset = 0, byteLength } = (extension ?? {}) as Record<string, unknown>;
  if (!isWhole(size)) throw failure("the view's byteLength must be a whole number");
  if (!isWhole(buffer) || !json.buffers?.[buffer]) throw failure("buffer must be the index of a buffer");
  if (!isWhole(byteOffset) || !isWhole(byteLength)) throw failure("byteOffset and byteLength must be whole numbers");

  return {
    buffer,
    decode(bytes) {
      if (!bytes) throw failure(`/buffers/${buffer} has no data`);
      const excess = byteOffset + byteLength - bytes.length;
      if (excess > 0) throw failure(`the payload ends ${excess} bytes after /buffers/${buffer}`);
      const decoded = new Uint8Array(size);
      try {
        decodePayload(bytes.subarray(byteOffset, byteOffset + byteLength), decoded);
      } catch (error) {
        throw error instanceof CubewarpError ? failure(error.message) : error;
      }
      return decoded;
    },
  };
}

/** By bufferView index. Throws if one is malformed, or if together they would decode to more than the limit. */
export function findCodedViews(json: Gltf): Map<number, CodedView> {
  const views = new Map<number, CodedView>();
  let total = 0;
  json.bufferViews?.forEach(({ byteLength, extensions }, index) => {
    if (extensions?.[extensionName] === undefined) return;
    views.set(index, codedView(json, index, byteLength, extensions[extensionName]));
    total += byteLength;
  });
  checkLimit(total, "/bufferViews: the coded views decode to");
  return views;
}
