// A part's positions (F.6).

import { after, before } from "./mesh-surface.mjs";
import { cross, difference, NONE, short } from "./mesh-symbols.mjs";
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
        this.hints = surface.points.map(() => [0, 0]);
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
        const { partners, surface } = this;
        const { from, to, left } = surface.points[p];
        if (from === to) return 15;
        const pairs = Number(partners[from] !== from) + 2 * Number(partners[to] !== to);
        if (pairs !== 0) return 8 + pairs + 3 * Number(this.choices[p - 1] >= 5);
        const q = surface.corners[surface.firstCornerOf(p) + 3]?.point ?? 0;
        return 3 * ([left, p + 1].indexOf(q) + 1) + Math.min(this.choices[p - 1], 2);
    }

    /**
     * F.6.2.
     * @param {number} p
     * @param {boolean} isExact
     * @returns {void}
     */
    readFromNeighbours(p, isExact) {
        const { P, hints, symbols } = this;
        const point = this.surface.points[p];
        const { from, to, behind } = point;
        const G = sumOfTerms(P, termsOf(point, this.choices[p]));
        [P[p], hints[p]] = [[...G], hints[from]];
        if (isExact) return;
        const N = cross(difference(P[to], P[from]).map(short), difference(P[behind], P[from]).map(short));
        const steepness = N.map(Math.abs);
        let w = steepness[1] > steepness[2] ? 1 : 2;
        if (steepness[0] > steepness[w]) w = 0;
        const [u, v] = [0, 1, 2].filter((axis) => axis !== w);

        const near = hints[from].map((width, k) => width + hints[to][k]);
        const kind = from === to ? 2 : Math.floor(this.choices[p] / 3);
        const [du, dv] = symbols.pair(["along", kind, Math.floor((7 * near[0]) / 16)]);
        const width = symbols.widthRead;
        const rise = N[w] === 0 ? 0 : Math.trunc(-(N[u] * short(du) + N[v] * short(dv)) / N[w]);
        P[p][u] = (G[u] + du) >>> 0;
        P[p][v] = (G[v] + dv) >>> 0;
        P[p][w] = symbols.number(["off", kind, Math.floor((3 * near[1] + 4 * width) / 16)], G[w] + rise);
        hints[p] = [width, symbols.widthRead];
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
    for (let k = 0; k < 3; k++) P[0][k] = symbols.number(["first"], 0);
    choices[0] = 0;
    let isExact = false;
    for (let p = 1; p < P.length; p++) {
        const symbol = symbols.symbol(["guess", isExact, reader.choiceContext(p)]);
        choices[p] = symbol % 8;
        isExact = symbol >= 8;
        check(choices[p] < 5 || isMirrored, "PAYLOAD_DATA", "a position's guess is not one that it can have");
        if (choices[p] < 5) {
            reader.readFromNeighbours(p, isExact);
            continue;
        }
        imageCorners[p] = reader.readImageCorner(p);
        const q = surface.corners[imageCorners[p]].point;
        reader.lastImage = images[p] = partners[p] = q;
        partners[q] = p;
        hints[p] = hints[q];
        P[p] = P[q].map((n, k) => (k === axis ? (mirrorSum - n) >>> 0 : n));
        for (let k = 0; k < 3 && !isExact; k++) P[p][k] = symbols.number(["mirrored"], P[p][k]);
    }
    return { P, choices, imageCorners, images, axis };
}
