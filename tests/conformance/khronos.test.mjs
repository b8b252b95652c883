// Khronos' validator on our output. It cannot see into a payload, so it gets the decoded form too.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";

import validator from "gltf-validator";

const root = fileURLToPath(new URL("../..", import.meta.url));
const corpus = process.env.CUBEWARP_CORPUS ?? join(root, "../shared/corpus");
const scratch = mkdtempSync(join(tmpdir(), "cubewarp-"));
test.after(() => rmSync(scratch, { recursive: true }));

const cubewarp = (...words) => execFileSync(join(root, "build/bin/cubewarp"), words, { stdio: "pipe" });
const modelsIn = (folder) =>
    readdirSync(folder, { recursive: true })
        .filter((name) => /\.(glb|gltf|vrm)$/i.test(name))
        .map((name) => join(folder, name));

// Each error's code and place. BufferViews are renumbered, so those places lose their index.
async function errorsOf(path) {
    const externalResourceFunction = async (uri) => readFileSync(join(dirname(path), decodeURIComponent(uri)));
    const { issues } = await validator.validateBytes(readFileSync(path), { maxIssues: 0, externalResourceFunction });
    return issues.messages
        .filter(({ severity }) => severity === 0)
        .map(({ code, pointer }) => `${code} ${pointer?.replace(/bufferViews\/\d+/, "bufferViews")}`);
}

test("every sample is valid as it is and when decoded", async () => {
    const samples = modelsIn(join(root, "samples/Models"));
    assert.ok(samples.length >= 16);
    cubewarp("validate", ...samples);
    for (const sample of samples) {
        cubewarp("decode", sample, join(scratch, "plain.glb"));
        assert.deepEqual([...(await errorsOf(sample)), ...(await errorsOf(join(scratch, "plain.glb")))], [], sample);
    }
});

const trips = [join(root, "tests/cases/ordinary"), corpus].flatMap((folder) => [
    { folder, command: "encode", flags: ["--meshopt"] },
    { folder, command: "pack", flags: [] },
]);
for (const { folder, command, flags } of trips) {
    test(`a round trip through ${command} adds no error in ${folder}`, { skip: !existsSync(folder) }, async () => {
        const [coded, plain] = [join(scratch, "coded.glb"), join(scratch, "plain.glb")];
        const added = [];
        for (const model of modelsIn(folder)) {
            const before = new Set(await errorsOf(model));
            cubewarp(command, model, coded, ...flags);
            cubewarp("validate", coded);
            cubewarp("decode", coded, plain);
            const after = [...(await errorsOf(coded)), ...(await errorsOf(plain))];
            added.push(...after.filter((error) => !before.has(error)).map((error) => `${model}: ${error}`));
        }
        assert.deepEqual(added, []);
    });
}
