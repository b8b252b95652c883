// The values of method unfolded (F.8.2).

import { shapeOf } from "./mesh-shapes.mjs";
import { after, before, twinReader } from "./mesh-surface.mjs";
import { difference, NONE, short } from "./mesh-symbols.mjs";

/** @typedef {import("./mesh-positions.mjs").Positions} Positions */
/** @typedef {import("./mesh-surface.mjs").Surface} Surface */

const [TRIANGLE, IMAGE, EDGE] = [0, 1, 2];
const { fround } = Math;

/** @type {(a: number[], b: number[]) => number} */
const inner = (a, b) => short(a[0]) * short(b[0]) + short(a[1]) * short(b[1]);
/** @type {(a: number[], b: number[]) => number} */
const outer = (a, b) => short(a[0]) * short(b[1]) - short(a[1]) * short(b[0]);
/** @type {(x: number) => number} */
const whole = (x) => Math.trunc(Math.max(-(2 ** 18), Math.min(fround(x), 2 ** 18)));

class UvGuesser {
    /**
     * @param {Surface} surface
     * @param {Positions} positions
     * @param {boolean} isMirrored
     */
    constructor(surface, positions, isMirrored) {
        this.surface = surface;
        this.positions = positions;
        this.isMirrored = isMirrored;
        this.cotangents = surface.triangles.flatMap((_, t) => shapeOf(surface, positions.P, t).cotangents);
        /** @type {number[][]} */
        this.X = [];
        this.lastSide = 0;
        this.wasLeft = true;
    }

    /** @returns {boolean} */
    turnsLeft() {
        if (this.lastSide !== 0) this.wasLeft = this.lastSide > 0;
        return this.wasLeft;
    }

    /**
     * @param {number} e
     * @returns {number[][] | undefined} The base and the tip of the UVs of its image's triangle.
     */
    imageOf(e) {
        const { X, positions, surface } = this;
        const { point } = surface.vertices[e];
        if (!this.isMirrored || positions.choices[point] !== 5 || surface.points[point].vertices[0] !== e)
            return undefined;
        const c = positions.imageCorners[point];
        const [origin, ...others] = [after(c), before(c), c].map((corner) => surface.corners[corner].vertex);
        return Math.max(origin, ...others) < e ? others.map((v) => difference(X[v], X[origin])) : undefined;
    }

    /**
     * @param {number} e Both vertices beside it exist.
     * @returns {{ G: number[], footing: number }}
     */
    guess(e) {
        const { X, cotangents, surface } = this;
        const [t, s] = surface.beside(e);
        const E = difference(X[t], X[s]);
        const g = surface.joiningGate(X, e);
        const onward = g === NONE ? [] : difference(X[s], X[surface.corners[before(g)].vertex]);
        const across = (/** @type {boolean} */ isLeft) => (isLeft ? [-E[1] | 0, E[0]] : [E[1], -E[0] | 0]);
        /** @type {(x: number, y: number, up: number[]) => number[]} */
        const move = (x, y, up) =>
            [0, 1].map((k) => (X[s][k] + Math.floor((whole(x) * E[k] + whole(y) * up[k] + 2048) / 4096)) >>> 0);

        const [base, tip] = this.imageOf(e) ?? [[0, 0]];
        if (inner(base, base) > 0) {
            const scale = fround(4096 / fround(inner(base, base)));
            const up = across(g !== NONE ? outer(E, onward) > 0 : this.turnsLeft());
            const G = move(fround(inner(base, tip)) * scale, fround(Math.abs(outer(base, tip))) * scale, up);
            return { G, footing: IMAGE };
        }

        const c = surface.vertices[e].firstCorner;
        const atStart = cotangents[before(c)];
        const sum = fround(atStart + cotangents[after(c)]);
        if (sum <= 0) return { G: X[s], footing: EDGE };
        const scale = fround(4096 / sum);
        const y = g === NONE ? 0 : fround(fround(cotangents[g] + cotangents[after(g)]) * scale);
        if (y > 0 && y < 2 ** 15)
            return { G: move(fround(atStart + cotangents[g]) * scale, y, onward), footing: TRIANGLE };
        return { G: move(atStart * scale, scale, across(this.turnsLeft())), footing: EDGE };
    }
}

/**
 * @param {import("./mesh-symbols.mjs").SymbolReader} symbols
 * @param {Surface} surface
 * @param {Positions} positions
 * @param {import("./mesh-headers.mjs").MeshArray} array
 * @returns {number[][]}
 */
export function readUvs(symbols, surface, positions, { isMirrored }) {
    const readTwin = twinReader(symbols, surface, 0);
    const guesser = new UvGuesser(surface, positions, isMirrored);
    const { X } = guesser;
    /** @type {number[]} */
    const hints = [];
    for (let e = 0; e < surface.vertices.length; e++) {
        const twin = readTwin(e);
        const [t, s] = surface.beside(e);
        if (twin !== NONE) {
            [X[e], hints[e]] = [X[twin], hints[twin]];
        } else if (s === NONE || t === NONE) {
            const known = Math.max(s, t);
            const source = known === NONE ? e - 1 : known;
            const G = X[source] ?? [0, 0];
            const first = symbols.number(["blind", known !== NONE], G[0]);
            X[e] = [first, symbols.number(["secondBlind", symbols.widthRead], G[1]), 0, 0];
            hints[e] = hints[source] ?? 0;
        } else {
            const { G, footing } = guesser.guess(e);
            const off = symbols.pair(["uv", footing, Math.floor((3 * (hints[s] + hints[t]) + 4) / 8)]);
            X[e] = [(G[0] + off[0]) >>> 0, (G[1] + off[1]) >>> 0, 0, 0];
            hints[e] = symbols.widthRead;
            guesser.lastSide = outer(difference(X[t], X[s]), difference(X[e], X[s]));
        }
    }
    return X;
}
