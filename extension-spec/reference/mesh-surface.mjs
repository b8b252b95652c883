// The surface that a part's faces grow (F.5.1), the gates of a free order (F.5.3), and twins (F.7).

import { NONE } from "./mesh-symbols.mjs";
import { check } from "./readers.mjs";

/**
 * A corner also stands for the edge that starts at it.
 * @typedef {object} Corner
 * @property {number} point
 * @property {number} vertex
 * @property {"open" | "postponed" | "border" | "joined"} state
 * @property {number} next
 * @property {number} previous
 */
/** @typedef {{ from: number, to: number, behind: number, left: number, right: number }} Neighbours */
/** @typedef {Neighbours & { vertices: number[], edge: number, uses: number, loadedAt: number }} Point */
/** @typedef {{ point: number, firstCorner: number, place: number, habit: number }} Vertex */

export const after = (/** @type {number} */ c) => (c % 3 === 2 ? c - 2 : c + 1);
export const before = (/** @type {number} */ c) => after(after(c));

export class Surface {
    /**
     * @param {boolean} isList
     * @param {number} mostVertices
     */
    constructor(isList, mostVertices) {
        this.isList = isList;
        this.mostVertices = mostVertices;
        /** @type {Corner[]} */
        this.corners = [];
        /** @type {{ gate: number, start: number }[]} */
        this.triangles = [];
        /** @type {Point[]} */
        this.points = [];
        /** @type {Vertex[]} */
        this.vertices = [];
        /** @type {number[]} */
        this.loads = [];
        this.focus = NONE;
        this.nextFocus = 0;
        this.lowestWaiting = 0; // No edge below it is open or postponed, or ever will be again.
    }

    /**
     * @param {number} gate Or NONE.
     * @returns {number}
     */
    addPoint(gate) {
        const { corners, points } = this;
        const followsCorner = !this.isList && corners.length % 3 !== 0;
        const only = followsCorner ? corners[corners.length - 1].point : Math.max(points.length - 1, 0);
        const [from, to, behind, left, right] =
            gate === NONE
                ? Array(5).fill(only)
                : [gate, after(gate), before(gate), this.leftOf(gate, 1), this.rightOf(gate, 1)].map(
                      (c) => corners[c].point,
                  );
        const loadedAt = this.loads.push(points.length) - 1;
        return points.push({ from, to, behind, left, right, vertices: [], edge: NONE, uses: 0, loadedAt }) - 1;
    }

    /**
     * @param {number} point
     * @param {number} [vertex] By default the point's newest.
     * @returns {number}
     */
    addCorner(point, vertex = this.points[point].vertices.at(-1) ?? NONE) {
        return this.corners.push({ point, vertex, state: "open", next: NONE, previous: NONE }) - 1;
    }

    /**
     * @param {number} corner With NONE, the vertex is at a new point.
     * @returns {void}
     */
    addVertex(corner) {
        const vertex = this.vertices.length;
        check(vertex < this.mostVertices, "PAYLOAD_DATA", "the faces have more vertices than their part");
        const point = corner === NONE ? this.addPoint(NONE) : this.corners[corner].point;
        this.vertices.push({ point, firstCorner: corner, place: vertex, habit: 0 });
        this.points[point].vertices.push(vertex);
        if (corner !== NONE) this.corners[corner].vertex = vertex;
    }

    /**
     * @param {number} point
     * @returns {number}
     */
    firstCornerOf(point) {
        return this.vertices[this.points[point].vertices[0]].firstCorner;
    }

    /**
     * @param {number} e
     * @returns {boolean}
     */
    isInLoop(e) {
        return e !== NONE && this.corners[e].state !== "joined";
    }

    /**
     * @param {number} e
     * @returns {boolean}
     */
    isOpen(e) {
        return this.corners[e]?.state === "open";
    }

    /**
     * @param {number} a
     * @param {number} b
     * @returns {void}
     */
    link(a, b) {
        this.corners[a].next = b;
        this.corners[b].previous = a;
    }

    /**
     * @param {number} p
     * @returns {void}
     */
    load(p) {
        const point = this.points[p];
        if ((this.loads.length - point.loadedAt) % 65536 > 16) point.loadedAt = this.loads.push(p) - 1;
    }

    /**
     * @param {number} e
     * @returns {void}
     */
    splice(e) {
        const point = this.points[this.corners[e].point];
        const other = point.edge;
        point.edge = e;
        if (!this.isInLoop(other)) return;
        const arriving = this.corners[e].previous;
        this.link(this.corners[other].previous, e);
        this.link(arriving, other);
    }

    /**
     * @param {number} e
     * @returns {void}
     */
    joinIfOpposed(e) {
        const { corners } = this;
        const back = corners[e].next;
        if (!this.isInLoop(e) || back === e || corners[after(back)].point !== corners[e].point) return;
        const onward = corners[back].next;
        this.link(corners[e].previous, onward);
        corners[e].state = corners[back].state = "joined";
        this.points[corners[e].point].edge = onward;
    }

    /**
     * @param {number} gate
     * @param {number} n
     * @returns {number}
     */
    leftOf(gate, n) {
        return n === 0 ? gate : this.leftOf(this.corners[gate].previous, n - 1);
    }

    /**
     * @param {number} gate
     * @param {number} n
     * @returns {number}
     */
    rightOf(gate, n) {
        return n === 0 ? after(gate) : this.rightOf(this.corners[gate].next, n - 1);
    }

    /** @returns {number} */
    freeGate() {
        const { corners, loads } = this;
        for (;;) {
            const e = this.focus === NONE ? NONE : this.points[this.focus].edge;
            if (this.isOpen(e)) return e;
            if (this.isInLoop(e) && this.isOpen(corners[e].previous)) return corners[e].previous;
            this.nextFocus = Math.max(this.nextFocus, loads.length - 10);
            if (this.nextFocus === loads.length) break;
            this.focus = loads[this.nextFocus++];
        }
        this.focus = NONE;
        for (; this.lowestWaiting < corners.length; this.lowestWaiting++) {
            const gate = this.lowestWaiting;
            if (["open", "postponed"].includes(corners[gate].state)) return gate;
        }
        return NONE;
    }

    /**
     * F.8.1.
     * @param {number[][]} X The values of the vertices below v.
     * @param {number} v Both vertices beside it exist.
     * @returns {number} The gate of its first triangle if that joins it to the one behind, or else NONE.
     */
    joiningGate(X, v) {
        const c = this.vertices[v].firstCorner;
        const g = c % 3 === 2 ? this.triangles[(c - 2) / 3].gate : NONE;
        const [t, s] = this.beside(v);
        /** @type {(corner: number, other: number) => boolean} */
        const equals = (corner, other) => X[this.corners[corner].vertex].every((n, k) => n === X[other][k]);
        return g !== NONE && equals(g, s) && equals(after(g), t) ? g : NONE;
    }

    /**
     * @param {number} v
     * @returns {number[]} nextTo(v) and previousTo(v).
     */
    beside(v) {
        const c = this.vertices[v].firstCorner;
        if (c === NONE || this.isList) return [NONE, NONE];
        return [after(c), before(c)].map((other) => this.corners[other].vertex).map((u) => (u < v ? u : NONE));
    }
}

/**
 * F.7, for one array.
 * @param {import("./mesh-symbols.mjs").SymbolReader} symbols
 * @param {Surface} surface
 * @param {number} family
 * @returns {(v: number) => number} Reads which twin a vertex takes its value from, or NONE.
 */
export function twinReader(symbols, { points, vertices }, family) {
    let lastShared = false;
    return (v) => {
        const vertex = vertices[v];
        const earlier = points[vertex.point].vertices.filter((twin) => twin < v).reverse();
        if (earlier.length === 0) return NONE;
        const rank = symbols.symbol(["twin", family, vertex.habit, earlier.length >= 2, lastShared]);
        lastShared = rank !== 0;
        vertex.habit = rank === 0 ? 2 : Math.max(vertex.habit, 1);
        check(rank <= earlier.length, "PAYLOAD_DATA", "a vertex takes from a twin that it lacks");
        return rank === 0 ? NONE : earlier[rank - 1];
    };
}
