// Grids (A.3), and the step from digits to a rotation or a frame (A.4).

import { check } from "./readers.mjs";

/** @typedef {{ chart: number, resolution: number, steps: number[] }} LatticePoint */
/**
 * @typedef {object} Grid
 * @property {number} resolution
 * @property {number[]} levels
 * @property {number[]} origins
 * @property {number} charts
 * @property {LatticePoint | null} reference
 */
/** @typedef {{ chart: number, digits: number[] }} Key */
/** @typedef {{ grid: Grid, keys: Key[] }} Track */

const WARP = 0.373964;

/**
 * @param {number} resolution
 * @returns {void}
 */
export function checkResolution(resolution) {
    check(resolution >= 1 && resolution <= 2 ** 22, "PAYLOAD_GRID", "a resolution is out of range");
}

/**
 * @param {Grid} grid
 * @returns {number}
 */
export function codeCount({ charts, levels }) {
    return charts * levels[0] * levels[1] * levels[2];
}

/**
 * @param {Grid} grid
 * @param {boolean} forFrames
 * @returns {void}
 */
export function checkGrid(grid, forFrames) {
    const { resolution, levels, origins, charts, reference } = grid;
    checkResolution(resolution);
    for (let k = 0; k < 3; k++) {
        check(levels[k] >= 1 && levels[k] <= 65536, "PAYLOAD_GRID", "an axis has too few or too many levels");
        const greatest = 2 * (levels[k] - 1) + origins[k];
        check(origins[k] >= -2 * resolution && greatest <= 2 * resolution, "PAYLOAD_GRID", "an axis leaves -2 to 2");
    }
    check([1, 4, 8].includes(charts), "PAYLOAD_GRID", "a grid has 1, 4 or 8 charts");
    check(codeCount(grid) <= 2 ** 48, "PAYLOAD_GRID", "a grid has more than 2^48 codes");
    if (reference) {
        checkResolution(reference.resolution);
        const inRange = reference.chart < 8 && reference.steps.every((s) => Math.abs(s) <= reference.resolution);
        check(inRange, "PAYLOAD_GRID", "the reference is not a lattice point");
    }
    check(!forFrames || (charts === 8 && !reference), "PAYLOAD_GRID", "frames need eight charts and no reference");
}

/**
 * @param {number} chart
 * @param {number[]} coordinates
 * @returns {number[]} x, y, z, w
 */
export function cubePoint(chart, coordinates) {
    const [y0, y1, y2] = coordinates.map((x) => WARP * x * x * x + (1 - WARP) * x);
    const point = [
        [y0, y1, y2, 1],
        [1, y1, y2, y0],
        [y0, 1, y2, y1],
        [y0, y1, 1, y2],
    ][chart % 4];
    return chart < 4 ? point : point.map((component) => -component);
}

/**
 * @param {Grid} grid
 * @param {Key} key
 * @returns {number[]} x, y, z, w
 */
export function rotation({ resolution, origins, reference }, { chart, digits }) {
    const [px, py, pz, pw] = cubePoint(chart, digits.map((d, k) => (2 * d + origins[k]) / resolution));
    const [rx, ry, rz, rw] = reference
        ? cubePoint(reference.chart, reference.steps.map((s) => (2 * s) / reference.resolution))
        : [0, 0, 0, 1];
    const x = rw * px + rx * pw + ry * pz - rz * py;
    const y = rw * py - rx * pz + ry * pw + rz * px;
    const z = rw * pz + rx * py - ry * px + rz * pw;
    const w = rw * pw - rx * px - ry * py - rz * pz;
    const length = Math.sqrt(x * x + y * y + z * z + w * w);
    return [x / length, y / length, z / length, w / length];
}

/**
 * @param {Grid} grid
 * @param {Key} key
 * @returns {{ normal: number[], tangent: number[], handedness: number }}
 */
export function frame(grid, key) {
    const [x, y, z, w] = rotation(grid, key);
    return {
        normal: [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)],
        tangent: [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)],
        handedness: key.chart < 4 ? 1 : -1,
    };
}
