// Decodes one payload on this thread.
import { common, letters, localsStart, text } from "./wasm.js";
import { CubewarpError, workspaceOf } from "./workspace.js";

let compiled: WebAssembly.Module | undefined;

/** Undoes `spell` of build.mjs. The loops run before the engine has optimised them, so they do little. */
function wasmBytes(): Uint8Array<ArrayBuffer> {
  // By a letter's code, or by 128 times a prefix's code plus that. The prefixes are 33, 35 and 37.
  const meanings = new Uint8Array(128 * 38);
  for (let i = 0; i < letters.length; i++) {
    const code = letters.charCodeAt(i);
    meanings[code] = common[i];
    for (const third of [0, 1, 2]) meanings[128 * (33 + 2 * third) + code] = third * letters.length + i;
  }
  const codes = new TextEncoder().encode(text);
  let length = 0;
  for (let i = 0, end = codes.length; i < end;) {
    const code = codes[i++];
    codes[length++] = meanings[code > 37 ? code : 128 * code + codes[i++]];
  }
  const bytes = new Uint8Array(length);
  for (let at = 0, next = 0, local = localsStart; at < length;) {
    const byte = (bytes[at++] = codes[next++]);
    if (byte < 0x23 && byte >= 0x20) bytes[at++] = codes[local++];
  }
  return bytes;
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
