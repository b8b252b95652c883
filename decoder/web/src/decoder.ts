// Decodes one payload with the C++ codec, compiled to WebAssembly. Everything here is safe on untrusted bytes.
import { wasmHex } from "./wasm.js";

/** A payload or a bufferView is damaged, is too large, or needs a newer decoder. */
export class CubewarpError extends Error {
  override name = "CubewarpError";
}

/** See wasm/exports.cpp. */
interface Codec {
  memory: WebAssembly.Memory;
  __heap_base: WebAssembly.Global;
  inspect(payload: number, length: number): number;
  decode(payload: number, length: number, destination: number, size: number): number;
  describe(status: number): number;
}

const pageBytes = 1 << 16;
const maxBytes = 1 << 30;

// A WebAssembly memory never shrinks, so an instance that has grown past this is left to the garbage collector.
const maxKeptBytes = 16 << 20;

let compiled: WebAssembly.Module | undefined;
let kept: Workspace | undefined;

function compile(): WebAssembly.Module {
  // The low four bits of "a" to "f" are 1 to 6, and only letters have bit 6.
  const digit = (i: number) => (wasmHex.charCodeAt(i) & 15) + 9 * (wasmHex.charCodeAt(i) >> 6);
  const bytes = new Uint8Array(wasmHex.length / 2).map((_, i) => 16 * digit(2 * i) + digit(2 * i + 1));
  if (!WebAssembly.validate(bytes)) throw new CubewarpError("this JavaScript engine lacks WebAssembly SIMD");
  return new WebAssembly.Module(bytes);
}

/** An instance of the codec. Its heap holds one payload, and then that payload's decoded bytes. */
class Workspace {
  private readonly codec = new WebAssembly.Instance((compiled ??= compile())).exports as unknown as Codec;
  private readonly base = this.codec.__heap_base.value as number;
  private heap = new Uint8Array(this.codec.memory.buffer);

  /** Copies the payload in, and returns its decoded size. */
  load(payload: Uint8Array): number {
    checkLimit(payload.length, "the payload is");
    this.reserve(this.base + payload.length);
    this.heap.set(payload, this.base);
    const size = this.codec.inspect(this.base, payload.length);
    if (size < 0) throw this.failure(-size);
    checkLimit(size, "the payload decodes to");
    return size;
  }

  /** Decodes the payload that was loaded last. The result is part of the heap. */
  decode(length: number, size: number): Uint8Array {
    const start = (this.base + length + 63) & ~63;
    this.reserve(start + size);
    const status = this.codec.decode(this.base, length, start, size);
    if (status !== 0) throw this.failure(status);
    return this.heap.subarray(start, start + size);
  }

  private reserve(end: number): void {
    if (end <= this.heap.length) return;
    if (end > maxKeptBytes) kept = undefined;
    this.codec.memory.grow(Math.ceil((end - this.heap.length) / pageBytes));
    this.heap = new Uint8Array(this.codec.memory.buffer);
  }

  private failure(status: number): CubewarpError {
    const text = this.heap.subarray(this.codec.describe(status));
    return new CubewarpError(String.fromCharCode(...text.subarray(0, text.indexOf(0))));
  }
}

/** A few bytes can describe gigabytes, so every size passes through here before anything is allocated for it. */
export function checkLimit(bytes: number, subject: string): void {
  if (bytes > maxBytes) throw new CubewarpError(`${subject} ${bytes} bytes, which is over the limit of 1 GiB`);
}

/**
 * The number of bytes that a payload decodes to, from its header alone.
 * @throws CubewarpError if the header is damaged, or the size is over 1 GiB.
 */
export function decodedSize(payload: Uint8Array): number {
  return (kept ??= new Workspace()).load(payload);
}

/**
 * Decodes a payload to the bytes of its bufferView. The first call compiles the decoder.
 * @param destination Exactly `decodedSize(payload)` bytes, untouched after a failure. The default is a new array.
 * @returns The destination.
 * @throws CubewarpError if the payload is damaged, or decodes to over 1 GiB.
 */
export function decodePayload(payload: Uint8Array, destination?: Uint8Array): Uint8Array {
  const workspace = (kept ??= new Workspace());
  const size = workspace.load(payload);
  if (destination && destination.length !== size) {
    throw new CubewarpError(`the payload decodes to ${size} bytes, not the expected ${destination.length}`);
  }
  const decoded = workspace.decode(payload.length, size);
  if (!destination) return decoded.slice();
  destination.set(decoded);
  return destination;
}
