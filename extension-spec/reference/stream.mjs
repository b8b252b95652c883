// The stream layout (Appendix B): blocks, lattices and spans. It yields the same tracks as the packed layout does.

import { readOffsets } from "./curves.mjs";
import { checkGrid, checkResolution } from "./grids.mjs";
import { BitReader, check, signed } from "./readers.mjs";
import { readResiduals } from "./residuals.mjs";

/** @typedef {import("./grids.mjs").LatticePoint} LatticePoint */
/** @typedef {import("./grids.mjs").Track} Track */
/** @typedef {import("./readers.mjs").ByteReader} ByteReader */
/** @typedef {{ resolution: number, charts: number, parities: number[], reference: LatticePoint }} Lattice */
/** @typedef {{ chart: number, coordinates: number[] }} LatticeKey */
/** @typedef {{ lattice: Lattice, keys: LatticeKey[] }} LatticeTrack */
/** @typedef {{ referenceRung: number, holdCount: number, otherCount: number }} Carried */
/** @typedef {"curve" | "hold" | "cycle" | "scatter"} Kind */

const KINDS = /** @type {const} */ (["curve", "hold", "cycle", "scatter"]);

/**
 * B.2.
 * @param {ByteReader} reader
 * @param {number} count
 * @param {boolean} forFrames
 * @returns {Track[]}
 */
export function readStream(reader, count, forFrames) {
    /** @type {LatticeTrack[]} */
    const tracks = [];
    for (let remaining = count; remaining > 0; ) {
        const keyCount = reader.varint();
        const byteCount = reader.varint();
        check(keyCount >= 1 && keyCount <= remaining, "PAYLOAD_DATA", "a block has no keys, or more than remain");
        check(byteCount <= 65536, "PAYLOAD_DATA", "a block has more than 65,536 bytes");
        const block = new BitReader(reader.bytes(byteCount));
        readSpans(block, keyCount, tracks);
        check(Math.ceil(block.position / 8) === byteCount, "PAYLOAD_DATA", "a block goes on after its spans");
        remaining -= keyCount;
    }
    check(!forFrames || tracks.length === 1, "PAYLOAD_DATA", "frames have one track");
    return tracks.map((track) => toDigits(track, forFrames));
}

/**
 * B.3.
 * @param {LatticeTrack} track
 * @param {boolean} forFrames
 * @returns {Track}
 */
function toDigits({ lattice: { resolution, charts, parities, reference }, keys }, forFrames) {
    const least = [0, 1, 2].map((k) => keys.reduce((m, key) => Math.min(m, key.coordinates[k]), Infinity));
    const greatest = [0, 1, 2].map((k) => keys.reduce((m, key) => Math.max(m, key.coordinates[k]), -Infinity));
    const isIdentity = reference.chart === 0 && reference.steps.every((step) => step === 0);
    const grid = {
        resolution,
        levels: least.map((m, k) => greatest[k] - m + 1),
        origins: least.map((m, k) => 2 * m + parities[k]),
        charts,
        reference: isIdentity ? null : reference,
    };
    checkGrid(grid, forFrames);
    return {
        grid,
        keys: keys.map(({ chart, coordinates }) => ({ chart, digits: coordinates.map((v, k) => v - least[k]) })),
    };
}

/**
 * B.3.
 * @param {number[]} coordinates
 * @param {Lattice} lattice
 * @returns {number[]}
 */
function clamp(coordinates, { resolution, parities }) {
    return coordinates.map((v, k) => Math.min(Math.max(v, -resolution), resolution - parities[k]));
}

/**
 * B.4. Reads one block's spans, and adds their keys to `tracks`.
 * @param {BitReader} reader
 * @param {number} keyCount
 * @param {LatticeTrack[]} tracks
 * @returns {void}
 */
function readSpans(reader, keyCount, tracks) {
    const carried = { referenceRung: 0, holdCount: 0, otherCount: 0 };
    for (let done = 0; done < keyCount; ) {
        const startsTrack = reader.flag();
        const kind = KINDS[reader.unary(3)];
        check(startsTrack || tracks.length > 0, "PAYLOAD_DATA", "the first span does not start a track");
        if (startsTrack) tracks.push({ lattice: readLattice(reader, kind, carried), keys: [] });
        const { lattice, keys } = tracks[tracks.length - 1];
        if (!startsTrack && done === 0) {
            const repeated = JSON.stringify(readLattice(reader, kind, carried)) === JSON.stringify(lattice);
            check(repeated, "PAYLOAD_DATA", "a track's lattice changes between blocks");
        }

        const { count, coded } = readCounts(reader, kind, carried);
        check(count <= keyCount - done, "PAYLOAD_DATA", "a span has more keys than remain in its block");
        const body = (kind === "scatter" ? readScatter : readCurve)(reader, lattice, coded);
        for (let i = 0; i < count; i++) keys.push(body[i % coded]);
        done += count;
    }
}

/**
 * @param {BitReader} reader
 * @param {Kind} kind
 * @param {Carried} carried
 * @returns {{ count: number, coded: number }}
 */
function readCounts(reader, kind, carried) {
    let count, coded;
    if (kind === "hold") {
        if (reader.flag()) carried.holdCount = reader.number(2);
        count = carried.holdCount;
        coded = 1;
    } else {
        if (reader.flag()) carried.otherCount = reader.number(5);
        count = carried.otherCount;
        coded = kind === "cycle" ? reader.number(5) : count;
    }
    check(coded >= 1 && coded <= Math.min(count, 256), "PAYLOAD_DATA", "a span codes too few or too many keys");
    return { count, coded };
}

/**
 * @param {BitReader} reader
 * @param {Kind} kind
 * @param {Carried} carried
 * @returns {Lattice}
 */
function readLattice(reader, kind, carried) {
    let charts, parities, resolution, referenceResolution;
    if (reader.flag()) {
        charts = [8, 4, 1][reader.unary(2)];
        parities = [reader.bits(1), reader.bits(1), reader.bits(1)];
        resolution = 1 + reader.number(8);
        referenceResolution = 1 + reader.number(0);
    } else {
        charts = 1;
        parities = [0, 0, 0];
        if (reader.flag()) carried.referenceRung += signed(reader.number(4));
        referenceResolution = rung(carried.referenceRung);
        resolution = kind === "hold" ? 1 : rung(carried.referenceRung + 26 + signed(reader.number(3)));
    }
    checkResolution(resolution);
    checkResolution(referenceResolution);
    const chart = reader.flag() ? reader.bits(3) : 0;
    const steps = readPoint(reader, referenceResolution, "PAYLOAD_GRID");
    return { resolution, charts, parities, reference: { chart, resolution: referenceResolution, steps } };
}

/**
 * @param {number} n
 * @returns {number}
 */
function rung(n) {
    check(n >= 0 && n <= 288, "PAYLOAD_GRID", "a rung is out of range");
    return (16 + (n % 16)) << (n >> 4);
}

/**
 * @param {BitReader} reader
 * @param {number} r
 * @param {string} label For a value out of range.
 * @returns {number[]}
 */
function readPoint(reader, r, label) {
    const n = 32 - Math.clz32(r);
    return [0, 1, 2].map(() => {
        const width = [n, Math.max(n - 3, 0), 0, n + 1][reader.unary(3)];
        const value = signed(reader.bits(width));
        check(Math.abs(value) <= r, label, "a point lies outside its lattice");
        return value;
    });
}

/**
 * @param {BitReader} reader
 * @param {Lattice} lattice
 * @returns {number}
 */
function readChart(reader, { charts }) {
    return reader.bits(charts === 8 ? 3 : charts === 4 ? 2 : 0);
}

/**
 * B.5.
 * @param {BitReader} reader
 * @param {Lattice} lattice
 * @param {number} coded
 * @returns {LatticeKey[]}
 */
function readCurve(reader, lattice, coded) {
    const chart = readChart(reader, lattice);
    const first = reader.flag() ? readPoint(reader, lattice.resolution, "PAYLOAD_DATA") : [0, 0, 0];
    return readOffsets(reader, coded).map((offset) => {
        return { chart, coordinates: clamp(first.map((v, k) => (v + offset[k]) | 0), lattice) };
    });
}

/**
 * B.6.
 * @param {BitReader} reader
 * @param {Lattice} lattice
 * @param {number} coded
 * @returns {LatticeKey[]}
 */
function readScatter(reader, lattice, coded) {
    /** @type {LatticeKey[]} */
    const K = [];
    for (const residual of readResiduals(reader, coded, "neighbours")) {
        const { chart, coordinates } = readGuess(reader, lattice, K);
        K.push({ chart, coordinates: clamp(coordinates.map((v, k) => v + residual[k]), lattice) });
    }
    return K;
}

/**
 * @param {BitReader} reader
 * @param {Lattice} lattice
 * @param {LatticeKey[]} K The span's earlier keys.
 * @returns {LatticeKey}
 */
function readGuess(reader, lattice, K) {
    const rule = ["copy", "line", "strip", "fresh"][reader.unary(3)];
    if (rule === "fresh") return { chart: readChart(reader, lattice), coordinates: [0, 0, 0] };

    const d = 1 + reader.number(0);
    // Every rule is K[i - a] + K[i - b] - K[i - c], on the chart of the first.
    const distances = rule === "copy" ? [d, d, d] : rule === "line" ? [d, d, 2 * d] : [1, d, d + 1];
    check(Math.max(...distances) <= K.length, "PAYLOAD_DATA", "a rule names a key before its span");
    const [a, b, c] = distances.map((distance) => K[K.length - distance]);
    return { chart: a.chart, coordinates: a.coordinates.map((v, k) => v + b.coordinates[k] - c.coordinates[k]) };
}
