// What modes VECTORS, VERTICES and CLIP share (C.1): steps, lengths, and lists of bits that fill their bytes.

import { check } from "./readers.mjs";

export const UNIT_RUNG = 2032;

/**
 * @param {number} rung
 * @param {string} [label] For a rung out of range.
 * @returns {number}
 */
export function stepOf(rung, label = "PAYLOAD_DATA") {
    check(rung >= 752 && rung <= 3312, label, "a step's rung is out of range");
    return (16 + (rung % 16)) * 2 ** (Math.floor(rung / 16) - 131);
}

/**
 * The product of a float32 and a step is exact in a double, so it is rounded only once.
 * @param {number} steps
 * @param {number} step
 * @returns {number}
 */
export function lengthOf(steps, step) {
    return Math.fround(Math.fround(steps) * step);
}

/**
 * @param {import("./readers.mjs").BitReader} reader
 * @returns {void}
 */
export function checkEnd({ position, bytes }) {
    check(Math.ceil(position / 8) === bytes.length, "PAYLOAD_DATA", "bytes follow the last bit of a list");
}
