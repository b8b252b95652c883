// The reference decoder of CUBEWARP_rotation_compression. It follows the specification's order and names, and is
// written for reading, not speed. This file has the header (A.2), the packed layout (A.5) and cubic keys (A.7).

import { readClip } from "./clips.mjs";
import { checkGrid, codeCount, frame, rotation } from "./grids.mjs";
import { readMesh } from "./meshes.mjs";
import { BitReader, ByteReader, check } from "./readers.mjs";
import { readStream } from "./stream.mjs";
import { readVectors } from "./vectors.mjs";
import { readVertices } from "./vertices.mjs";

/** @typedef {import("./grids.mjs").Grid} Grid */
/** @typedef {import("./grids.mjs").Key} Key */
/** @typedef {import("./grids.mjs").Track} Track */
/**
 * @typedef {object} Header
 * @property {"ROTATIONS" | "FRAMES" | "VERTICES" | "VECTORS" | "CLIP" | "MESH"} mode
 * @property {"packed" | "stream"} layout
 * @property {"float32" | "snorm16"} format
 * @property {number} count The number of keys, or of a clip's or a mesh's words. A cubic key counts once.
 */
/** @typedef {{ inTangent: Uint8Array, outTangent: Uint8Array }} Tangents */

const MODES = /** @type {const} */ (["ROTATIONS", "FRAMES", "VERTICES", "VECTORS", "CLIP", "MESH"]);
/** @type {Record<Header["mode"], Record<string, number>>} */
const ELEMENT_SIZES = {
    ROTATIONS: { float32: 16, snorm16: 8 },
    FRAMES: { float32: 28, snorm16: 16 },
    VERTICES: { float32: 12 },
    VECTORS: { float32: 12 },
    CLIP: { float32: 4 },
    MESH: { float32: 4 },
};

/**
 * Decodes a payload to its bufferView's bytes, or to those of all of a mesh's views. An invalid one throws an Error
 * whose `code` is the specification's label. It holds an object for each key, so tens of millions of keys exhaust an
 * engine's heap.
 * @param {Uint8Array} payload
 * @param {{ byteLength?: number }} [bufferView] If given, a wrong decoded size is refused before it is allocated.
 * @returns {Header & { bytes: Uint8Array } & Partial<ReturnType<typeof readMesh>>}
 */
export function decodePayload(payload, { byteLength } = {}) {
    const reader = new ByteReader(payload);
    const { header, cubicCount } = readHeader(reader);
    const { mode, format, count } = header;
    const elementSize = ELEMENT_SIZES[mode][format];
    const decodedSize = (count + 2 * cubicCount) * elementSize;
    check(decodedSize < 2 ** 32, "PAYLOAD_DATA", "the decoded size is 4 GiB or more");
    check(decodedSize === (byteLength ?? decodedSize), "SIZE_MISMATCH", "the decoded size is not the view's length");
    if (mode === "CLIP") return { ...header, bytes: readClip(reader, count) };
    if (mode === "MESH") return { ...header, ...readMesh(reader, count) };

    const tangents = readTangents(reader, cubicCount, elementSize);
    const keys = readKeys(reader, header);
    check(reader.position === payload.length, "PAYLOAD_EXCESS", "the payload goes on after its data");

    const bytes = new Uint8Array(decodedSize);
    const view = new DataView(bytes.buffer);
    let offset = 0;
    let j = cubicCount - count; // The index among the cubic keys, which come last.
    for (const components of keys) {
        const isCubic = j >= 0;
        if (isCubic) {
            bytes.set(tangents[j].inTangent, offset);
            bytes.set(tangents[j].outTangent, offset + 2 * elementSize);
        }
        writeElement(view, isCubic ? offset + elementSize : offset, format, components);
        offset += isCubic ? 3 * elementSize : elementSize;
        j++;
    }
    return { ...header, bytes };
}

/**
 * @param {ByteReader} reader
 * @param {Header} header
 * @returns {number[][]} Each key's components, as its element lays them out.
 */
function readKeys(reader, { mode, layout, format, count }) {
    if (mode === "VERTICES") return readVertices(reader, count);
    if (mode === "VECTORS") return readVectors(reader, count);
    const tracks = (layout === "stream" ? readStream : readPacked)(reader, count, mode === "FRAMES");
    const padding = format === "snorm16" ? [0] : []; // glTF aligns the tangent to four bytes.
    return tracks.flatMap(({ grid, keys }) =>
        keys.map((key) => {
            if (mode === "ROTATIONS") return rotation(grid, key);
            const { normal, tangent, handedness } = frame(grid, key);
            return [...normal, ...padding, ...tangent, handedness];
        }),
    );
}

/**
 * A.2, and the first field of A.7, which the decoded size depends on.
 * @param {ByteReader} reader
 * @returns {{ header: Header, cubicCount: number }}
 */
function readHeader(reader) {
    const [version, mode, flags] = reader.bytes(3);
    check(version === 1 && mode < MODES.length && flags < 8, "PAYLOAD_UNSUPPORTED", "unknown version, mode or flags");
    check(mode < 2 || flags % 4 === 1, "PAYLOAD_UNSUPPORTED", "this mode is always a stream of float32");
    const count = reader.varint();
    check(count >= 1, "PAYLOAD_DATA", "the payload has no keys");
    let cubicCount = 0;
    if (flags & 4) {
        check(["ROTATIONS", "VECTORS"].includes(MODES[mode]), "PAYLOAD_DATA", "only tracks have cubic keys");
        cubicCount = reader.varint();
        check(cubicCount >= 1 && cubicCount <= count, "PAYLOAD_DATA", "the number of cubic keys is out of range");
    }
    const layout = flags & 1 ? "stream" : "packed";
    const format = flags & 2 ? "snorm16" : "float32";
    return { header: { mode: MODES[mode], layout, format, count }, cubicCount };
}

/**
 * A.5.
 * @param {ByteReader} reader
 * @param {number} count
 * @param {boolean} forFrames
 * @returns {Track[]}
 */
function readPacked(reader, count, forFrames) {
    const tracks = [];
    for (let remaining = count; remaining > 0; ) {
        const [bits, flags] = reader.bytes(2);
        check(flags < 32, "PAYLOAD_UNSUPPORTED", "a track has unknown flags");
        const n = reader.varint();
        check(n >= 1 && n <= remaining, "PAYLOAD_DATA", "a track has no keys, or more than remain");
        check(!forFrames || n === count, "PAYLOAD_DATA", "frames have one track");
        const grid = readGrid(reader, flags);
        checkGrid(grid, forFrames);
        check(bits <= 48 && 2 ** bits >= codeCount(grid), "PAYLOAD_GRID", "the code width does not suit the grid");
        while (forFrames && reader.position % 4 !== 0) {
            check(reader.byte() === 0, "PAYLOAD_DATA", "the padding is not zero");
        }
        const codes = new BitReader(reader.bytes(Math.ceil((n * bits) / 8)));
        tracks.push({ grid, keys: Array.from({ length: n }, () => splitCode(codes.bits(bits), grid)) });
        remaining -= n;
    }
    return tracks;
}

/**
 * @param {ByteReader} reader
 * @param {number} flags The track's.
 * @returns {Grid}
 */
function readGrid(reader, flags) {
    const resolution = reader.varint();
    const levels = [];
    const origins = [];
    for (let k = 0; k < 3; k++) {
        levels.push(reader.varint());
        origins.push(reader.signedVarint());
    }
    let reference = null;
    if (flags & 16) {
        reference = {
            chart: reader.byte(),
            resolution: reader.varint(),
            steps: [reader.signedVarint(), reader.signedVarint(), reader.signedVarint()],
        };
    }
    return { resolution, levels, origins, charts: flags % 16, reference };
}

/**
 * @param {number} code
 * @param {Grid} grid
 * @returns {Key}
 */
function splitCode(code, { levels, charts }) {
    const digits = [];
    let rest = code;
    for (const level of levels) {
        digits.push(rest % level);
        rest = Math.floor(rest / level);
    }
    check(rest < charts, "CODE_RANGE", "a code names a chart that its grid lacks");
    return { chart: rest, digits };
}

/**
 * A.6. Doubles leave nearly all of the tolerance unused.
 * @param {DataView} view
 * @param {number} offset
 * @param {Header["format"]} format
 * @param {number[]} components
 * @returns {void}
 */
function writeElement(view, offset, format, components) {
    components.forEach((value, i) => {
        if (format === "float32") view.setFloat32(offset + 4 * i, value, true);
        else view.setInt16(offset + 2 * i, Math.round(32767 * value), true);
    });
}

/**
 * A.7. Tangents stay as bytes, so that they are copied bit for bit.
 * @param {ByteReader} reader
 * @param {number} cubicCount
 * @param {number} elementSize
 * @returns {Tangents[]}
 */
function readTangents(reader, cubicCount, elementSize) {
    const kinds = new BitReader(reader.bytes(Math.ceil(cubicCount / 4)));
    const zero = new Uint8Array(elementSize);
    return Array.from({ length: cubicCount }, () => {
        const kind = kinds.bits(2);
        check(kind < 3, "PAYLOAD_DATA", "a cubic key has kind 3");
        const inTangent = kind === 0 ? zero : reader.bytes(elementSize);
        const outTangent = kind === 2 ? reader.bytes(elementSize) : inTangent;
        return { inTangent, outTangent };
    });
}
