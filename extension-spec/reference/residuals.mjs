// Residual lists (B.7) and their codes (B.8).

import { check, signed } from "./readers.mjs";

/** @typedef {import("./readers.mjs").BitReader} BitReader */
/** @typedef {Map<number, number>} Code Symbols by codeword, which has a 1 put before it to mark its length. */

const GAPS = [0, 2, 6, 16];
const ZERO = 64;
const RUN = 65;
const ESCAPE = 66;
const CHANCES = [
    [246, 10, 0, 0],
    [233, 23, 0, 0],
    [202, 52, 2, 0],
    [151, 88, 17, 1],
    [91, 97, 56, 11],
    [45, 68, 77, 52],
];

/** @type {Map<string, Code>} */
const codesByLevels = new Map();

/**
 * @param {BitReader} reader
 * @param {number} count
 * @param {"parents" | "neighbours"} relatives
 * @returns {number[][]} `count` triples
 */
export function readResiduals(reader, count, relatives) {
    const gap1 = GAPS[reader.bits(2)];
    const gap2 = GAPS[reader.bits(2)];
    const damping = reader.bits(2);
    const shortfalls = [0, gap1, gap1 + gap2];
    const firstActivity = sum(shortfalls.map((shortfall) => Math.max(16 - shortfall, 0)));

    /** @type {number[][]} */
    const triples = [];
    /** @type {number[]} */
    const sizes = [];
    while (triples.length < count) {
        const i = triples.length;
        const activity = i < 2 ? firstActivity : sizes[i - 1] + sizes[relatives === "parents" ? i >> 1 : i - 2];
        const shares = shareOut(activity, shortfalls);
        const orders = shares.map((share) => Math.min(Math.max(share - damping - 1, 0) >> 1, 10));
        const levels = shares.map((share, k) => (orders[k] > 0 ? 2 : share > 0 ? 1 : 0));
        const symbol = readSymbol(reader, levels);
        if (symbol === ZERO || symbol === RUN) {
            const run = symbol === ZERO ? 1 : 8 + reader.number(3);
            check(i + run <= count, "PAYLOAD_DATA", "a run of zeros does not fit in its list");
            for (let n = 0; n < run; n++) {
                triples.push([0, 0, 0]);
                sizes.push(0);
            }
        } else {
            const prefixes = symbol === ESCAPE ? readLongPrefixes(reader) : prefixesOf(symbol);
            const widths = prefixes.map((prefix, k) => orders[k] + prefix);
            check(Math.max(...widths) <= 26, "PAYLOAD_DATA", "a residual is wider than 26 bits");
            triples.push(widths.map((width, k) => signed(reader.bits(width) + 2 ** width - 2 ** orders[k])));
            sizes.push(Math.min(sum(widths), 39));
        }
    }
    return triples;
}

/**
 * @param {number} activity
 * @param {number[]} shortfalls
 * @returns {number[]}
 */
function shareOut(activity, shortfalls) {
    const shares = [0, 0, 0];
    for (let n = 0; n < activity; n++) {
        let least = 0;
        for (let k = 1; k < 3; k++) {
            if (shares[k] + shortfalls[k] < shares[least] + shortfalls[least]) least = k;
        }
        shares[least]++;
    }
    return shares;
}

/**
 * @param {number} symbol Below 64.
 * @returns {number[]}
 */
function prefixesOf(symbol) {
    return [symbol % 4, (symbol >> 2) % 4, symbol >> 4];
}

/**
 * @param {BitReader} reader
 * @returns {number[]}
 */
function readLongPrefixes(reader) {
    const n = 2 + reader.unary(3);
    return [reader.bits(n), reader.bits(n), reader.bits(n)];
}

/**
 * @param {BitReader} reader
 * @param {number[]} levels
 * @returns {number}
 */
function readSymbol(reader, levels) {
    const code = codesByLevels.get(levels.join()) ?? assignCodewords(assignSlots(weigh(levels)));
    codesByLevels.set(levels.join(), code);
    // Every code is complete, so this ends within nine bits.
    for (let codeword = 1; ; codeword = 2 * codeword + reader.bits(1)) {
        const symbol = code.get(codeword);
        if (symbol !== undefined) return symbol;
    }
}

/**
 * @param {number[]} levels
 * @returns {number[]} Each symbol's weight.
 */
function weigh(levels) {
    const weights = Array.from({ length: 64 }, (_, symbol) => {
        const products = [0, 1, 2].map((m) => {
            const [a, b, c] = prefixesOf(symbol).map((prefix, k) => CHANCES[[0, 2, 3][levels[k]] + m][prefix]);
            return a * b * c;
        });
        return sum(products);
    });
    weights[ZERO] = levels[0] === 2 ? 2 ** 21 : 0;
    weights[RUN] = levels[0] === 0 ? 2 ** 22 : 2 ** 19;
    weights[ESCAPE] = 2 ** 18 * (1 + sum(levels));
    return weights;
}

/**
 * @param {number[]} weights
 * @returns {number[]} Each symbol's slots.
 */
function assignSlots(weights) {
    const slots = weights.map((weight) => Number(weight >= 2 ** 14));
    for (let spare = 512 - sum(slots); spare > 0; ) {
        const merits = slots.map((n, symbol) => (n >= 1 && n <= spare ? Math.floor(weights[symbol] / n) : -1));
        const best = merits.indexOf(Math.max(...merits));
        spare -= slots[best];
        slots[best] *= 2;
    }
    return slots;
}

/**
 * @param {number[]} slots
 * @returns {Code}
 */
function assignCodewords(slots) {
    /** @type {Code} */
    const code = new Map();
    for (let length = 1, next = 0; length <= 9; length++, next *= 2) {
        slots.forEach((n, symbol) => {
            if (n === 2 ** (9 - length)) code.set(2 ** length + next++, symbol);
        });
    }
    return code;
}

/**
 * @param {number[]} values
 * @returns {number}
 */
function sum(values) {
    return values.reduce((total, value) => total + value, 0);
}
