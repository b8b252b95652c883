// A clip decodes to 32-bit words (E.1). Floats are kept as their bits, so that stored ones are copied exactly.

const scratch = new DataView(new ArrayBuffer(4));

/**
 * @param {number} value
 * @returns {number} The bits of the nearest float32.
 */
export function wordOf(value) {
    scratch.setFloat32(0, value);
    return scratch.getUint32(0);
}

/**
 * @param {import("./readers.mjs").ByteReader} plain
 * @param {number} count
 * @returns {number[]}
 */
export function readWords(plain, count) {
    const bytes = plain.bytes(4 * count);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    return Array.from({ length: count }, (_, i) => view.getUint32(4 * i, true));
}

/**
 * @param {number[]} words
 * @returns {Uint8Array}
 */
export function bytesOf(words) {
    const view = new DataView(new ArrayBuffer(4 * words.length));
    words.forEach((word, i) => view.setUint32(4 * i, word, true));
    return new Uint8Array(view.buffer);
}
