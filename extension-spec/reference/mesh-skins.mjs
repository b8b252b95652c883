// The joints and weights of a part's points (F.9).

import { NONE, size } from "./mesh-symbols.mjs";
import { check } from "./readers.mjs";

/** @typedef {{ joint: number, weight: number }[]} Skin */

/**
 * @param {Skin} skin
 * @param {number} joint
 * @param {number} weight
 * @returns {void}
 */
function add(skin, joint, weight) {
    if ((weight & 0xffff) === 0) return;
    skin.push({ joint: joint & 0xffff, weight: weight & 0xffff });
    skin.sort((a, b) => b.weight - a.weight || b.joint - a.joint).splice(4);
}

/**
 * @param {Skin[]} skins
 * @param {import("./mesh-surface.mjs").Neighbours} point
 * @param {number} choice
 * @returns {{ joint: number, weight: number, holders: number }[]}
 */
function entriesFor(skins, point, choice) {
    /** @type {(p: number, joint: number) => number} */
    const weightAt = (p, joint) => skins[p].reduce((sum, each) => sum + (each.joint === joint ? each.weight : 0), 0);
    const entries = [];
    const third = [point.behind, point.left, point.right][choice] ?? point.behind;
    const own = skins[point.from].map(({ joint, weight }) => [joint, weight, weightAt(point.to, joint)]);
    const onlyAtTo = skins[point.to].filter(({ joint }) => weightAt(point.from, joint) === 0);
    for (const [joint, f, t] of [...own, ...onlyAtTo.map((each) => [each.joint, 0, each.weight])]) {
        const b = weightAt(third, joint);
        const sloped = [f + t - b, t + b - f, f + b - t, 2 * f - b, 2 * t - b][choice < 5 ? choice : 0];
        const weight = Math.max(1, Math.min(Math.floor((6 * sloped + f + t + 4) / 8), 65535));
        const entry = { joint, weight, holders: Number(f > 0) + 2 * Number(t > 0) + 4 * Number(b > 0) };
        entries.push(entry);
        if (weight > entries[0].weight) [entries[0], entries[entries.length - 1]] = [entry, entries[0]];
    }
    return entries;
}

/**
 * @param {import("./mesh-symbols.mjs").SymbolReader} symbols
 * @param {ReturnType<typeof entriesFor>} entries
 * @param {{ near: number, total: number, strangers: number }} counts
 * @returns {{ skin: Skin, hint: number }}
 */
function readBlend(symbols, entries, { near, total, strangers }) {
    /** @type {Skin} */
    const skin = [];
    let [rest, hint] = [total, 0];
    for (const { joint, weight, holders } of entries.slice(total === 0 ? 0 : 1)) {
        const heft = size(weight);
        const lightness = Math.min(Math.floor((size(entries[0].weight) - heft) / 2), 3);
        if (symbols.symbol(["isThere", holders, lightness]) === 0) continue;
        const w = symbols.number(["weight", Math.min(Math.floor((3 * near + 8 * heft + 8) / 16), 15)], weight);
        hint = Math.max(hint, symbols.widthRead);
        add(skin, joint, w);
        rest -= w;
    }
    for (let i = 0; i < strangers; i++) {
        const j = symbols.number(["joint"], entries[0]?.joint ?? 0);
        const w = symbols.number(["newWeight", Math.floor(near / 2)], 0);
        add(skin, j, w);
        rest -= w;
    }
    if (total !== 0 && entries.length > 0) add(skin, entries[0].joint, rest);
    return { skin, hint };
}

/**
 * @param {import("./mesh-symbols.mjs").SymbolReader} symbols
 * @param {import("./mesh-surface.mjs").Surface} surface
 * @param {import("./mesh-positions.mjs").Positions} positions
 * @param {number} total
 * @returns {Skin[]}
 */
export function readSkins(symbols, surface, { choices, images }, total) {
    const otherSide = Array.from({ length: 256 }, (_, j) => j);
    // While point 0 is read, it is its own neighbour, and so sees an empty skin and a hint of 0.
    /** @type {Skin[]} */
    const skins = [[]];
    const hints = [0];
    let kind = 0;
    surface.points.forEach((point, p) => {
        const [from, to] = [skins[point.from], skins[point.to]];
        const theirs = images[p] === NONE ? [] : skins[images[p]];
        const agree = p > 0 && JSON.stringify(from) === JSON.stringify(to);
        kind = symbols.symbol(["skinKind", Math.min(kind, 3), [0, 0, 1, 1, 2][from.length], agree, images[p] !== NONE]);
        check(kind <= 7, "PAYLOAD_DATA", "a skin is of no known kind");
        if (kind < 3) {
            skins[p] = [from, to, []][kind];
            hints[p] = 0;
        } else {
            const counts = { near: hints[point.from] + hints[point.to], total, strangers: kind - 3 };
            ({ skin: skins[p], hint: hints[p] } = readBlend(symbols, entriesFor(skins, point, choices[p]), counts));
        }
        const own = skins[p];
        if (kind === 2) {
            for (const { joint, weight } of theirs) add(own, otherSide[joint % 256], weight);
            return;
        }
        for (let i = 0; i < own.length && own[i].weight === theirs[i]?.weight; i++) {
            if (own[i + 1]?.weight === own[i].weight) break;
            otherSide[theirs[i].joint % 256] = own[i].joint;
            otherSide[own[i].joint % 256] = theirs[i].joint;
        }
    });
    return skins;
}
