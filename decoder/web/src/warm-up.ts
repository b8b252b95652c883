// Readies the decoder while a model is still on its way. An engine compiles each WebAssembly function when it is first
// called, so compiling the module is the lesser part of that, and decoding two tiny payloads is the rest.
import { decodePayload } from "./decoder.js";
import { samples } from "./samples.js";

/** The work is a task of its own, so the caller's code goes on to start its downloads first. */
export async function warmUp(): Promise<void> {
  try {
    await new Promise((resolve) => setTimeout(resolve));
    for (const sample of samples) decodePayload(Uint8Array.from(sample));
  } catch {
    // Nobody has asked for anything yet. A load that needs the decoder meets the same failure, and reports it.
  }
}
