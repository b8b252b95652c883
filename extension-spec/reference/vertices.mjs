// Mode VERTICES (Appendix D): morph targets as wavelet tiles.

import { BitReader, check, signed } from "./readers.mjs";
import { readResiduals } from "./residuals.mjs";
import { checkEnd, lengthOf, stepOf, UNIT_RUNG } from "./steps.mjs";

/** @typedef {import("./readers.mjs").ByteReader} ByteReader */
/** @typedef {number[][][]} Tile By axis, trajectory and frame. */

const AXES = ["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"];
const STRIDES = [32, 16, 8, 4, 2, 1];
const WEIGHTS = [64, 56, 48, 42, 37, 32, 28];

/**
 * D.1 and D.3.
 * @param {ByteReader} reader
 * @param {number} count
 * @returns {number[][]} The x, y and z of each vertex, frame after frame.
 */
export function readVertices(reader, count) {
    const V = reader.varint();
    const trajectoryCount = reader.varint();
    const list = new BitReader(reader.bytes(reader.varint()));
    const fits = V >= 1 && V <= 2 ** 27 && count % V === 0 && trajectoryCount <= V;
    check(fits, "PAYLOAD_DATA", "the numbers of vertices, frames and trajectories disagree");
    const trajectories = readTrajectories(list, trajectoryCount, V);

    const elements = new Array(count).fill([0, 0, 0]);
    for (let first = 0; first < count / V; ) {
        const frames = reader.varint();
        const block = new BitReader(reader.bytes(reader.varint()));
        check(frames >= 1 && frames <= Math.min(32, count / V - first), "PAYLOAD_DATA", "a block's length is wrong");
        const carried = { rung: UNIT_RUNG, axes: 0 };
        for (let start = 0; start < trajectoryCount; start += 32) {
            const group = trajectories.slice(start, start + 32);
            const tile = synthesise(readTile(block, frames, group.length, carried));
            const step = stepOf(carried.rung);
            for (const [v, vertices] of group.entries()) {
                for (let t = 0; t < frames; t++) {
                    const element = tile.map((plane) => lengthOf(plane[v][t], step));
                    for (const vertex of vertices) elements[(first + t) * V + vertex] = element;
                }
            }
        }
        checkEnd(block);
        first += frames;
    }
    return elements;
}

/**
 * D.2.
 * @param {BitReader} reader
 * @param {number} count
 * @param {number} V
 * @returns {number[][]} The vertices of each trajectory.
 */
function readTrajectories(reader, count, V) {
    const orders = [reader.bits(4), reader.bits(4)];
    const expected = [0, 0];
    let named = 0;
    const trajectories = Array.from({ length: count }, () => {
        const length = 1 + reader.number(0);
        named += length;
        check(named <= V, "PAYLOAD_DATA", "the trajectories name more vertices than there are");
        return Array.from({ length }, (_, i) => {
            const j = Math.min(i, 1);
            const vertex = expected[j] + signed(reader.number(orders[j]));
            check(vertex >= 0 && vertex < V, "PAYLOAD_DATA", "a trajectory names a vertex that does not exist");
            expected[j] = vertex + 1;
            return vertex;
        });
    });
    checkEnd(reader);
    return trajectories;
}

/**
 * @param {number} stride
 * @param {number} n
 * @returns {number[]} The places of one band, in a line of n.
 */
function band(stride, n) {
    const places = [];
    for (let i = stride % 32; i < n; i += 2 * stride) places.push(i);
    return places;
}

/**
 * @param {number} i
 * @param {number} n
 * @returns {number}
 */
function weight(i, n) {
    return WEIGHTS[i === 0 ? 32 - Math.clz32(n - 1) + 1 : 31 - Math.clz32(i & -i)];
}

/**
 * D.4.
 * @param {BitReader} reader
 * @param {number} T The block's frames.
 * @param {number} N The tile's trajectories.
 * @param {{ rung: number, axes: number }} carried
 * @returns {Tile}
 */
function readTile(reader, T, N, carried) {
    const coded = reader.number(5);
    if (coded > 0) {
        carried.rung += signed(reader.number(3));
        if (reader.flag()) carried.axes = reader.bits(3);
    }
    check(coded <= T * N && carried.axes < 6, "PAYLOAD_DATA", "a tile's head is out of range");
    const triples = [];
    while (triples.length < coded) {
        triples.push(...readResiduals(reader, Math.min(coded - triples.length, 256), "parents"));
    }

    const tile = [0, 1, 2].map(() => Array.from({ length: N }, () => new Array(T).fill(0)));
    const places = STRIDES.flatMap((p) =>
        STRIDES.flatMap((s) => band(s, N).flatMap((v) => band(p, T).map((t) => [t, v]))),
    );
    for (const [i, triple] of triples.entries()) {
        const [t, v] = places[i];
        for (const [k, value] of triple.entries()) {
            tile["xyz".indexOf(AXES[carried.axes][k])][v][t] = Math.imul(value, weight(t, T) * weight(v, N));
        }
    }
    return tile;
}

/**
 * D.5.
 * @param {Tile} tile
 * @returns {Tile}
 */
function synthesise(tile) {
    return tile.map((plane) => {
        const byFrame = plane[0].map((_, t) => unlift(plane.map((line) => line[t])));
        return plane.map((_, v) => unlift(byFrame.map((line) => line[v])));
    });
}

/**
 * @param {number[]} X It is changed in place.
 * @returns {number[]}
 */
function unlift(X) {
    const n = X.length;
    for (const h of STRIDES.filter((stride) => stride < n)) {
        for (const [step, factor] of [14533, 28931, -1736, -51974].entries()) {
            for (let i = step % 2 === 0 ? 0 : h; i < n; i += 2 * h) {
                const sum = (X[i >= h ? i - h : i + h] + X[i + h < n ? i + h : i - h]) | 0;
                X[i] = (X[i] - Math.floor((sum * factor + 16384) / 32768)) | 0;
            }
        }
    }
    return X;
}
