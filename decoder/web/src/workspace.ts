// Runs the C++ codec, compiled to WebAssembly, on one payload at a time. Everything here is safe on untrusted bytes.
// It imports nothing, because build.mjs also makes it the first half of the worker's script.

/** A payload or a bufferView is damaged, is too large, or needs a newer decoder. */
export class CubewarpError extends Error {
  override name = "CubewarpError";
}

/** See wasm/exports.cpp. */
interface Codec {
  memory: WebAssembly.Memory;
  __heap_base: WebAssembly.Global;
  inspect(payload: number, length: number): number;
  scratch(payload: number, length: number): number;
  decode(payload: number, length: number, destination: number, size: number, scratchSize: number): number;
  describe(status: number): number;
}

const pageBytes = 1 << 16;
const maxBytes = 1 << 30;
const maxKeptBytes = 16 << 20;

/** A few bytes can describe gigabytes, so every size passes through here before anything is allocated for it. */
export function checkLimit(bytes: number, subject: string): void {
  if (bytes > maxBytes) throw new CubewarpError(`${subject} ${bytes} bytes, which is over the limit of 1 GiB`);
}

/** An instance of the codec. Its heap holds one payload, then its decoded bytes, then any scratch memory. */
class Workspace {
  private readonly codec: Codec;
  private readonly base: number;
  private heap: Uint8Array<ArrayBuffer>;

  constructor(module: WebAssembly.Module) {
    this.codec = new WebAssembly.Instance(module).exports as unknown as Codec;
    this.base = this.codec.__heap_base.value as number;
    this.heap = new Uint8Array(this.codec.memory.buffer);
  }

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

  /** The result is part of the heap, so the next call overwrites it. */
  decode(payload: Uint8Array, expectedSize?: number): Uint8Array<ArrayBuffer> {
    const size = this.load(payload);
    if (expectedSize !== undefined && expectedSize !== size)
      throw new CubewarpError(`the payload decodes to ${size} bytes, not the expected ${expectedSize}`);
    const scratchSize = this.codec.scratch(this.base, payload.length);
    checkLimit(scratchSize, "the payload needs scratch memory of");
    const start = (this.base + payload.length + 63) & ~63;
    this.reserve(start + size + scratchSize);
    const status = this.codec.decode(this.base, payload.length, start, size, scratchSize);
    if (status !== 0) throw this.failure(status);
    return this.heap.subarray(start, start + size);
  }

  private reserve(end: number): void {
    if (end <= this.heap.length) return;
    // A WebAssembly memory never shrinks, so a large instance is left to the garbage collector.
    if (end > maxKeptBytes) kept = undefined;
    this.codec.memory.grow(Math.ceil((end - this.heap.length) / pageBytes));
    this.heap = new Uint8Array(this.codec.memory.buffer);
  }

  private failure(status: number): CubewarpError {
    const text = this.heap.subarray(this.codec.describe(status));
    return new CubewarpError(String.fromCharCode(...text.subarray(0, text.indexOf(0))));
  }
}

let kept: Workspace | undefined;

/** This thread's workspace. Ask again for each payload. */
export function workspaceOf(module: WebAssembly.Module): Workspace {
  return (kept ??= new Workspace(module));
}
