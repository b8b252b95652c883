// Decodes one payload on this thread.
import { common, letters, localsStart, text, unspeller } from "./wasm.js";
import { CubewarpError, workspaceOf } from "./workspace.js";

let compiled: WebAssembly.Module | undefined;

/** See wasm/unspell.cpp. */
interface Unspeller {
  memory: WebAssembly.Memory;
  unspell(meanings: number, text: number, textEnd: number, localsStart: number, bytes: number): number;
}

function wasmBytes(): Uint8Array<ArrayBuffer> {
  const instance = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(unspeller)));
  const { memory, unspell } = instance.exports as unknown as Unspeller;
  // The meanings come first, then the text, and then the bytes, which are fewer.
  const [meanings, start] = [1024, 8192];
  const end = start + text.length;
  memory.grow(end >> 15);
  const heap = new Uint8Array(memory.buffer);
  for (let i = 0; i < letters.length; i++) {
    const code = letters.charCodeAt(i);
    heap[meanings + code] = common[i];
    // The prefixes are 33, 35 and 37.
    for (const third of [0, 1, 2]) heap[meanings + 128 * (33 + 2 * third) + code] = third * letters.length + i;
  }
  new TextEncoder().encodeInto(text, heap.subarray(start));
  return heap.subarray(end, end + unspell(meanings, start, end, localsStart, end));
}

/** The first call compiles it. */
export function compiledCodec(): WebAssembly.Module {
  try {
    return (compiled ??= new WebAssembly.Module(wasmBytes()));
  } catch (error) {
    if (WebAssembly.validate(wasmBytes())) throw error;
    throw new CubewarpError("this JavaScript engine lacks WebAssembly SIMD");
  }
}

/**
 * The number of bytes that a payload decodes to, from its header alone.
 * @throws CubewarpError if the header is damaged, or the size is over 1 GiB.
 */
export function decodedSize(payload: Uint8Array): number {
  return workspaceOf(compiledCodec()).load(payload);
}

/**
 * Decodes a payload to the bytes of its bufferView. The first call compiles the decoder.
 * @param destination Exactly `decodedSize(payload)` bytes, untouched after a failure. The default is a new array.
 * @returns The destination.
 * @throws CubewarpError if the payload is damaged, or decodes to over 1 GiB.
 */
export function decodePayload(payload: Uint8Array, destination?: Uint8Array): Uint8Array {
  const decoded = workspaceOf(compiledCodec()).decode(payload, destination?.length);
  if (!destination) return decoded.slice();
  destination.set(decoded);
  return destination;
}
