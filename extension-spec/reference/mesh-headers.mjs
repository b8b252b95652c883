// The headers of a mesh's parts and arrays (F.2), and where the arrays lie (F.3).

import { check } from "./readers.mjs";
import { readWords } from "./words.mjs";

/** @typedef {import("./readers.mjs").ByteReader} ByteReader */
/** @typedef {ReturnType<typeof readPartHeader>} Part */
/** @typedef {ReturnType<typeof readArrayHeader>} MeshArray */

const SHAPES = /** @type {const} */ (["triangles", "strip", "fan", "list"]);
export const [BYTES, SHORTS, WORDS, LENGTHS, NORMAL, TANGENT] = [0, 1, 2, 3, 4, 5];
export const [INDICES, COPY, POSITIONS, LIKE_POINTS, JOINTS, WEIGHTS] = [0, 1, 2, 3, 4, 5];
export const [NEIGHBOUR, PARALLELOGRAM, UNFOLDED, FACES] = [6, 7, 8, 9];

/** @param {ByteReader} reader */
function readPartHeader(reader) {
    const flags = reader.byte();
    check(flags < 64, "PAYLOAD_UNSUPPORTED", "a part has unknown flags");
    const [shape, order] = [SHAPES[flags % 4], (flags >> 2) % 4];
    const [indexCount, vertexCount, arrayCount] = [reader.varint(), reader.varint(), reader.varint()];
    const isRolled = shape === "strip" || shape === "fan";
    const isWhole = shape === "triangles" ? indexCount % 3 === 0 : !isRolled || indexCount >= 3;
    check(isWhole && (shape === "triangles" || order >= 2), "PAYLOAD_DATA", "a part does not suit its shape");
    check(indexCount <= 2 ** 28 && vertexCount > 0 && arrayCount > 0, "PAYLOAD_DATA", "a part's count is out of range");
    const cornerCount = isRolled ? 3 * (indexCount - 2) : indexCount;
    const [hasTwins, isRepeat] = [(flags & 16) !== 0, (flags & 32) !== 0];
    return { shape, order, hasTwins, isRepeat, indexCount, vertexCount, arrayCount, cornerCount };
}

/**
 * @param {ByteReader} reader
 * @param {Part} part
 */
function readArrayHeader(reader, part) {
    const [method, layout, traits] = reader.bytes(3);
    const [storage, width] = [layout >> 2, (layout % 4) + 1];
    check(method <= 9 && storage <= 5 && traits < 32, "PAYLOAD_UNSUPPORTED", "unknown method, storage or traits");
    const [isSparse, followsFirst, isMirrored, isGuide, isPatched] = [1, 2, 4, 8, 16].map((bit) => (traits & bit) > 0);
    const componentSize = [1, 2, 4, 4, 4, 4][storage];
    const elementSize = 4 * Math.ceil((width * componentSize) / 4);

    let step = 0;
    if (method === FACES || (storage === LENGTHS && method !== COPY)) {
        step = new Float32Array(Uint32Array.from(readWords(reader, 1)).buffer)[0];
        check(step >= 2 ** -80 && step <= (method === FACES ? 2 : 2 ** 80), "PAYLOAD_GRID", "a step is out of range");
    }
    const isCopy = method === COPY || part.isRepeat;
    const distance = isCopy ? reader.varint() : 0;
    const total = method === JOINTS ? reader.varint() : 0;
    const factor = method === WEIGHTS ? reader.varint() : 0;
    const weighting = method === FACES && storage === NORMAL ? reader.byte() : 0;
    check(weighting <= 3, "PAYLOAD_UNSUPPORTED", "unknown weighting");
    const [axis, mirrorSum] = method === POSITIONS && isMirrored ? [reader.byte(), reader.signedVarint()] : [0, 0];
    const patches = [];
    for (let left = isPatched ? reader.varint() : 0; left > 0; left--)
        patches.push({ index: readWords(reader, 1)[0], element: reader.bytes(elementSize) });

    const suits = [
        width === 1 && storage <= WORDS && traits === 0 && part.indexCount > 0,
        true,
        width === 3 && storage <= LENGTHS && axis <= 2,
        storage <= LENGTHS,
        width === 4 && storage <= SHORTS,
        width === 4 && storage <= SHORTS,
        true,
        true,
        width === 2,
        storage >= NORMAL,
    ][method];
    check(suits && (storage < NORMAL || width === storage - 1), "PAYLOAD_DATA", "an array does not suit its method");
    check(!part.isRepeat || method <= COPY, "PAYLOAD_DATA", "an array of a repeat is not a copy");

    const section = method === INDICES ? 0 : elementSize / 4;
    const size = section === 0 ? 4 * Math.ceil((part.indexCount * componentSize) / 4) : part.vertexCount * elementSize;
    return {
        ...{ method, storage, width, isSparse, followsFirst, isMirrored, isGuide, isCopy, patches },
        ...{ step, distance, total, factor, weighting, axis, mirrorSum },
        ...{ componentSize, elementSize, section, size, sectionStart: 0, offset: 0 },
    };
}

/**
 * @param {ByteReader} reader After the common header. It is left at the words.
 * @param {number} count
 * @returns {{ part: Part, arrays: MeshArray[] }[]}
 */
export function readMeshHeaders(reader, count) {
    const [mostCorners, mostVertices, partCount] = [reader.varint(), reader.varint(), reader.varint()];
    const isInProportion = (/** @type {number} */ corners, /** @type {number} */ vertices, most = Infinity) =>
        Math.floor(corners / 3) <= Math.min(4 * count, most) && vertices <= Math.min(count, most);
    check(isInProportion(mostCorners, mostVertices, 2 ** 28), "PAYLOAD_DATA", "it asks for too much working memory");

    const parts = [];
    let [corners, vertices] = [0, 0];
    while (parts.length < partCount) {
        const part = readPartHeader(reader);
        check(
            part.cornerCount <= mostCorners && part.vertexCount <= mostVertices,
            "PAYLOAD_DATA",
            "a part is too large",
        );
        const arrays = [];
        while (arrays.length < part.arrayCount) arrays.push(readArrayHeader(reader, part));
        const single = arrays
            .filter(({ method }) => method === POSITIONS || method === FACES)
            .map(({ storage }) => Math.max(storage, LENGTHS));
        check(
            new Set(single).size === single.length,
            "PAYLOAD_DATA",
            "a part has two of an array that it may have once",
        );
        parts.push({ part, arrays });
        corners += part.cornerCount;
        vertices += part.vertexCount;
    }
    check(isInProportion(corners, vertices), "PAYLOAD_DATA", "the parts are too large for the decoded size");

    let end = 0;
    for (let section = 0; section < 5; section++) {
        const sectionStart = end;
        for (const array of parts.flatMap(({ arrays }) => arrays).filter((each) => each.section === section)) {
            Object.assign(array, { sectionStart, offset: end });
            end += array.size;
        }
    }
    check(end === 4 * count, "PAYLOAD_DATA", "the arrays do not come to the decoded size");
    return parts;
}
