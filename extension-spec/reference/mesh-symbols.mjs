// Numbers (F.1), and the entropy code of a mesh (F.4). A number is kept from 0 to 2^32 - 1, by `>>> 0`.

import { check } from "./readers.mjs";
import { readWords } from "./words.mjs";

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
 * @param {number} n
 * @returns {number} Its lowest 16 bits, as a signed integer.
 */
export function short(n) {
    return (n << 16) >> 16;
}

/** @type {(a: number[], b: number[]) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: number[], b: number[]) => number[]} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

const LADDER = [1, 2, 3, 4, 6, 8, 11, 15, 20, 27, 35, 45, 58, 74, 94, 118];

/** @type {(count: number) => number} */
const unfold = (count) => ((count >>> 1) ^ -(count & 1)) >>> 0;

/** A model is named by a list: its name, and then its contexts. */
/** @typedef {[string, ...(number | boolean)[]]} ModelName */

export class SymbolReader {
    /** @param {import("./readers.mjs").ByteReader} reader At the first word. */
    constructor(reader) {
        this.reader = reader;
        /** @type {Map<string, number[]>} The table of each model that has been used. */
        this.models = new Map();
        /** That of the last number or pair. */
        this.widthRead = 0;
        const [high, low] = readWords(reader, 2).map(BigInt);
        this.state = (high << 32n) + low;
        check(this.state >= 2n ** 32n, "PAYLOAD_DATA", "the first state is out of range");
        this.tables = Array.from({ length: 1 + this.bits(7) }, () => this.readTable());
    }

    /** @returns {number[]} Its starts. */
    readTable() {
        const likeliest = this.bits(4);
        const slots = Array.from({ length: 16 }, (_, s) =>
            s !== likeliest && this.bits(1) ? LADDER[this.bits(4)] : 0,
        );
        const below = (/** @type {number} */ s) => slots.slice(0, s).reduce((sum, count) => sum + count, 0);
        slots[likeliest] = 256 - below(16);
        check(slots[likeliest] > 0, "PAYLOAD_DATA", "a table leaves no slot for its likeliest symbol");
        return Array.from({ length: 17 }, (_, s) => below(s));
    }

    /** @returns {void} */
    refill() {
        if (this.state < 2n ** 32n) this.state = (this.state << 32n) + BigInt(readWords(this.reader, 1)[0]);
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
        const last = this.tables.length - 1;
        const starts = this.models.get(key) ?? this.tables[Math.min(this.bits(size(last)), last)];
        this.models.set(key, starts);
        const slot = Number(this.state % 256n);
        const s = starts.findIndex((start) => start > slot) - 1;
        this.state = BigInt(starts[s + 1] - starts[s]) * (this.state / 256n) + BigInt(slot - starts[s]);
        this.refill();
        return s;
    }

    /**
     * @param {ModelName} modelName
     * @param {number} guess
     * @returns {number}
     */
    number(modelName, guess) {
        this.widthRead = this.symbol(modelName);
        const n = Math.min(this.widthRead < 15 ? this.widthRead : 15 + this.bits(5), 32);
        return (guess + unfold(2 ** n - 1 + this.bits(n))) >>> 0;
    }

    /**
     * @param {ModelName} modelName Its last context is the width that is expected.
     * @returns {number[]} Two differences.
     */
    pair([name, ...contexts]) {
        const low = Math.max(Math.floor(Number(contexts.at(-1)) / 2) - 2, 0);
        const s = this.symbol([name, ...contexts]);
        const counts = [s % 4, Math.floor(s / 4)].map((above) => {
            if (above === 3) above += this.symbol([`${name}Excess`, ...contexts]);
            if (above === 18) above += this.bits(5);
            const n = Math.min(low + above, 32);
            return (2 ** n - 2 ** low + this.bits(n)) >>> 0;
        });
        this.widthRead = 31 - Math.clz32(Math.imul(counts[0] + 1, counts[1] + 1) | 1);
        return counts.map(unfold);
    }

    /** @returns {void} */
    checkEnd() {
        const { position, payload } = this.reader;
        check(this.state === 2n ** 32n, "PAYLOAD_DATA", "the last state is not 2^32");
        check(position === payload.length, "PAYLOAD_EXCESS", "the payload goes on after its last word");
    }
}
