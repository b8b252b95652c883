// Mode MESH: each part's faces, and then its arrays, into the decoded bytes (F.3).

import { normalOfValue, readNormals, readTangents, tangentFrom } from "./mesh-directions.mjs";
import { indicesOf, readFaces } from "./mesh-faces.mjs";
import * as headers from "./mesh-headers.mjs";
import { readPositions } from "./mesh-positions.mjs";
import { readSkins } from "./mesh-skins.mjs";
import { SymbolReader } from "./mesh-symbols.mjs";
import { readUvs } from "./mesh-uvs.mjs";
import { readValues } from "./mesh-values.mjs";
import { check } from "./readers.mjs";
import { lengthOf } from "./steps.mjs";
import { wordOf } from "./words.mjs";

/** @typedef {import("./mesh-directions.mjs").Direction} Direction */
/** @typedef {headers.MeshArray} MeshArray */
/** @typedef {{ offset: number, count: number, stride: number }} DirectionArray */

// A part that is not a repeat, with what its arrays so far leave for later ones. An empty list is one not yet decoded.
class PartReader {
    /**
     * @param {SymbolReader} symbols
     * @param {headers.Part} part
     */
    constructor(symbols, part) {
        this.symbols = symbols;
        this.surface = readFaces(symbols, part);
        /** @type {import("./mesh-positions.mjs").Positions} */
        this.positions = { P: [], choices: [], imageCorners: [], images: [], axis: 0 };
        /** @type {import("./mesh-skins.mjs").Skin[]} */
        this.skins = [];
        /** @type {number[][]} */
        this.guide = [];
        /** @type {Direction[]} */
        this.normals = [];
        this.lastMethod = headers.INDICES;
        this.illFounded = 0;
    }

    /**
     * @param {MeshArray} array
     * @returns {number[][]} By vertex: the bits of its components.
     */
    read(array) {
        const { method, storage } = array;
        const isFooted = method === headers.POSITIONS || method === headers.NEIGHBOUR || this.positions.P.length > 0;
        check(isFooted, "PAYLOAD_DATA", "an array comes before the positions that it needs");
        check(method !== headers.WEIGHTS || this.lastMethod === headers.JOINTS, "PAYLOAD_DATA", "weights lack joints");
        const mayGuide = method >= headers.NEIGHBOUR && method <= headers.UNFOLDED;
        check(!array.isGuide || mayGuide, "PAYLOAD_DATA", "a guide does not have plain values");
        check(storage !== headers.TANGENT || this.normals.length > 0, "PAYLOAD_DATA", "tangents lack normals");
        this.lastMethod = method;

        const values = method === headers.FACES ? [] : this.readNumbers(array);
        if (array.isGuide) this.guide = values;
        if (storage >= headers.NORMAL) {
            const directions = this.readDirections(array, values);
            if (storage === headers.NORMAL) this.normals = directions;
            this.illFounded += directions.filter(({ gain }) => !(gain <= 32)).length;
            return directions.map(({ vector, handedness }) => [...vector, handedness].map(wordOf));
        }
        const stored = (/** @type {number} */ n) =>
            storage === headers.LENGTHS ? wordOf(lengthOf(n | 0, array.step)) : n;
        return this.surface.vertices.map(({ point }, v) => values[method <= headers.WEIGHTS ? point : v].map(stored));
    }

    /**
     * @param {MeshArray} array
     * @returns {number[][]} By point or by vertex.
     */
    readNumbers(array) {
        const { symbols, surface } = this;
        if (array.method === headers.POSITIONS) {
            this.positions = readPositions(symbols, surface, array);
            return this.positions.P;
        }
        if (array.method === headers.JOINTS) {
            this.skins = readSkins(symbols, surface, this.positions, array.total);
            return this.skins.map((skin) => skin.map(({ joint }) => joint));
        }
        if (array.method === headers.WEIGHTS)
            return this.skins.map((skin) => skin.map(({ weight }) => (weight * array.factor) >>> 0));
        if (array.method === headers.UNFOLDED) return readUvs(symbols, surface, this.positions, array);
        return readValues(symbols, surface, this.positions, array);
    }

    /**
     * @param {MeshArray} array
     * @param {number[][]} values Unless the method is faces.
     * @returns {Direction[]}
     */
    readDirections(array, values) {
        const { symbols, surface } = this;
        const isNormal = array.storage === headers.NORMAL;
        if (array.method !== headers.FACES) {
            if (isNormal) return values.map(normalOfValue);
            return values.map((value, v) =>
                tangentFrom(normalOfValue(value), this.normals[v], value[3] === 0 ? 1 : -1),
            );
        }
        if (isNormal) return readNormals(symbols, surface, this.positions, array);
        check(this.guide.length > 0, "PAYLOAD_DATA", "tangents lack a guide");
        return readTangents(symbols, surface, this, array);
    }
}

/**
 * @param {Uint8Array} bytes
 * @param {number} offset
 * @param {number[]} numbers
 * @param {number} size The lowest bytes of each that are kept.
 * @returns {void}
 */
function store(bytes, offset, numbers, size) {
    numbers.forEach((n, i) => {
        for (let k = 0; k < size; k++) bytes[offset + i * size + k] = n >>> (8 * k);
    });
}

/**
 * @param {import("./readers.mjs").ByteReader} reader After the common header.
 * @param {number} count
 * @returns {{ bytes: Uint8Array, directions: DirectionArray[], illFounded: number }} With where the normals and
 *     tangents are, which have a tolerance, and how many of them an encoder should not have written (F.11).
 */
export function readMesh(reader, count) {
    const parts = headers.readMeshHeaders(reader, count);
    const symbols = new SymbolReader(reader);
    const bytes = new Uint8Array(4 * count);
    const directions = [];
    let illFounded = 0;
    for (const { part, arrays } of parts) {
        const partReader = part.isRepeat ? undefined : new PartReader(symbols, part);
        for (const array of arrays) {
            const { offset, distance, size, componentSize, elementSize } = array;
            if (partReader === undefined || array.isCopy) {
                const isInside = distance >= size && offset - distance >= array.sectionStart;
                check(isInside, "PAYLOAD_DATA", "a copy is not of earlier bytes of its section");
                bytes.copyWithin(offset, offset - distance, offset - distance + size);
            } else if (array.method === headers.INDICES) {
                store(bytes, offset, indicesOf(partReader.surface, part), componentSize);
            } else {
                partReader.read(array).forEach((value, v) => {
                    const start = offset + elementSize * partReader.surface.vertices[v].place;
                    store(bytes, start, value.slice(0, array.width), componentSize);
                });
            }
            for (const { index, element } of array.patches) {
                check(index < part.vertexCount, "PAYLOAD_DATA", "a patch is past the last element");
                bytes.set(element, offset + index * elementSize);
            }
            if (array.storage >= headers.NORMAL)
                directions.push({ offset, count: part.vertexCount, stride: elementSize });
        }
        illFounded += partReader?.illFounded ?? 0;
    }
    symbols.checkEnd();
    return { bytes, directions, illFounded };
}
