// The plain values of a part's points or vertices (F.8).

import { LIKE_POINTS, NEIGHBOUR } from "./mesh-headers.mjs";
import { sumOfTerms, termsOf } from "./mesh-positions.mjs";
import { before, twinReader } from "./mesh-surface.mjs";
import { NONE } from "./mesh-symbols.mjs";

/** @typedef {import("./mesh-headers.mjs").MeshArray} MeshArray */
/** @typedef {import("./mesh-positions.mjs").Positions} Positions */
/** @typedef {import("./mesh-surface.mjs").Surface} Surface */
/** @typedef {{ G: number[], footing: number, sources: number[] }} Guess */

const [TRIANGLE, IMAGE, EDGE, LITTLE] = [0, 1, 2, 3];
const ZEROS = [0, 0, 0, 0];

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

        const g = surface.joiningGate(X, e);
        if (g === NONE) return { G: X[s], footing: EDGE, sources };
        return { G: sumOfTerms(X, [s, t, surface.corners[before(g)].vertex]), footing: TRIANGLE, sources };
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
        if (array.isSparse && symbols.symbol(["isZero", isByPoint, zerosAround(e)]) !== 0) {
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
            const expected = Math.floor((sixteenths + 8) / 16);
            X[e][k] = symbols.number(["value", isByPoint, footing, k > 0, expected], G[k] + shared);
            own[k] = symbols.widthRead;
        }
        hints[e] = footing === LITTLE && method !== NEIGHBOUR && e > 0 ? a : own;
    }
    return X;
}
