// The symbols of a part's faces (F.5.2 to F.5.6), and its indices (F.5.7).

import { after, Surface } from "./mesh-surface.mjs";
import { NONE } from "./mesh-symbols.mjs";
import { check } from "./readers.mjs";

/** @typedef {import("./mesh-headers.mjs").Part} Part */
/** @typedef {import("./mesh-symbols.mjs").SymbolReader} SymbolReader */

class FaceReader {
    /**
     * @param {SymbolReader} symbols
     * @param {Part} part
     */
    constructor(symbols, part) {
        this.symbols = symbols;
        this.part = part;
        this.surface = new Surface(part.shape === "list", part.vertexCount);
        this.last = { rank: 0, gate: 0, named: 0, loose: 0, first: 0, hadSeam: 0 };
    }

    /** @returns {number} */
    namedGate() {
        const { last, surface, symbols } = this;
        last.rank = symbols.symbol(["gate", last.rank]);
        if (last.rank === 15) return NONE;
        if (last.rank === 14) last.gate = symbols.number(["namedGate"], last.gate);
        const highest = Array.from({ length: 128 }, (_, i) => surface.corners.length - 1 - i);
        const gate = last.rank === 14 ? last.gate : highest.filter((e) => surface.isOpen(e))[last.rank];
        check(surface.isOpen(gate), "PAYLOAD_DATA", "a gate is not an open edge");
        return gate;
    }

    /**
     * @param {number} context
     * @returns {number}
     */
    namedPoint(context) {
        this.last.named = this.symbols.number(["named", context], this.last.named);
        check(this.last.named < this.surface.points.length, "PAYLOAD_DATA", "a named point does not exist");
        return this.last.named;
    }

    /**
     * @param {number} gate
     * @returns {number}
     */
    stepContext(gate) {
        const { surface } = this;
        const { corners, points } = surface;
        const { previous, next } = corners[gate];
        const [a, b] = [gate, after(gate)].map((c) => (points[corners[c].point].uses - 1) % 256);
        const sides = Number(!surface.isOpen(previous)) + 2 * Number(!surface.isOpen(next));
        if (!surface.isOpen(gate)) return 113;
        if (sides !== 0) return 48 + 16 * sides + 4 * Math.min(a, 3) + Math.min(b, 3);
        return corners[after(next)].point === corners[previous].point ? 112 : 8 * Math.min(a, 7) + Math.min(b, 7);
    }

    /**
     * @param {number} gate
     * @returns {void}
     */
    readStep(gate) {
        const { surface, symbols } = this;
        const symbol = symbols.symbol(["step", this.stepContext(gate)]);
        const step = symbol % 8;
        check(step <= (this.part.order === 0 ? 7 : 5), "PAYLOAD_DATA", "a step is not one that the part can have");
        if (step >= 6) {
            surface.corners[gate].state = step === 7 && surface.isOpen(gate) ? "postponed" : "border";
            return;
        }
        for (const c of [after(gate), gate]) surface.load(surface.corners[c].point);
        if (step === 0 || step === 5) {
            this.addTriangle(gate, step, step === 0 ? surface.addPoint(gate) : this.namedPoint(0));
        } else {
            const n = step <= 2 ? 1 : 2 + symbols.symbol(["far", step - 3]);
            const beside = surface.corners[step % 2 === 1 ? surface.leftOf(gate, n) : surface.rightOf(gate, n)];
            this.addTriangle(gate, step, beside.point, beside.vertex);
        }
        this.readSeams(step, symbol >= 8);
    }

    /**
     * @param {number} gate
     * @param {number} step
     * @param {number} p
     * @param {number} [vertex]
     * @returns {void}
     */
    addTriangle(gate, step, p, vertex) {
        const { surface } = this;
        const { corners, points } = surface;
        const [f, out] = [after(gate), gate].map((c) => surface.addCorner(corners[c].point, corners[c].vertex));
        const home = surface.addCorner(p, vertex);
        surface.triangles.push({ gate, start: 0 });
        for (const c of [f, out, home]) points[corners[c].point].uses += 1;
        surface.load(p);
        const { previous: l, next: r } = corners[gate];
        corners[gate].state = corners[f].state = "joined";
        surface.link(l === gate ? home : l, out);
        surface.link(out, home);
        if (r !== gate) surface.link(home, r);
        points[corners[out].point].edge = out;
        if (step === 0) {
            points[p].edge = home;
            return;
        }
        if (corners[l].point !== p && corners[after(r)].point !== p) surface.splice(home);
        surface.joinIfOpposed(corners[out].previous);
        surface.joinIfOpposed(home);
    }

    /**
     * The rest of F.5.4, for the newest triangle.
     * @param {number} step
     * @param {boolean} opensSeam
     * @returns {void}
     */
    readSeams(step, opensSeam) {
        const { last, surface, symbols } = this;
        const f = surface.corners.length - 3;
        const group = Math.min(step, 2);
        const hasSeveral = (/** @type {number} */ k) =>
            Number(surface.points[surface.corners[f + k].point].vertices.length >= 2);
        const twins = hasSeveral(0) + 2 * hasSeveral(1) + 4 * hasSeveral(2);
        const others = twins !== 0 || opensSeam ? symbols.symbol(["seams", 16 * group + 2 * twins + last.hadSeam]) : 0;
        check(others < (step === 0 ? 4 : 8), "PAYLOAD_DATA", "a seam is at a corner that cannot have one");
        last.hadSeam = Number(others !== 0);
        for (let k = 0; k < 3; k++) {
            if ((others >> k) & 1) this.readOtherVertex(f + k);
        }
        if (step === 0) surface.addVertex(f + 2);
        if (this.part.order < 2) return;
        last.first = surface.triangles[f / 3].start = symbols.symbol(["firstCorner", last.first, group]);
        check(last.first < 3, "PAYLOAD_DATA", "a triangle starts at a corner that it lacks");
    }

    /** @returns {void} */
    readLooseCorner() {
        const { last, surface, symbols } = this;
        const k = surface.corners.length % (surface.isList ? 2 : 3);
        last.loose = symbols.symbol(["loose", k, last.loose]);
        check(last.loose <= 1, "PAYLOAD_DATA", "a loose corner is neither new nor old");
        if (last.loose === 0) {
            surface.addVertex(surface.addCorner(surface.addPoint(NONE)));
            return;
        }
        const c = surface.addCorner(this.namedPoint(k > 0 ? 1 : 2));
        if (this.part.hasTwins && symbols.symbol(["seams", 48]) !== 0) this.readOtherVertex(c);
    }

    /** @returns {void} */
    readLooseTriangle() {
        const { surface } = this;
        const edges = [0, 1, 2].map((k) => surface.corners.length + k);
        edges.forEach(() => this.readLooseCorner());
        surface.triangles.push({ gate: NONE, start: 0 });
        for (const e of edges) {
            surface.link(e, after(e));
            surface.points[surface.corners[e].point].uses += 1;
            surface.load(surface.corners[e].point);
        }
        for (const e of edges) surface.splice(e);
        for (const e of edges) {
            surface.joinIfOpposed(e);
            if (surface.isInLoop(e)) surface.joinIfOpposed(surface.corners[e].previous);
        }
    }

    /**
     * @param {number} c
     * @returns {void}
     */
    readOtherVertex(c) {
        const { surface, symbols } = this;
        const corner = surface.corners[c];
        const choices = surface.points[corner.point].vertices.filter((v) => v !== corner.vertex).reverse();
        const rank = choices.length === 0 ? 0 : symbols.symbol(["otherVertex", c % 3]);
        if (rank === 0) {
            surface.addVertex(c);
            return;
        }
        corner.vertex = rank < 15 ? choices[rank - 1] : symbols.number(["farVertex"], surface.vertices.length - 1);
        check(surface.vertices[corner.vertex]?.point === corner.point, "PAYLOAD_DATA", "a point lacks that vertex");
    }
}

/**
 * F.5.2.
 * @param {SymbolReader} symbols
 * @param {Part} part
 * @returns {Surface}
 */
export function readFaces(symbols, part) {
    const reader = new FaceReader(symbols, part);
    const { surface } = reader;
    while (surface.corners.length < part.cornerCount) {
        if (surface.isList) {
            reader.readLooseCorner();
            continue;
        }
        const gate = part.order === 0 ? surface.freeGate() : reader.namedGate();
        if (gate === NONE) reader.readLooseTriangle();
        else reader.readStep(gate);
    }
    while (surface.vertices.length < part.vertexCount) surface.addVertex(NONE);
    if (part.order < 3) return surface;

    let last = 2 ** 32 - 1;
    let w = 0;
    for (const vertex of surface.vertices) {
        last = vertex.place = symbols.number(["place", w], last + 1);
        w = symbols.widthRead;
    }
    const places = new Set(surface.vertices.map(({ place }) => place).filter((place) => place < part.vertexCount));
    check(places.size === part.vertexCount, "PAYLOAD_DATA", "a place is out of range, or is there twice");
    return surface;
}

/**
 * F.5.7.
 * @param {Surface} surface
 * @param {Part} part
 * @returns {number[]}
 */
export function indicesOf({ corners, triangles, vertices }, { shape, indexCount }) {
    return Array.from({ length: indexCount }, (_, i) => {
        const t = shape === "triangles" ? Math.floor(i / 3) : Math.max(i - 2, 0);
        let k = i % 3;
        if (shape === "strip") k = i < 2 ? i : 2 - (t % 2);
        if (shape === "fan") k = i < 2 ? [2, 0][i] : 1;
        const c = shape === "list" ? i : 3 * t + ((k + triangles[t].start) % 3);
        return vertices[corners[c].vertex].place;
    });
}
