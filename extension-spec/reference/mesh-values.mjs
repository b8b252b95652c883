// The plain values of a part's points or vertices (F.8).

import { LIKE_POINTS, NEIGHBOUR, UNFOLDED } from "./mesh-headers.mjs";
import { sumOfTerms, termsOf } from "./mesh-positions.mjs";
import { after, before, twinReader } from "./mesh-surface.mjs";
import { difference, NONE, size, wholeCross, wholeDot } from "./mesh-symbols.mjs";

/** @typedef {import("./mesh-headers.mjs").MeshArray} MeshArray */
/** @typedef {import("./mesh-positions.mjs").Positions} Positions */
/** @typedef {import("./mesh-surface.mjs").Surface} Surface */
/** @typedef {{ G: number[], footing: number, sources: number[] }} Guess */

const [TRIANGLE, IMAGE, EDGE, LITTLE] = [0, 1, 2, 3];
const ZEROS = [0, 0, 0, 0];

/** @type {(part: number, whole: number) => number} */
const share = (part, whole) => Math.trunc((part * 4096) / whole);

/**
 * @param {number[]} start
 * @param {number[]} end
 * @param {number[][]} others
 * @returns {{ square: number, along: number[], height: number[] }} The two lists are by entry of `others`.
 */
function unfold(start, end, others) {
    const differences = [end, ...others].map((z) => difference(z, start).slice(0, 3));
    const shift = Math.max(0, size(...differences.flat()) - 12);
    const [edge, ...cuts] = differences.map((d) => d.map((n) => Math.floor(n / 2 ** shift)));
    const square = Number(wholeDot(edge, edge));
    const along = cuts.map((cut) => Number(wholeDot(cut, edge)));
    return {
        square,
        along,
        height: cuts.map((cut, i) => Math.sqrt(Number(wholeDot(cut, cut)) * square - along[i] ** 2)),
    };
}

class Guesser {
    /**
     * @param {Surface} surface
     * @param {Positions} positions
     * @param {MeshArray} array
     */
    constructor(surface, positions, array) {
        this.surface = surface;
        this.positions = positions;
        this.array = array;
        /** @type {number[][]} */
        this.X = [];
        this.turnsLeft = true;
    }

    /**
     * @param {number} e
     * @returns {Guess}
     */
    forPoint(e) {
        const point = this.surface.points[e];
        const { images, choices, axis } = this.positions;
        const sources = [point.from, point.to];
        if (this.array.isMirrored && images[e] !== NONE)
            return { G: this.X[images[e]].map((n, k) => (k === axis ? -n >>> 0 : n)), footing: IMAGE, sources };
        const footing = point.from !== point.to ? TRIANGLE : EDGE;
        return { G: sumOfTerms(this.X, termsOf(point, choices[e])), footing, sources };
    }

    /**
     * @param {number} e
     * @returns {Guess}
     */
    forVertex(e) {
        const { X, surface } = this;
        const { method } = this.array;
        const [t, s] = surface.beside(e);
        const sources = [s, t].filter((v) => v !== NONE);
        if (sources.length === 0) return { G: X[e - 1], footing: LITTLE, sources: [e - 1] };
        if (sources.length === 1) return { G: X[sources[0]], footing: method === NEIGHBOUR ? EDGE : LITTLE, sources };
        if (method === NEIGHBOUR) return { G: X[s], footing: TRIANGLE, sources };

        const c = surface.vertices[e].firstCorner;
        const g = c % 3 === 2 ? surface.triangles[(c - 2) / 3].gate : NONE;
        /** @type {(corner: number, v: number) => boolean} */
        const equals = (corner, v) => X[surface.corners[corner].vertex].every((n, k) => n === X[v][k]);
        const o = g !== NONE && equals(g, s) && equals(after(g), t) ? surface.corners[before(g)].vertex : NONE;
        if (method === UNFOLDED) return { ...this.unfolded(e, s, t, o), sources };
        return o === NONE
            ? { G: X[s], footing: EDGE, sources }
            : { G: sumOfTerms(X, [s, t, o]), footing: TRIANGLE, sources };
    }

    /**
     * @param {number} s
     * @param {number} t
     * @param {number} z
     * @returns {bigint}
     */
    side(s, t, z) {
        return wholeCross(difference(this.X[t], this.X[s]), difference(this.X[z], this.X[s]))[2];
    }

    /**
     * F.8.2.
     * @param {number} e
     * @param {number} s
     * @param {number} t
     * @param {number} o The vertex opposite, or NONE.
     * @returns {{ G: number[], footing: number }}
     */
    unfolded(e, s, t, o) {
        const { X, positions, surface } = this;
        const E = difference(X[t], X[s]);
        const across = (/** @type {boolean} */ isLeft) => (isLeft ? [-E[1], E[0]] : [E[1], -E[0]]);
        /** @type {(x: number, y: number, up: number[]) => number[]} */
        const move = (x, y, up) =>
            [0, 1].map((k) => {
                const shares = Math.max(-(2 ** 18), Math.min(x, 2 ** 18)) * E[k] + Math.min(y, 2 ** 18) * up[k];
                return (X[s][k] + Math.floor((shares + 2048) / 4096)) >>> 0;
            });

        const { point, firstCorner } = surface.vertices[e];
        if (this.array.isMirrored && positions.choices[point] === 5 && surface.firstCornerOf(point) === firstCorner) {
            const c = positions.imageCorners[point];
            const image = [after(c), before(c), c].map((corner) => surface.corners[corner].vertex);
            const shape = Math.max(...image) < e ? unfold(X[image[0]], X[image[1]], [X[image[2]]]) : undefined;
            if (shape !== undefined && shape.square !== 0) {
                const up = across(o !== NONE ? this.side(s, t, o) < 0n : this.turnsLeft);
                const G = move(share(shape.along[0], shape.square), share(shape.height[0], shape.square), up);
                return { G, footing: IMAGE };
            }
        }

        const P = (/** @type {number} */ v) => positions.P[surface.vertices[v].point];
        const { square, along, height } = unfold(P(s), P(t), o === NONE ? [P(e)] : [P(e), P(o)]);
        if (square === 0) return { G: X[s], footing: EDGE };
        const x = share(along[0], square);
        const y = o !== NONE && height[1] !== 0 ? share(height[0], height[1]) : Infinity;
        if (y >= 2 ** 15) return { G: move(x, share(height[0], square), across(this.turnsLeft)), footing: EDGE };
        const G = move(x + Math.floor((share(along[1], square) * y) / 4096), y, difference(X[s], X[o]));
        return { G, footing: TRIANGLE };
    }
}

/**
 * @param {import("./mesh-symbols.mjs").SymbolReader} symbols
 * @param {Surface} surface
 * @param {Positions} positions Method neighbour does not use them.
 * @param {MeshArray} array
 * @returns {number[][]}
 */
export function readValues(symbols, surface, positions, array) {
    const { method, width } = array;
    const isByPoint = method === LIKE_POINTS;
    const set = isByPoint ? 0 : 2 - Number(width === 2);
    const readTwin = twinReader(symbols, surface, width === 2 ? 0 : 1);
    const guesser = new Guesser(surface, positions, array);
    const { X } = guesser;
    /** @type {number[][]} */
    const hints = [];

    const zerosAround = (/** @type {number} */ e) => {
        if (e === 0) return 0;
        const around = isByPoint ? [surface.points[e].from, surface.points[e].to] : surface.beside(e);
        const [s, t] = around.map((other) => Number(X[other === NONE ? e - 1 : other].every((n) => n === 0)));
        return s + 2 * t;
    };

    for (let e = 0; e < (isByPoint ? surface.points : surface.vertices).length; e++) {
        const twin = isByPoint ? NONE : readTwin(e);
        if (twin !== NONE) {
            [X[e], hints[e]] = [X[twin], hints[twin]];
            continue;
        }
        if (array.isSparse && symbols.symbol(["isZero", set, zerosAround(e)]) !== 0) {
            X[e] = hints[e] = ZEROS;
            continue;
        }
        /** @type {Guess} */
        let guess = { G: ZEROS, footing: LITTLE, sources: [] };
        if (e > 0) guess = isByPoint ? guesser.forPoint(e) : guesser.forVertex(e);
        const { G, footing, sources } = guess;
        const [a = ZEROS, b = a] = sources.map((source) => hints[source]);
        const near = a.map((hint, k) => hint + b[k]);
        const own = [...ZEROS];
        X[e] = [...ZEROS];
        for (let k = 0; k < width; k++) {
            const sixteenths = k === 0 ? 6 * near[0] + 2 * near[1] : 3 * near[k] + 10 * own[k - 1];
            const shared = k > 0 && array.followsFirst ? X[e][0] - G[0] : 0;
            X[e][k] = symbols.number(["value", set, footing, k > 0, Math.floor((sixteenths + 8) / 16)], G[k] + shared);
            own[k] = symbols.widthRead;
        }
        hints[e] = footing === LITTLE && method !== NEIGHBOUR && e > 0 ? a : own;
        const side = method === UNFOLDED && footing !== LITTLE ? guesser.side(sources[0], sources[1], e) : 0n;
        if (side !== 0n) guesser.turnsLeft = side > 0n;
    }
    return X;
}
