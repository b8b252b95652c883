// The reference decoder against the frozen vectors.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import test from "node:test";

import { decodePayload } from "../../extension-spec/reference/decoder.mjs";

const folder = new URL("../../extension-spec/vectors/", import.meta.url);
const read = (name) => new Uint8Array(readFileSync(new URL(name, folder)));
const files = readdirSync(folder, { recursive: true }).filter((name) => /\.(payload|decoded|directions)$/.test(name));

test("the vectors are as they were frozen", () => {
    const sums = files.map((name) => `${createHash("sha256").update(read(name)).digest("hex")}  ${name}`);
    assert.deepEqual(sums.sort(), readFileSync(new URL("SHA256SUMS", folder), "utf8").trim().split("\n").sort());
});

test("the reference decoder passes every vector, and labels every invalid one", () => {
    for (const name of files.filter((each) => each.endsWith(".payload"))) {
        if (name.startsWith("invalid/")) {
            assert.throws(() => decodePayload(read(name)), { code: name.match(/[A-Z_]+/)[0] }, name);
        } else {
            assert.deepEqual(decodePayload(read(name)).bytes, read(name.replace(".payload", ".decoded")), name);
        }
    }
});

test("each mesh vector lists its directions, and none is ill-founded", () => {
    const meshes = files.filter((name) => /^mesh-.*\.payload$/.test(name));
    assert.ok(meshes.length >= 10);
    for (const name of meshes) {
        const { directions, illFounded } = decodePayload(read(name));
        const lines = directions.map(({ offset, count, stride }) => `${offset} ${count} ${stride}\n`);
        assert.equal(
            readFileSync(new URL(name.replace(".payload", ".directions"), folder), "utf8"),
            lines.join(""),
            name,
        );
        assert.equal(illFounded, 0, name);
    }
});
