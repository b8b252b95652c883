// A part's positions (F.6).

import { after, before } from "./mesh-surface.mjs";
import { difference, NONE, size, wholeCross, wholeDot } from "./mesh-symbols.mjs";
import { check } from "./readers.mjs";

/** @typedef {import("./mesh-surface.mjs").Surface} Surface */
/** @typedef {import("./mesh-symbols.mjs").SymbolReader} SymbolReader */
/**
 * By point, apart from the axis. An image is a point, and is NONE where its corner is.
 * @typedef {{ P: number[][], choices: number[], imageCorners: number[], images: number[], axis: number }} Positions
 */

/**
 * @param {import("./mesh-surface.mjs").Neighbours} neighbours
 * @param {number} choice One of 5 or more counts as 0.
 * @returns {number[]}
 */
export function termsOf({ from, to, behind, left, right }, choice) {
    return [
        [from, to, behind],
        [to, left, from],
        [from, right, to],
        [from, from, behind],
        [to, to, behind],
    ][choice < 5 ? choice : 0];
}

/**
 * @param {number[][]} values
 * @param {number[]} terms
 * @returns {number[]}
 */
export function sumOfTerms(values, [a, b, c]) {
    return values[a].map((n, k) => (n + values[b][k] - values[c][k]) >>> 0);
}

class PositionReader {
    /**
     * @param {SymbolReader} symbols
     * @param {Surface} surface
     */
    constructor(symbols, surface) {
        this.symbols = symbols;
        this.surface = surface;
        this.P = surface.points.map(() => [0, 0, 0, 0]);
        this.hints = surface.points.map(() => [0, 0, 0]);
        this.partners = surface.points.map((_, p) => p);
        /** @type {number[]} */
        this.choices = [];
        this.lastImage = 0;
        /** @type {number[][]} */
        this.cornersAt = surface.points.map(() => []);
        if (!surface.isList) surface.corners.forEach(({ point }, c) => this.cornersAt[point].push(c));
    }

    /**
     * @param {number} p
     * @returns {number}
     */
    choiceContext(p) {
        const { P, partners, surface } = this;
        const { from, to, behind, left } = surface.points[p];
        if (from === to) return 15;
        const pairs = Number(partners[from] !== from) + 2 * Number(partners[to] !== to);
        if (pairs !== 0) return 8 + pairs + 3 * Number(this.choices[p - 1] >= 5);
        const q = surface.corners[surface.firstCornerOf(p) + 3]?.point;
        const ahead = [left, p + 1].indexOf(q) + 1;
        const [g, a, b] = [
            difference(P[from], P[to]),
            difference(P[from], P[behind]),
            difference(P[to], P[behind]),
        ].map((d) => wholeDot(d, d));
        if (g >= a && g >= b) return 3 * ahead;
        return 3 * ahead + (a > b ? 1 : 2);
    }

    /**
     * F.6.2.
     * @param {number} p
     * @returns {void}
     */
    readFromNeighbours(p) {
        const { P, hints, symbols } = this;
        const point = this.surface.points[p];
        const { from, to, behind } = point;
        const G = sumOfTerms(P, termsOf(point, this.choices[p]));
        const [A, B] = [difference(P[to], P[from]), difference(P[behind], P[from])];
        const N = size(...A, ...B) > 20 ? [0n, 0n, 0n] : wholeCross(A, B);
        const steepness = N.map((n) => (n < 0n ? -n : n));
        let w = steepness[1] > steepness[2] ? 1 : 2;
        if (steepness[0] > steepness[w]) w = 0;
        const [u, v] = [0, 1, 2].filter((axis) => axis !== w);

        const near = hints[from].map((width, k) => width + hints[to][k]);
        const all = near[0] + near[1] + near[2];
        const kind = from === to ? 2 : Math.floor(this.choices[p] / 3);
        /** @type {(turn: number, axis: number, expected: number, rise: number) => void} */
        const read = (turn, axis, expected, rise) => {
            const context = Math.min(Math.floor(expected / 64), 15);
            P[p][axis] = symbols.number(["position", kind, turn, context], G[axis] + rise);
            hints[p][axis] = symbols.widthRead;
        };
        read(0, u, 12 * near[u] + 3 * all + 16 * size(...A), 0);
        read(1, v, 10 * near[v] + all + 8 * size(...A) + 28 * hints[p][u], 0);
        const d = difference(P[p], G);
        const isLevel = N[w] === 0n || size(d[u], d[v]) > 20;
        const rise = isLevel ? 0 : Number(-(N[u] * BigInt(d[u]) + N[v] * BigInt(d[v])) / N[w]);
        read(2, w, 12 * near[w] + 4 * size(...A) + 16 * (hints[p][u] + hints[p][v]), rise);
    }

    /**
     * F.6.3.
     * @param {number} p
     * @returns {number}
     */
    readImageCorner(p) {
        const { partners, surface, symbols } = this;
        const { from, to } = surface.points[p];
        const pointOf = (/** @type {number} */ c) => surface.corners[c].point;
        const candidates = this.cornersAt[partners[from]].slice(-16).reverse();
        let corner;
        if (this.choices[p] === 5) {
            corner = candidates.filter((c) => pointOf(after(c)) === partners[to]).map(before)[0];
        } else if (this.choices[p] === 6) {
            const unpaired = candidates
                .map(before)
                .filter((c) => pointOf(c) < p && partners[pointOf(c)] === pointOf(c));
            corner = unpaired[symbols.symbol(["ring"])];
        } else {
            const named = symbols.number(["image"], this.lastImage);
            corner = named < p ? surface.firstCornerOf(named) : NONE;
        }
        check(surface.corners[corner]?.point < p, "PAYLOAD_DATA", "a point's image is not an earlier point");
        return corner;
    }
}

/**
 * @param {SymbolReader} symbols
 * @param {Surface} surface
 * @param {import("./mesh-headers.mjs").MeshArray} array
 * @returns {Positions}
 */
export function readPositions(symbols, surface, { isMirrored, axis, mirrorSum }) {
    const reader = new PositionReader(symbols, surface);
    const { P, choices, hints, partners } = reader;
    const imageCorners = P.map(() => NONE);
    const images = P.map(() => NONE);
    surface.points.forEach(({ from, to }, p) => {
        choices[p] = from !== to || isMirrored ? symbols.symbol(["guess", reader.choiceContext(p)]) : 0;
        check(choices[p] < (isMirrored ? 8 : 5), "PAYLOAD_DATA", "a position's guess is not one that it can have");
        if (choices[p] < 5) {
            reader.readFromNeighbours(p);
            return;
        }
        imageCorners[p] = reader.readImageCorner(p);
        const q = surface.corners[imageCorners[p]].point;
        reader.lastImage = images[p] = partners[p] = q;
        partners[q] = p;
        hints[p] = hints[q];
        for (let k = 0; k < 3; k++)
            P[p][k] = symbols.number(["mirrored", k], k === axis ? mirrorSum - P[q][k] : P[q][k]);
    });
    return { P, choices, imageCorners, images, axis };
}
