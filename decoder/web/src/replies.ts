// Checks what a server sent for a buffer. A status of 200 proves little: a file that is still being uploaded is short,
// and a sign-in page or a site's index page may stand in for any file.
import { CubewarpError } from "./workspace.js";

export interface BufferJson {
  uri?: string;
  byteLength: number;
}

// Whole tags, because a float may well start with the byte of "<".
const pageStart = /^\s*<(!--|!doctype|\?xml|(html|head|body|meta|title|script|div|h1)[\s>])/i;
// Room for blank lines before the first tag.
const pageStartBytes = 256;

/** Throws unless `bytes` could be the buffer's. `pointer` is the buffer's place in the JSON. */
export function checkReply(pointer: string, { uri, byteLength }: BufferJson, bytes: ArrayBufferView): void {
  const file = uri?.startsWith("data:") === false ? JSON.stringify(uri) : "its data";
  const start = new Uint8Array(bytes.buffer, bytes.byteOffset, Math.min(bytes.byteLength, pageStartBytes));
  if (pageStart.test(new TextDecoder().decode(start)))
    throw new CubewarpError(`${pointer}: the server sent a web page in place of ${file}`);
  if (bytes.byteLength < byteLength)
    throw new CubewarpError(`${pointer}: only ${bytes.byteLength} of the ${byteLength} bytes of ${file} arrived`);
}
