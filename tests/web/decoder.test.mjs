import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { CubewarpError, decodePayload, decodedSize } from "cubewarp";

import { identities, root } from "./support.mjs";

const vector = (name) => readFileSync(join(root, "extension-spec/vectors", name));
const payloadsIn = (folder) =>
  readdirSync(join(root, "extension-spec/vectors", folder)).filter((name) => name.endsWith(".payload"));

function decodeOrRefuse(payload) {
  try {
    assert.equal(decodePayload(payload).length, decodedSize(payload));
    return "decoded";
  } catch (error) {
    if (!(error instanceof CubewarpError)) throw error;
    return "refused";
  }
}

test("every test vector decodes within the tolerance", () => {
  assert.ok(payloadsIn(".").length >= 25);
  for (const name of payloadsIn(".")) {
    const payload = vector(name);
    const [Type, tolerance] = payload[2] & 2 ? [Int16Array, 1] : [Float32Array, 2 ** -19];
    const expected = new Type(new Uint8Array(vector(name.replace(".payload", ".decoded"))).buffer);
    const actual = new Type(decodePayload(payload).buffer);
    assert.equal(actual.length, expected.length, name);
    const wrong = actual.findIndex((x, i) => !(Math.abs(x - expected[i]) <= tolerance || Object.is(x, expected[i])));
    assert.equal(wrong, -1, name);
    if (!name.startsWith("clip-")) continue;
    // As floats, all the integers of a clip's table are within the tolerance of each other.
    const tableOf = (words) => words.subarray(0, 3 + 6 * words[1] + 2 * words[2]);
    assert.deepEqual(...[actual, expected].map(({ buffer }) => tableOf(new Uint32Array(buffer))), name);
  }
});

test("an unsupported payload is refused, and no invalid one traps", () => {
  const unsupported = payloadsIn("invalid").filter((name) => name.startsWith("PAYLOAD_UNSUPPORTED"));
  assert.ok(unsupported.length > 0);
  for (const name of unsupported)
    assert.throws(() => decodePayload(vector(`invalid/${name}`)), /needs a newer decoder/);
  for (const name of payloadsIn("invalid")) decodeOrRefuse(vector(`invalid/${name}`));
});

test("damage never traps, and leaves the decoder as it was", () => {
  for (const name of payloadsIn(".")) {
    const payload = vector(name);
    const before = decodePayload(payload);
    assert.equal(decodeOrRefuse(payload.subarray(0, -1)), "refused", name);
    for (let i = 1; i <= 100; i++) {
      const damaged = Uint8Array.from(payload);
      damaged[(i * i) % damaged.length] ^= 1 << (i % 8);
      decodeOrRefuse(damaged);
    }
    assert.deepEqual(decodePayload(payload), before, name);
  }
  assert.throws(() => decodePayload(new Uint8Array()), { name: "CubewarpError", message: "the payload is cut short" });
});

test("a destination must be the decoded size, and may lie anywhere", () => {
  const destination = new Uint8Array(33).subarray(1);
  assert.equal(decodePayload(identities(2), destination), destination);
  assert.deepEqual(new Float32Array(destination.slice().buffer), Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1));
  assert.throws(() => decodePayload(identities(3), destination), /48 bytes, not the expected 32/);
});

test("the limit is checked before anything is allocated", () => {
  assert.equal(decodedSize(identities(2 ** 26)), 2 ** 30);
  assert.throws(() => decodePayload(identities(2 ** 26 + 1)), /1073741840 bytes, which is over the limit of 1 GiB/);
});

test("memory does not grow over repeated loads, and a large load gives its memory back", () => {
  const script = `
    import { decodePayload } from "cubewarp";
    const [small, large] = ${JSON.stringify([[...identities(1 << 14)], [...identities(1 << 22)]])};
    async function settled(payload, times) {
      for (let i = 0; i < times; i++) decodePayload(Uint8Array.from(payload));
      for (let i = 0; i < 5; i++) await new Promise((done) => setTimeout(done, 10, gc()));
      return process.memoryUsage().external;
    }
    console.log(JSON.stringify([await settled(small, 1), await settled(small, 1000), await settled(large, 2)]));`;
  const output = execFileSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", script], { cwd: root });
  const [first, ...later] = JSON.parse(output);
  for (const bytes of later) assert.ok(bytes < first + (1 << 18), `${first} bytes grew to ${bytes}`);
});

test("importing the three.js plugin compiles the decoder soon after, and a failure waits for a load", () => {
  const modulesMade = (body) => {
    const script = `
      let count = 0;
      const { Module } = WebAssembly;
      WebAssembly.Module = function (bytes) { count++; ${body} };
      await import("cubewarp/three");
      const atImport = count;
      setTimeout(() => console.log(JSON.stringify([atImport, count])), 10);`;
    return JSON.parse(execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd: root }));
  };
  // One module spells out the other.
  assert.deepEqual(modulesMade("return new Module(bytes)"), [0, 2]);
  assert.ok(modulesMade("throw new Error('forbidden by a policy')")[1] > 0);
});

test("the payloads that warm the decoder up are valid", async () => {
  const { samples } = await import(join(root, "decoder/web/dist/samples.js"));
  assert.deepEqual(
    samples.map((sample) => decodeOrRefuse(Uint8Array.from(sample))),
    ["decoded", "decoded"],
  );
});

test("the decoder is at most 32 KB gzipped", (t) => {
  const names = ["index", "decoder", "workspace", "wasm"];
  const files = names.map((name) => readFileSync(join(root, `decoder/web/dist/${name}.js`)));
  const size = gzipSync(Buffer.concat(files), { level: 9 }).length;
  t.diagnostic(`${size} bytes`);
  assert.ok(size <= 32000);
});
