// The shape of a triangle (F.8.3). Every decoder finds the same floats here, so each step is rounded as the text says.

import { cross, difference } from "./mesh-symbols.mjs";

const { fround } = Math;

/**
 * @param {number} x
 * @returns {number} As a float32, and then cut to twelve significant bits.
 */
function cut(x) {
    const floats = Float32Array.of(x);
    new Uint32Array(floats.buffer)[0] &= 0xfffff000;
    return floats[0];
}

/** @type {(a: number[], b: number[]) => number} */
const roundedDot = (a, b) => fround(fround(a[0] * b[0] + a[1] * b[1]) + a[2] * b[2]);

/**
 * @param {number[][]} values Of a triangle's three corners.
 * @returns {number[][]} From the first to each of the others.
 */
export function sidesOf([first, ...others]) {
    return others.map((other) => difference(other, first).slice(0, 3).map(cut));
}

/**
 * @param {import("./mesh-surface.mjs").Surface} surface
 * @param {number[][]} P
 * @param {number} t
 * @returns {{ A: number[], B: number[], N: number[], area: number, cotangents: number[] }}
 */
export function shapeOf({ corners }, P, t) {
    const [A, B] = sidesOf(corners.slice(3 * t, 3 * t + 3).map(({ point }) => P[point]));
    const N = cross(A, B).map(cut);
    const area = fround(Math.sqrt(roundedDot(N, N)));
    const perArea = fround(1 / Math.max(area, 1));
    const across = roundedDot(A, B);
    const cosines = [across, fround(roundedDot(A, A) - across), fround(roundedDot(B, B) - across)];
    return { A, B, N, area, cotangents: cosines.map((cosine) => fround(cosine * perArea)) };
}
