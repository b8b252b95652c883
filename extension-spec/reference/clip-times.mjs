// A clip's timelines (E.4).

import { check, signed } from "./readers.mjs";
import { readWords, wordOf } from "./words.mjs";

/**
 * Reads what follows a timeline's count.
 * @param {import("./readers.mjs").BitReader} heads
 * @param {import("./readers.mjs").ByteReader} plain
 * @param {number} count
 * @returns {number[]} The bits of each time.
 */
export function readTimes(heads, plain, count) {
    if (!heads.flag()) return readWords(plain, count);
    const numerator = 1 + heads.number(0);
    const denominator = 1 + heads.number(5);
    let tick = BigInt(heads.number(0)); // The gaps can add up to more than a double counts exactly.
    const hasGaps = heads.flag();
    const hasCorrections = heads.flag();
    const order = hasCorrections ? heads.bits(4) : 0;

    const times = [];
    let [gap, left, correction] = [1, 0, 0];
    for (let i = 0; i < count; i++) {
        if (i > 0 && hasGaps) {
            if (left === 0) [gap, left] = [heads.number(0), 1 + heads.number(0)];
            left--;
        }
        if (i > 0) tick += BigInt(gap);
        if (hasCorrections) correction = (correction + signed(heads.number(order))) | 0;
        times.push((wordOf((Number(tick) * numerator) / denominator) + correction) >>> 0);
    }
    check(left === 0, "PAYLOAD_DATA", "a run of gaps goes past a timeline's end");
    return times;
}
