// A clip's rotation codes (E.6), its curves (E.7) and their strands (E.8).

import { offsetsOf, readStyle } from "./curves.mjs";
import { cubePoint } from "./grids.mjs";
import { check, signed } from "./readers.mjs";
import { readResiduals } from "./residuals.mjs";
import { lengthOf, stepOf, UNIT_RUNG } from "./steps.mjs";

/** @typedef {import("./readers.mjs").BitReader} BitReader */
/**
 * @typedef {object} Curve
 * @property {number} count Its keys.
 * @property {number} rung
 * @property {import("./curves.mjs").Style} style
 * @property {number[] | null} reference Only a rotation curve has one.
 * @property {number[][]} points Each key's coordinates. Until the strands are read, there is only the first.
 */

const f = Math.fround;

/**
 * @param {number[]} q
 * @returns {number[]} In float32.
 */
export function unit([x, y, z, w]) {
    const length = Math.sqrt(x * x + y * y + z * z + w * w);
    return length === 0 ? [0, 0, 0, 1] : [x, y, z, w].map((component) => f(component / length));
}

/**
 * @param {BitReader} reader
 * @param {number} width
 * @returns {number[]} x, y, z, w
 */
export function readCode(reader, width) {
    const chart = reader.bits(3);
    const coordinates = [0, 1, 2].map(() => (2 * signed(reader.bits(width))) / (2 ** width - 2));
    return unit(cubePoint(chart, coordinates));
}

/**
 * @param {BitReader} heads
 * @param {number} count
 * @param {"rotation" | "plain"} kind
 * @param {{ rotation: number, plain: number }} rungs They carry over from curve to curve.
 * @returns {Curve}
 */
export function readCurveHead(heads, count, kind, rungs) {
    const rung = (rungs[kind] += 2 * signed(heads.number(3)));
    check(rung >= 752 && rung <= (kind === "rotation" ? UNIT_RUNG : 3312), "PAYLOAD_GRID", "a rung is out of range");
    const style = readStyle(heads);
    // In this mode every filter counts in 1024ths.
    style.filter = { taps: style.filter.taps.map((tap) => tap * 2 ** (10 - style.filter.shift)), shift: 10 };
    if (kind === "rotation") {
        const width = Math.min(Math.max(Math.trunc((2031 - rung) / 16) - 1, 4), 22);
        return { count, rung, style, reference: readCode(heads, width), points: [[0, 0, 0]] };
    }
    const width = heads.bits(5);
    const first = [0, 1, 2].map(() => (width > 0 && heads.flag() ? (style.step * signed(heads.bits(width))) | 0 : 0));
    return { count, rung, style, reference: null, points: [first] };
}

/**
 * E.8. Gives each curve the rest of its points.
 * @param {BitReader[]} strands
 * @param {Curve[]} curves
 * @returns {void}
 */
export function readStrands(strands, curves) {
    /** @type {Curve[][]} */
    const bundles = [];
    for (const curve of curves) {
        const open = bundles.at(-1);
        if (open && open.length < 8 && open[0].count === curve.count) open.push(curve);
        else bundles.push([curve]);
    }
    for (const bundle of bundles) {
        const { count } = bundle[0];
        const blocks = Math.floor((count - 2) / 255) + 1;
        const length = Math.floor((count - 2) / blocks) + 1;
        for (let start = 0; start < count - 1; start += length) {
            bundle.forEach(({ style, points }, lane) => {
                const residuals = readResiduals(strands[lane % 4], Math.min(length, count - 1 - start), "parents");
                for (const offset of offsetsOf(residuals, style).slice(1)) {
                    points.push(points[start].map((v, k) => (v + offset[k]) | 0));
                }
            });
        }
    }
}

/**
 * @param {Curve} curve
 * @returns {number[][]} Each key's three floats, or four for a rotation curve.
 */
export function keysOf({ rung, reference, points }) {
    const vectors = points.map((point) => point.map((v) => lengthOf(v, stepOf(rung))));
    return reference ? vectors.map((v) => rotationAt(reference, v)) : vectors;
}

/**
 * One operation on float32s, done in a double and then rounded, gives just what float32 arithmetic does.
 * @param {number[]} reference
 * @param {number[]} v
 * @returns {number[]}
 */
function rotationAt([rx, ry, rz, rw], [v0, v1, v2]) {
    const t = f(2 / f(1 + f(f(f(v0 * v0) + f(v1 * v1)) + f(v2 * v2))));
    const [x, y, z, w] = [f(v0 * t), f(v1 * t), f(v2 * t), f(t - 1)];
    return [
        f(f(f(rw * x) + f(rx * w)) + f(f(ry * z) - f(rz * y))),
        f(f(f(rw * y) + f(ry * w)) + f(f(rz * x) - f(rx * z))),
        f(f(f(rw * z) + f(rz * w)) + f(f(rx * y) - f(ry * x))),
        f(f(f(rw * w) - f(rx * x)) - f(f(ry * y) + f(rz * z))),
    ];
}
