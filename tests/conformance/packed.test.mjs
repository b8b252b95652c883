// The reference decoder on what `pack` writes. It alone checks what the specification asks of an encoder's normals and
// tangents.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";

import { decodePayload } from "../../extension-spec/reference/decoder.mjs";

const root = fileURLToPath(new URL("../..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "cubewarp-"));
test.after(() => rmSync(scratch, { recursive: true }));

function meshPayloadsOf(source) {
    execFileSync(join(root, "build/bin/cubewarp"), ["pack", source, join(scratch, "packed.glb")], { stdio: "pipe" });
    const glb = readFileSync(join(scratch, "packed.glb"));
    const jsonEnd = 20 + glb.readUInt32LE(12);
    return JSON.parse(glb.toString("utf8", 20, jsonEnd))
        .bufferViews.map((view) => view.extensions?.CUBEWARP_rotation_compression)
        .filter((place) => place?.mode === "MESH" && !place.decodedOffset)
        .map(({ byteOffset = 0, byteLength }) => glb.subarray(jsonEnd + 8 + byteOffset).subarray(0, byteLength));
}

test("no normal or tangent of a packed sample is ill-founded", () => {
    const folder = join(root, "samples/Models");
    const sources = readdirSync(folder, { recursive: true }).filter((name) => /glTF-Binary.*\.glb$/.test(name));
    let arrays = 0;
    for (const name of sources) {
        for (const payload of meshPayloadsOf(join(folder, name))) {
            const { directions, illFounded } = decodePayload(payload);
            assert.equal(illFounded, 0, name);
            arrays += directions.length;
        }
    }
    assert.ok(arrays > 0);
});
