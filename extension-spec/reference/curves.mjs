// The part of a curve (B.5) that knows nothing of lattices: from residuals to offsets from its first key.
// Products can pass 32 bits, but not 53, so `| 0` and `>>` wrap them as the specification asks.

import { check, signed } from "./readers.mjs";
import { readResiduals } from "./residuals.mjs";

/** @typedef {import("./readers.mjs").BitReader} BitReader */
/** @typedef {{ taps: number[], shift: number }} Filter The taps are the factors of S(1), S(3) and S(5). */
/** @typedef {{ filter: Filter, step: number, axes: string, slopes: number[] }} Style */

const CUBIC = { taps: [9, -1], shift: 4 };
const QUINTIC = { taps: [150, -25, 3], shift: 8 };
const LINEAR = { taps: [1], shift: 1 };
const AXES = ["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"];

/**
 * Reads what follows a curve's `first`.
 * @param {BitReader} reader
 * @param {number} coded
 * @returns {number[][]} For each key, what to add to `first` on x, y and z.
 */
export function readOffsets(reader, coded) {
    if (coded === 1) return [[0, 0, 0]];
    const style = readStyle(reader);
    return offsetsOf(readResiduals(reader, coded - 1, "parents"), style);
}

/**
 * @param {BitReader} reader
 * @returns {Style}
 */
export function readStyle(reader) {
    const filter = [CUBIC, QUINTIC, LINEAR][reader.unary(2)];
    const step = [4, 2, 1][reader.unary(2)];
    const axes = AXES[reader.bits(3)];
    check(axes !== undefined, "PAYLOAD_DATA", "a curve's order of axes is 6 or 7");
    const slopes = reader.flag() ? [0, 1, 2].map(() => signed(reader.bits(4))) : [0, 0, 0];
    return { filter, step, axes, slopes };
}

/**
 * @param {number[][]} residuals At least one.
 * @param {Style} style
 * @returns {number[][]} For each key, what to add to `first` on x, y and z.
 */
export function offsetsOf(residuals, { filter, step, axes, slopes: [s0, s1, s2] }) {
    return interpolate(residuals, filter, step).map(([a, b, c]) => {
        b = (b + ((s0 * a + 4) >> 3)) | 0;
        c = (c + ((s1 * a + s2 * b + 4) >> 3)) | 0;
        return ["x", "y", "z"].map((axis) => [a, b, c][axes.indexOf(axis)]);
    });
}

/**
 * Rebuilds the triples P[0] to P[last], from coarse to fine.
 * @param {number[][]} residuals At least one.
 * @param {Filter} filter
 * @param {number} step
 * @returns {number[][]}
 */
export function interpolate(residuals, filter, step) {
    const last = residuals.length;
    const P = Array.from({ length: last + 1 }, () => [0, 0, 0]);
    let next = 0;
    P[last] = residuals[next++].map((residual) => step * residual);
    for (let h = 128; h >= 1; h /= 2) {
        for (let i = h; i < last; i += 2 * h) {
            const { weights, shift } = filterWeights(filter, i, h, last) ?? polynomialWeights(filter, i, h, last);
            P[i] = residuals[next++].map((residual, k) => {
                let total = 2 ** (shift - 1);
                for (const [t, weight] of weights) total += weight * P[t][k];
                return ((total >> shift) + step * residual) | 0;
            });
        }
    }
    return P;
}

/** @typedef {{ weights: Map<number, number>, shift: number }} Guess Weights by key, which add up to 2^shift. */

/**
 * @param {Filter} filter
 * @param {number} i
 * @param {number} h
 * @param {number} last
 * @returns {Guess | null} Null if the filter reaches past an end of the curve.
 */
function filterWeights({ taps, shift }, i, h, last) {
    const weights = new Map();
    for (const [index, tap] of taps.entries()) {
        const reach = (2 * index + 1) * h;
        if (i - reach < 0 || i + reach > last) return null;
        weights.set(i - reach, tap).set(i + reach, tap);
    }
    return { weights, shift };
}

/**
 * @param {Filter} filter
 * @param {number} i
 * @param {number} h
 * @param {number} last
 * @returns {Guess}
 */
function polynomialWeights(filter, i, h, last) {
    const keys = [i - h, Math.min(i + h, last)];
    const isLinear = filter.taps.length === 1;
    if (!isLinear && i - 3 * h >= 0) keys.push(i - 3 * h);
    if (!isLinear && i + 2 * h <= last) keys.push(Math.min(i + 3 * h, last));

    const weights = new Map();
    let rest = 1024;
    for (const t of keys.slice(1)) {
        const others = keys.filter((u) => u !== t);
        const numerator = others.reduce((product, u) => product * (i - u), 1024);
        const denominator = others.reduce((product, u) => product * (t - u), 1);
        const weight = Math.trunc(numerator / denominator);
        weights.set(t, weight);
        rest -= weight;
    }
    return { weights: weights.set(i - h, rest), shift: 10 };
}
