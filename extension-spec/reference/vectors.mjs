// Mode VECTORS (Appendix C): translations and scales.

import { readOffsets } from "./curves.mjs";
import { BitReader, check, signed } from "./readers.mjs";
import { checkEnd, lengthOf, stepOf, UNIT_RUNG } from "./steps.mjs";

/** @typedef {{ count: number, rung: number }} Carried */

const KINDS = /** @type {const} */ (["curve", "hold", "plain", "fixed"]);

/**
 * C.2.
 * @param {import("./readers.mjs").ByteReader} reader
 * @param {number} count
 * @returns {number[][]} Each key's x, y and z.
 */
export function readVectors(reader, count) {
    /** @type {number[][]} */
    const keys = [];
    while (keys.length < count) {
        const keyCount = reader.varint();
        const byteCount = reader.varint();
        const end = keys.length + keyCount;
        check(keyCount >= 1 && end <= count, "PAYLOAD_DATA", "a block has no keys, or more than remain");
        check(byteCount <= 65536, "PAYLOAD_DATA", "a block has more than 65,536 bytes");
        const block = new BitReader(reader.bytes(byteCount));
        const [moving, still] = [0, 1].map(() => ({ count: 0, rung: UNIT_RUNG }));
        while (keys.length < end) {
            const kind = KINDS[block.unary(3)];
            const carried = kind === "hold" || kind === "fixed" ? still : moving;
            if (block.flag()) carried.count = block.number(4);
            const coded = carried === still ? 1 : carried.count;
            const fits = carried.count >= 1 && keys.length + carried.count <= end && coded <= 256;
            check(fits, "PAYLOAD_DATA", "a span has too few or too many keys");
            const isFloats = kind === "plain" || kind === "fixed";
            const body = isFloats ? readFloats(block, coded) : readCurve(block, coded, carried);
            for (let i = 0; i < carried.count; i++) keys.push(body[i % coded]);
        }
        checkEnd(block);
    }
    return keys;
}

/**
 * @param {BitReader} reader
 * @param {number} coded
 * @returns {number[][]}
 */
function readFloats(reader, coded) {
    return Array.from({ length: coded }, () => {
        const key = [...new Float32Array(Uint32Array.from([0, 1, 2], () => reader.bits(32)).buffer)];
        check(key.every(Number.isFinite), "PAYLOAD_DATA", "a stored key is not finite");
        return key;
    });
}

/**
 * C.3.
 * @param {BitReader} reader
 * @param {number} coded
 * @param {Carried} carried
 * @returns {number[][]}
 */
function readCurve(reader, coded, carried) {
    if (reader.flag()) carried.rung += signed(reader.number(4));
    const step = stepOf(carried.rung);
    const width = reader.bits(5);
    check(width <= 25, "PAYLOAD_DATA", "a first key is too wide");
    const first = [0, 1, 2].map(() => (reader.flag() ? signed(reader.bits(width)) : 0));
    return readOffsets(reader, coded).map((offset) =>
        first.map((v, k) => lengthOf(Math.min(Math.max((v + offset[k]) | 0, -(2 ** 24)), 2 ** 24), step)),
    );
}
