// Decodes one payload on this thread.
import { common, letters, text } from "./wasm.js";
import { CubewarpError, workspaceOf } from "./workspace.js";

let compiled: WebAssembly.Module | undefined;

/** Undoes `spell` of build.mjs. */
function wasmBytes(): Uint8Array<ArrayBuffer> {
  const places = new Uint8Array(128);
  for (let i = 0; i < letters.length; i++) places[letters.charCodeAt(i)] = i;
  const wasm = new Uint8Array(text.length);
  let length = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    // The prefixes are 33, 35 and 37.
    if (code > 37) wasm[length++] = common[places[code]];
    else wasm[length++] = ((code - 33) >> 1) * letters.length + places[text.charCodeAt(++i)];
  }
  return wasm.subarray(0, length);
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
