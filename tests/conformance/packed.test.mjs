// The reference decoder on what `pack` writes. It alone checks what the specification asks of an encoder's normals and
// tangents.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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

test("the normal at the tip of a cone is not built on the sum of its thousand faces", () => {
    const sides = 1000;
    const rim = Array.from({ length: sides }, (_, i) => [Math.cos, Math.sin].map((f) => f((2 * Math.PI * i) / sides)));
    const arrays = [
        Float32Array.of(0, 0, 0.75, ...rim.flatMap(([x, y]) => [x, y, 0])),
        Float32Array.of(0, 0, 1, ...rim.flatMap(([x, y]) => [0.6 * x, 0.6 * y, 0.8])),
        Uint16Array.from(rim.flatMap((_, i) => [0, 1 + i, 1 + ((i + 1) % sides)])),
    ].map(({ buffer }) => Buffer.from(buffer));
    const vectors = { componentType: 5126, type: "VEC3", count: sides + 1 };
    const cone = {
        asset: { version: "2.0" },
        scenes: [{ nodes: [0] }],
        nodes: [{ mesh: 0 }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 1 }, indices: 2 }] }],
        accessors: [
            { bufferView: 0, ...vectors, min: [-1, -1, 0], max: [1, 1, 0.75] },
            { bufferView: 1, ...vectors },
            { bufferView: 2, componentType: 5123, type: "SCALAR", count: 3 * sides },
        ],
        bufferViews: arrays.map(({ length }, buffer) => ({ buffer, byteLength: length })),
        buffers: arrays.map((bytes) => ({
            byteLength: bytes.length,
            uri: `data:application/octet-stream;base64,${bytes.toString("base64")}`,
        })),
    };
    writeFileSync(join(scratch, "cone.gltf"), JSON.stringify(cone));
    const { directions, illFounded } = decodePayload(meshPayloadsOf(join(scratch, "cone.gltf"))[0]);
    assert.equal(directions.length, 1);
    assert.equal(illFounded, 0);
});
