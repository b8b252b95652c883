// Normals and tangents (F.10), in double precision, each with what F.11 asks of an encoder.

import { NORMAL } from "./mesh-headers.mjs";
import { shapeOf, sidesOf } from "./mesh-shapes.mjs";
import { twinReader } from "./mesh-surface.mjs";
import { cross, dot, NONE } from "./mesh-symbols.mjs";
import { check } from "./readers.mjs";

/** @typedef {import("./mesh-headers.mjs").MeshArray} MeshArray */
/** @typedef {import("./mesh-positions.mjs").Positions} Positions */
/** @typedef {import("./mesh-surface.mjs").Surface} Surface */
/** @typedef {{ owner: number, kind: number, otherHand: boolean, code: number[] }} Code */
/** @typedef {{ sum: number[], bulk: number, hand: number, corners: number }} Sum */
/**
 * The gain is infinite for a vector that is ill-founded in any other way. A normal's handedness is 0.
 * @typedef {{ vector: number[], handedness: number, gain: number }} Direction
 */

const POLE = [0.48, 0.6, 0.64];
const NEAR_SWINGS = [
    [1, 0],
    [0, 1],
    [-1, 1],
    [-1, 0],
    [0, -1],
    [1, -1],
];

/** @type {(a: number[], factor: number, b: number[]) => number[]} */
const plus = (a, factor, b) => a.map((x, k) => x + factor * b[k]);
/** @type {(v: number[]) => number} */
const length = (v) => Math.sqrt(dot(v, v));
/** @type {(v: number[]) => number[]} */
const unit = (v) => (length(v) <= 2 ** -50 ? [0, 0, 1] : v.map((x) => x / length(v)));
/** @type {(v: number[], n: number[]) => number[]} */
const flatten = (v, n) => plus(v, -dot(v, n), n);
/** @type {(sum: Sum, used: number[]) => number} */
const gainOfSum = ({ bulk, corners }, used) =>
    corners > 256 || length(used) < 2 ** -40 ? Infinity : bulk / length(used);

/**
 * @param {number[]} value
 * @returns {Direction}
 */
export function normalOfValue(value) {
    const whole = value.slice(0, 3).map((n) => n | 0);
    return { vector: unit(whole), handedness: 0, gain: length(whole) > 0 ? 1 : Infinity };
}

/**
 * @param {Direction} start
 * @param {Direction} normal
 * @param {number} handedness
 * @returns {Direction}
 */
export function tangentFrom(start, normal, handedness) {
    const flat = flatten(start.vector, normal.vector);
    return { vector: unit(flat), handedness, gain: length(flat) < 0.25 ? Infinity : Math.max(start.gain, normal.gain) };
}

/**
 * F.10.1.
 * @param {import("./mesh-symbols.mjs").SymbolReader} symbols
 * @param {Surface} surface
 * @param {number} set
 * @returns {Code[]} A vertex that takes from a twin has its owner's.
 */
function readCodes(symbols, surface, set) {
    const isNormal = set === NORMAL;
    const readTwin = twinReader(symbols, surface, isNormal ? 2 : 3);
    /** @type {Code[]} */
    const codes = [];
    let lastOutright = [0, 0, 0];
    let [groups, width] = [[0, 0], 0];
    surface.vertices.forEach(({ point }, v) => {
        const twin = readTwin(v);
        if (twin !== NONE) {
            codes.push(codes[twin]);
            return;
        }
        const symbol = symbols.symbol(["frameKind", set, ...groups, surface.points[point].vertices[0] !== v]);
        const kind = isNormal ? symbol : symbol % 8;
        groups = [groups[1], [0, 1, 1, 2, 2][kind] ?? 3];
        let code = [0, 0];
        if (kind === 4)
            code = lastOutright = lastOutright.map((last, k) => symbols.number(["direction", set, k], last));
        if (kind === 3 || (kind === 5 && !isNormal)) {
            code = isNormal ? symbols.pair(["swing", width]) : [symbols.number(["roll", width], 0)];
            width = symbols.widthRead;
        }
        codes.push({ owner: v, kind, otherHand: symbol >= 8, code });
    });
    return codes;
}

/**
 * @param {number} cotangent
 * @returns {number}
 */
function bend(cotangent) {
    const t = 1 / (1 + Math.abs(cotangent));
    const acute = t + 0.46 * t * (1 - t) * (2 * t - 1);
    return cotangent < 0 ? 2 - acute : acute;
}

/**
 * F.10.2.
 * @param {Surface} surface
 * @param {Positions} positions
 * @param {Code[]} codes
 * @param {number} weighting
 * @param {number[][] | undefined} guide For tangents.
 * @returns {Sum[]}
 */
function sumFaces(surface, { P }, codes, weighting, guide) {
    const sums = codes.map(() => ({ sum: [0, 0, 0], bulk: 0, hand: 0, corners: 0 }));
    for (let t = 0; t < surface.triangles.length; t++) {
        const corners = surface.corners.slice(3 * t, 3 * t + 3);
        const { A, B, N, area, cotangents } = shapeOf(surface, P, t);
        let factors = cotangents.map(bend);
        let term = [0, 0, 0];
        let sign = 0;
        if (guide !== undefined) {
            const [S, T] = sidesOf(corners.map(({ vertex }) => guide[vertex]));
            const M = A.map((a, k) => a * T[1] - B[k] * S[1]);
            sign = length(M) === 0 || area === 0 ? 0 : Math.sign(cross(S, T)[2]);
            term = plus(term, sign, unit(M));
        } else if (area > 0) {
            term = weighting % 2 === 1 ? N.map((x) => x / 2 ** 32) : unit(N);
            if (weighting === 1 || weighting === 2) factors = [1, 1, 1];
        }
        corners.forEach(({ vertex }, k) => {
            const owner = sums[codes[vertex].owner];
            owner.sum = plus(owner.sum, factors[k], term);
            owner.bulk += factors[k] * length(term);
            owner.hand = Math.fround(owner.hand - sign);
            owner.corners += 1;
        });
    }
    return sums;
}

/**
 * @param {Sum} sum
 * @param {number[]} turn
 * @param {number} step
 * @returns {Direction}
 */
function swing(sum, [along, rows], step) {
    const n = unit(sum.sum);
    const first = unit(cross(POLE, n));
    const [x, y] = [(along + rows / 2) * step, (rows * step * Math.sqrt(3)) / 2];
    const gain = gainOfSum(sum, sum.sum) * (1 + Math.hypot(x, y) / length(cross(POLE, n)));
    return { vector: unit(plus(plus(n, x, first), y, cross(n, first))), handedness: 0, gain };
}

/**
 * @param {Direction[]} built
 * @param {number} v
 * @returns {Direction}
 */
function earlier(built, v) {
    check(v in built, "PAYLOAD_DATA", "a normal or tangent copies a vertex that is not an earlier one");
    return built[v];
}

/**
 * @param {import("./mesh-symbols.mjs").SymbolReader} symbols
 * @param {Surface} surface
 * @param {Positions} positions
 * @param {MeshArray} array
 * @returns {Direction[]}
 */
export function readNormals(symbols, surface, positions, { storage, step, weighting }) {
    const codes = readCodes(symbols, surface, storage);
    const sums = sumFaces(surface, positions, codes, weighting, undefined);
    /** @type {Direction[]} */
    const normals = [];
    /** @type {(code: Code, v: number) => Direction} */
    const build = ({ owner, kind, code }, v) => {
        check(kind <= 11, "PAYLOAD_DATA", "a normal is of no known kind");
        if (owner !== v) return normals[owner];
        if (kind === 0) return { vector: unit(sums[v].sum), handedness: 0, gain: gainOfSum(sums[v], sums[v].sum) };
        if (kind <= 2) return earlier(normals, surface.beside(v)[kind - 1]);
        if (kind === 4) return normalOfValue(code);
        if (kind !== 5) return swing(sums[v], kind === 3 ? code.map((n) => n | 0) : NEAR_SWINGS[kind - 6], step);
        const image = earlier(normals, surface.corners[positions.imageCorners[surface.vertices[v].point]]?.vertex);
        return { ...image, vector: image.vector.map((x, k) => (k === positions.axis ? -x : x)) };
    };
    codes.forEach((code, v) => normals.push(build(code, v)));
    return normals;
}

/**
 * @param {import("./mesh-symbols.mjs").SymbolReader} symbols
 * @param {Surface} surface
 * @param {{ positions: Positions, guide: number[][], normals: Direction[] }} decoded
 * @param {MeshArray} array
 * @returns {Direction[]}
 */
export function readTangents(symbols, surface, { positions, guide, normals }, { storage, step }) {
    const codes = readCodes(symbols, surface, storage);
    const sums = sumFaces(surface, positions, codes, 0, guide);
    /** @type {Direction[]} */
    const tangents = [];
    /** @type {(code: Code, v: number) => Direction} */
    const build = ({ owner, kind, otherHand, code }, v) => {
        if (owner !== v) return tangents[owner];
        const signed = (/** @type {number} */ hand) => (hand >= 0 !== otherHand ? 1 : -1);
        if (kind === 4) return tangentFrom(normalOfValue(code), normals[v], signed(sums[v].hand));
        if (kind === 1 || kind === 2) {
            const start = earlier(tangents, surface.beside(v)[kind - 1]);
            return tangentFrom(start, normals[v], signed(start.handedness));
        }
        const n = normals[v].vector;
        const flat = flatten(sums[v].sum, n);
        const t = unit(flat).map((x) => (kind === 5 ? -x : x));
        const h = ((kind >= 6 ? [1, -1][kind - 6] : code[0] | 0) * step) / 2;
        const turned = cross(n, t);
        const vector = t.map((x, k) => ((1 - h * h) * x + 2 * h * turned[k]) / (1 + h * h));
        return { vector, handedness: signed(sums[v].hand), gain: gainOfSum(sums[v], flat) * normals[v].gain };
    };
    codes.forEach((code, v) => tangents.push(build(code, v)));
    return tangents;
}
