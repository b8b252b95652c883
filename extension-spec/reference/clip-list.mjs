// A clip's list of channels (E.3): what each one drives, and how it is stored.

import { check, signed } from "./readers.mjs";

/** @typedef {import("./readers.mjs").BitReader} BitReader */
/** @typedef {{ node: number, property: number }} Target */
/** @typedef {{ storage: number, easing: number, listed: number }} State */

export const [TRANSLATION, ROTATION, SCALE, WEIGHTS] = [0, 1, 2, 3];
export const CUBICSPLINE = 2;
export const [ABSENT, REST, CONSTANT, CURVE, COMPONENTS, EXACT, TWIN] = [0, 1, 2, 3, 4, 5, 6];

/**
 * @param {BitReader} list
 * @param {number} count
 * @returns {(Target & State)[]}
 */
export function readList(list, count) {
    const targets = readTargets(list, count);
    const recents = [0, 1, 2, 3].map(() => [1, 3, 2, 9]);
    return readRuns(list, count, (i, isExpected) => {
        const recent = recents[targets[i].property];
        if (!isExpected) {
            const place = 1 + list.unary(3);
            const state = place === 4 ? list.bits(6) : recent[place];
            recent.splice(Math.min(place, 3), 1);
            recent.unshift(state);
        }
        return { ...targets[i], ...splitState(recent[0], targets[i].property) };
    });
}

/**
 * @template Item
 * @param {BitReader} list
 * @param {number} count
 * @param {(index: number, isExpected: boolean) => Item} readItem
 * @returns {Item[]}
 */
function readRuns(list, count, readItem) {
    /** @type {Item[]} */
    const items = [];
    while (items.length < count) {
        const run = list.number(1);
        check(items.length + run <= count, "PAYLOAD_DATA", "a run goes past the last channel");
        for (let n = 0; n < run; n++) items.push(readItem(items.length, true));
        if (items.length < count) items.push(readItem(items.length, false));
    }
    return items;
}

/**
 * @param {BitReader} list
 * @param {number} count
 * @returns {Target[]}
 */
function readTargets(list, count) {
    const moves = [
        { change: 0, next: ROTATION },
        { change: 0, next: SCALE },
        { change: 1, next: TRANSLATION },
        { change: 1, next: WEIGHTS },
    ];
    let node = 0;
    let property = TRANSLATION;
    return readRuns(list, count, (_, isExpected) => {
        if (!isExpected) moves[property] = { change: signed(list.number(1)), next: list.bits(2) };
        node = (node + moves[property].change) >>> 0;
        property = moves[property].next;
        return { node, property };
    });
}

/**
 * @param {number} state
 * @param {number} property
 * @returns {State}
 */
function splitState(state, property) {
    const [storage, easing, listed] = [state % 8, (state >> 3) % 4, state >> 5];
    check(storage <= TWIN && easing <= CUBICSPLINE, "PAYLOAD_DATA", "a channel has an unknown storage or easing");
    check(storage !== ABSENT || listed === 1, "PAYLOAD_DATA", "an absent channel is not listed");
    const mayRest = listed === 0 && property !== WEIGHTS;
    check(storage !== REST || mayRest, "PAYLOAD_DATA", "a channel at rest is listed, or drives weights");
    check(storage !== COMPONENTS || property === ROTATION, "PAYLOAD_DATA", "only a rotation has components");
    return { storage, easing, listed };
}
