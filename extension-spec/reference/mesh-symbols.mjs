// Numbers (F.1), and the entropy code of a mesh (F.4). A number is kept from 0 to 2^32 - 1, by `>>> 0`.

import { check } from "./readers.mjs";
import { readWords } from "./words.mjs";

/** @typedef {{ starts: number[], age: number }} Model */

export const NONE = -1;

/**
 * @param {number[]} numbers
 * @returns {number} The largest of their sizes.
 */
export function size(...numbers) {
    return Math.max(...numbers.map((n) => 32 - Math.clz32(Math.abs(n | 0))));
}

/**
 * @param {number[]} a
 * @param {number[]} b
 * @returns {number[]} int(a - b), for each number of two values.
 */
export function difference(a, b) {
    return a.map((n, k) => (n - b[k]) | 0);
}

/**
 * @param {number[]} a
 * @param {number[]} b
 * @returns {bigint[]} It is exact, where a double would not be.
 */
export function wholeCross(a, b) {
    return [0, 1, 2].map((k) => {
        const [i, j] = [(k + 1) % 3, (k + 2) % 3];
        return BigInt(a[i]) * BigInt(b[j]) - BigInt(a[j]) * BigInt(b[i]);
    });
}

/**
 * @param {number[]} a
 * @param {number[]} b
 * @returns {bigint}
 */
export function wholeDot(a, b) {
    return [0, 1, 2].reduce((sum, k) => sum + BigInt(a[k]) * BigInt(b[k]), 0n);
}

/** @type {Record<string, number>} */
const EVEN = { loose: 2, isZero: 2, isThere: 2, firstCorner: 3, skinKind: 5, seams: 8, guess: 8 };
for (const name of ["named", "namedGate", "farVertex", "ring", "image", "joint", "frameKind", "direction"])
    EVEN[name] = 16;

/**
 * Any other model is peaked at its last context.
 * @type {Record<string, number>}
 */
const PEAKED = { far: 0, gate: 0, otherVertex: 0, mirrored: 0, twin: 0, step: 1 };

/**
 * @param {string} name
 * @param {number} lastContext
 * @returns {Model}
 */
function startModel(name, lastContext) {
    const peak = PEAKED[name] ?? lastContext;
    const weights = Array.from({ length: 16 }, (_, i) =>
        name in EVEN ? Number(i < EVEN[name]) : [64, 48, 24, 10, 4, 1][Math.min(Math.abs(i - peak), 5)],
    );
    const below = (/** @type {number} */ i) => weights.slice(0, i).reduce((sum, weight) => sum + weight, 0);
    const starts = Array.from({ length: 17 }, (_, i) => i + Math.floor((32752 * below(i)) / below(16)));
    return { starts, age: name in EVEN ? 2 : 4 };
}

/** A model is named by a list: its name, and then its contexts. */
/** @typedef {[string, ...(number | boolean)[]]} ModelName */

export class SymbolReader {
    /** @param {import("./readers.mjs").ByteReader} reader At the first word. */
    constructor(reader) {
        this.reader = reader;
        /** @type {Map<string, Model>} */
        this.models = new Map();
        /** That of the last number. */
        this.widthRead = 0;
        const [high, low] = readWords(reader, 2).map(BigInt);
        this.state = (high << 32n) + low;
        check(this.state >= 2n ** 31n && this.state < 2n ** 63n, "PAYLOAD_DATA", "the first state is out of range");
    }

    /** @returns {void} */
    refill() {
        if (this.state < 2n ** 31n) this.state = (this.state << 32n) + BigInt(readWords(this.reader, 1)[0]);
    }

    /**
     * @param {number} n
     * @returns {number}
     */
    bits(n) {
        const value = Number(BigInt.asUintN(n, this.state));
        this.state >>= BigInt(n);
        this.refill();
        return value;
    }

    /**
     * @param {ModelName} modelName
     * @returns {number}
     */
    symbol([name, ...contexts]) {
        const key = [name, ...contexts.map(Number)].join();
        const model = this.models.get(key) ?? startModel(name, Number(contexts.at(-1)));
        this.models.set(key, model);
        const { starts } = model;
        const slot = Number(this.state % 32768n);
        const s = starts.findIndex((start) => start > slot) - 1;
        this.state = BigInt(starts[s + 1] - starts[s]) * (this.state / 32768n) + BigInt(slot - starts[s]);
        this.refill();
        const divisor = 2 ** size(model.age);
        for (let i = 0; i < 16; i++) starts[i] += Math.floor(((i <= s ? i : 32752 + i) - starts[i]) / divisor);
        model.age = Math.min(model.age + 1, 64);
        return s;
    }

    /**
     * @param {ModelName} modelName
     * @param {number} guess
     * @returns {number}
     */
    number(modelName, guess) {
        this.widthRead = this.symbol(modelName);
        const n = this.widthRead < 15 ? this.widthRead : 15 + this.bits(5);
        const plain = this.bits(Math.min(n, 31));
        const magnitude = Math.floor((plain + 2 ** Math.min(n, 32)) / 2);
        return (plain % 2 === 1 ? guess - magnitude : guess + magnitude) >>> 0;
    }

    /** @returns {void} */
    checkEnd() {
        const { position, payload } = this.reader;
        check(this.state === 2n ** 31n, "PAYLOAD_DATA", "the last state is not 2^31");
        check(position === payload.length, "PAYLOAD_EXCESS", "the payload goes on after its last word");
    }
}
