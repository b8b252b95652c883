// Mode CLIP (Appendix E): its sections, its channels' keys, and the table that they decode to.

import { keysOf, readCode, readCurveHead, readStrands, unit } from "./clip-curves.mjs";
import { ABSENT, COMPONENTS, CONSTANT, CUBICSPLINE, CURVE, EXACT, REST, TWIN } from "./clip-list.mjs";
import { readList, ROTATION, WEIGHTS } from "./clip-list.mjs";
import { readTimes } from "./clip-times.mjs";
import { BitReader, ByteReader, check } from "./readers.mjs";
import { lengthOf, stepOf } from "./steps.mjs";
import { bytesOf, readWords, wordOf } from "./words.mjs";

/** @typedef {import("./clip-curves.mjs").Curve} Curve */
/** @typedef {import("./clip-list.mjs").Target & import("./clip-list.mjs").State} Listing */
/** @typedef {{ count: number, width: number, times: number, values: number }} Place The last two are offsets. */
/** @typedef {Listing & { place: Place, keys: number[][], curves: Curve[] }} Channel `keys` holds words. */

/**
 * @param {ByteReader} reader After the header.
 * @param {number} count The words that it must decode to.
 * @returns {Uint8Array}
 */
export function readClip(reader, count) {
    check(reader.payload.length - reader.position <= 2 ** 28, "PAYLOAD_DATA", "a clip has more than 2^28 bytes");
    const [list, plain, heads] = [0, 1, 2].map(() => reader.bytes(reader.varint()));
    const strands = [0, 1, 2].map(() => reader.varint()).map((size) => reader.bytes(size));
    strands.push(reader.bytes(reader.payload.length - reader.position));
    return bytesOf(new ClipReader(list, plain, heads, strands, count).read());
}

class ClipReader {
    /**
     * @param {Uint8Array} list
     * @param {Uint8Array} plain
     * @param {Uint8Array} heads
     * @param {Uint8Array[]} strands
     * @param {number} count
     */
    constructor(list, plain, heads, strands, count) {
        this.list = new BitReader(list, "PAYLOAD_TRUNCATED");
        this.plain = new ByteReader(plain);
        this.heads = new BitReader(heads, "PAYLOAD_TRUNCATED");
        this.strands = strands.map((strand) => new BitReader(strand, "PAYLOAD_TRUNCATED"));
        this.count = count;
        this.used = 0;
        this.moving = 1;
        this.rungs = { rotation: 1808, plain: 1824 };
        /** @type {{ offset: number, times: number[] }[]} */
        this.timelines = [];
        /** @type {Channel[]} */
        this.channels = [];
    }

    /**
     * E.2.
     * @returns {number[]} The decoded words.
     */
    read() {
        const { list, plain, heads, strands, timelines, channels } = this;
        const channelCount = list.number(4);
        const timelineCount = heads.number(0);
        this.take(3 + 6 * channelCount + 2 * timelineCount);
        const listings = readList(list, channelCount);
        while (timelines.length < timelineCount) {
            const count = 1 + heads.number(4);
            timelines.push({ offset: this.take(count), times: readTimes(heads, plain, count) });
        }
        for (const listing of listings) channels.push(this.readChannel(listing));
        readStrands(strands, channels.flatMap(({ curves }) => curves));
        const values = channels.flatMap((channel) => this.finishChannel(channel));

        const ended = [list, heads, ...strands].every(({ position, bytes }) => 8 * bytes.length - position < 8);
        check(ended && plain.position === plain.payload.length, "PAYLOAD_EXCESS", "a section goes on after its data");
        check(this.used === this.count, "PAYLOAD_DATA", "a clip has fewer words than its header says");
        return [
            [0, channelCount, timelineCount],
            ...channels.map(({ node, property, easing, storage, listed, place: { count, width, times, values } }) => {
                return [node, property | (easing << 8) | (storage << 16) | (listed << 24), count, width, times, values];
            }),
            ...timelines.map(({ offset, times }) => [times.length, offset]),
            ...timelines.map(({ times }) => times),
            values,
        ].flat();
    }

    /**
     * @param {number} words
     * @returns {number} Their offset, in bytes.
     */
    take(words) {
        check(words <= this.count - this.used, "PAYLOAD_DATA", "a clip has more words than its header says");
        this.used += words;
        return 4 * (this.used - words);
    }

    /**
     * E.5.
     * @param {Listing} listing
     * @returns {Channel}
     */
    readChannel(listing) {
        const { heads, plain, channels } = this;
        const { property, easing, storage } = listing;
        /** @type {Channel} */
        const channel = { ...listing, place: { count: 0, width: 0, times: 0, values: 0 }, keys: [], curves: [] };
        if (storage === ABSENT) return channel;
        if (storage === TWIN) {
            const other = channels[channels.length - 1 - heads.number(2)];
            const suits = other?.storage > REST && other.property === property && other.easing === easing;
            check(suits, "PAYLOAD_DATA", "a twin names no earlier channel of its kind that has values");
            return { ...channel, place: other.place };
        }

        if (storage > CONSTANT && heads.flag()) this.moving = heads.number(2);
        const timeline = this.timelines[storage > CONSTANT ? this.moving : 0];
        check(timeline !== undefined, "PAYLOAD_DATA", "a channel's timeline does not exist");
        const count = timeline.times.length;
        const width = property === WEIGHTS ? 1 + heads.number(2) : property === ROTATION ? 4 : 3;
        const values = storage === REST ? 0 : this.take(count * width * (easing === CUBICSPLINE ? 3 : 1));
        channel.place = { count, width, times: timeline.offset, values };

        if (storage === CONSTANT) {
            channel.keys = Array(count).fill(this.readConstant(property, width).map(wordOf));
        } else if (storage === EXACT) {
            channel.keys = Array.from({ length: count }, () => readWords(plain, width));
        } else if (storage !== REST) {
            check(count >= 2, "PAYLOAD_DATA", "a curve has one key");
            const kind = storage === CURVE && property === ROTATION ? "rotation" : "plain";
            const length = kind === "rotation" ? 1 : Math.ceil(width / 3);
            channel.curves = Array.from({ length }, () => readCurveHead(heads, count, kind, this.rungs));
        }
        return channel;
    }

    /**
     * E.6.
     * @param {number} property
     * @param {number} width
     * @returns {number[]}
     */
    readConstant(property, width) {
        const { plain } = this;
        if (property === ROTATION) {
            const first = plain.byte();
            const code = new BitReader(Uint8Array.of(first, ...plain.bytes(3 + (first % 4))));
            return readCode(code, [9, 11, 14, 17][code.bits(2)]);
        }
        const step = stepOf(16 * plain.byte(), "PAYLOAD_GRID");
        return Array.from({ length: width }, () => lengthOf(plain.signedVarint(), step));
    }

    /**
     * E.9.
     * @param {Channel} channel
     * @returns {number[]} The words of its values, with any tangents.
     */
    finishChannel({ property, easing, storage, place: { count, width }, keys, curves }) {
        if (storage <= REST || storage === TWIN) return [];
        if (curves.length > 0) {
            const parts = curves.map(keysOf);
            const joined = Array.from({ length: count }, (_, i) => parts.flatMap((part) => part[i]).slice(0, width));
            const floats = storage === COMPONENTS ? joined.map(unit) : joined;
            this.applyPatches(floats, property === ROTATION);
            keys = floats.map((key) => key.map(wordOf));
        }
        if (easing !== CUBICSPLINE) return keys.flat();
        const stored = storage !== CONSTANT && this.heads.flag();
        const tangent = () => (stored ? readWords(this.plain, width) : Array(width).fill(0));
        return keys.flatMap((key) => [...tangent(), ...key, ...tangent()]);
    }

    /**
     * @param {number[][]} keys
     * @param {boolean} isRotation
     * @returns {void}
     */
    applyPatches(keys, isRotation) {
        const { heads } = this;
        for (let end = 0; heads.flag(); ) {
            const first = end + heads.number(3);
            check(first < keys.length, "PAYLOAD_DATA", "a patch starts after the last key");
            end = heads.flag() ? keys.length : first + 1 + heads.number(1);
            const which = heads.unary(3);
            const distance = which < 3 ? [1, first, 0][which] : 1 + heads.number(4);
            const sign = isRotation && which > 0 && heads.flag() ? -1 : 1;
            check(end <= keys.length && distance <= first, "PAYLOAD_DATA", "a patch reaches outside its channel");
            const blank = isRotation ? [0, 0, 0, sign] : keys[0].map(() => 0);
            for (let i = first; i < end; i++) keys[i] = distance > 0 ? keys[i - distance].map((x) => sign * x) : blank;
        }
    }
}
