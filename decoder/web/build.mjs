// Builds dist/: the codec as WebAssembly inside a JavaScript module, and the TypeScript around it.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { filesIn, root } from "./sources.mjs";

const web = join(root, "decoder/web");
const dist = join(web, "dist");

const target = ["--target=wasm32-wasi", "-nostdlib"];
const features = ["bulk-memory", "sign-ext"];
// For both of LLVM's runs: the second, in the linker, knows that nothing else calls the codec's functions.
const llvmFlags = [
  // The kernels are vectors already, and strength reduction gains little in WebAssembly.
  ...["-vectorize-loops=false", "-vectorize-slp=false", "-disable-lsr"],
  // These two copy code to save a load or a jump, which the engine's own compiler can do.
  ...["-enable-load-pre=false", "-jump-threading-threshold=0"],
  // -Os has 50, which copies the header readers' helpers to every call, for 2 KB after gzip. Below 25, clips slow down.
  ...["-inline-threshold=35", "-inlinehint-threshold=35"],
];
const compileFlags = [
  ...["simd128", "nontrapping-fptoint", ...features].map((feature) => `-m${feature}`),
  ...["-std=c++20", "-Os", "-flto", "-DNDEBUG", "-DHWY_COMPILE_ONLY_STATIC", "-ffp-contract=off", "-fno-math-errno"],
  ...["-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics"],
  ...llvmFlags.flatMap((flag) => ["-mllvm", flag]),
  // Highway's headers lie among the host's, which must not hide those of wasi-libc.
  ...["-I.", "-Idecoder/include", "-idirafter", "/usr/include"],
];
const linkFlags = [
  "-Wl,--no-entry,--strip-all,--compress-relocations",
  ...llvmFlags.map((flag) => `-Wl,-mllvm,${flag}`),
];
// With the stack first in memory, an overflow traps and cannot overwrite the tables.
const codecLayout = [
  "-Wl,--stack-first,-z,stack-size=131072",
  "-Wl,--export=inspect,--export=scratch,--export=decode,--export=describe,--export=__heap_base",
];
const unspellerLayout = ["-Wl,--export=unspell"];
const binaryenFlags = [
  ...["simd", "nontrapping-float-to-int", ...features].map((feature) => `--enable-${feature}`),
  // The lowest kilobyte is the far end of the stack. Knowing that it is unused lets loads take in their offsets.
  ...["-Oz", "--converge", "--low-memory-unused", "--zero-filled-memory"],
  // Engines ignore an access's hint of alignment, and one value throughout gzips best.
  "--dealign",
];

// For src/warm-up.ts. In under a kilobyte they reach nearly all the code that a character needs.
const samples = ["mesh-mixed-3", "clip-listed"].map((name) => `extension-spec/vectors/${name}.payload`);

/**
 * One translation unit parses the headers once.
 * @param {string[]} sources
 * @param {string[]} layout
 */
function compileModule(sources, layout) {
  const input = sources.map((path) => `#include "${path}"\n`).join("");
  const [object, output] = [join(dist, "codec.o"), join(dist, "codec.wasm")];
  try {
    execFileSync("clang++", [...target, ...compileFlags, "-c", "-x", "c++", "-", "-o", object], { cwd: root, input });
    // Given -Os here, clang would run wasm-opt itself, without saying that the stripped module has SIMD.
    execFileSync("clang++", [...target, ...linkFlags, ...layout, object, "-o", output]);
    execFileSync("wasm-opt", [...binaryenFlags, output, "-o", output]);
  } catch {
    console.error("cubewarp: the codec did not compile to WebAssembly. On Debian 12 that needs");
    console.error("    apt-get install binaryen clang lld libhwy-dev wasi-libc libc++-14-dev-wasm32");
    process.exit(1);
  }
  const wasm = readFileSync(output);
  for (const path of [object, output]) rmSync(path);
  return wasm;
}

/**
 * Moves the byte after each local.get, local.set and local.tee to the end. Runs of instructions then repeat whatever
 * their locals, and gzip saves a twentieth more. An operand that looks like one of the three does no harm.
 * @param {Uint8Array} wasm
 */
function setLocalsApart(wasm) {
  const [rest, locals] = /** @type {number[][]} */ ([[], []]);
  for (let i = 0; i < wasm.length; i++) {
    rest.push(wasm[i]);
    if (wasm[i] >= 0x20 && wasm[i] <= 0x22 && i + 1 < wasm.length) locals.push(wasm[++i]);
  }
  return { bytes: Uint8Array.from([...rest, ...locals]), localsStart: rest.length };
}

/**
 * The module as ASCII, which gzips about as well as its bytes do. Hexadecimal is a tenth worse, and base 64 more.
 * Each of the commonest bytes is one letter. Any other is "!", "#" or "%" for its third of the range, and a letter.
 * @param {Uint8Array} wasm
 */
function spell(wasm) {
  const { bytes, localsStart } = setLocalsApart(wasm);
  // What is left out would need an escape in a string, or in a script element.
  const letters = String.fromCharCode(...Array.from({ length: 89 }, (_, i) => 38 + i)).replace(/[\\<`]/g, "");
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte]++;
  const common = [...counts.keys()].sort((a, b) => counts[b] - counts[a]).slice(0, letters.length);
  common.sort((a, b) => a - b);
  const text = Array.from(bytes, (byte) => {
    if (common.includes(byte)) return letters[common.indexOf(byte)];
    return "!#%"[Math.floor(byte / letters.length)] + letters[byte % letters.length];
  }).join("");
  return Object.entries({ letters, common, localsStart, text })
    .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};\n`)
    .join("");
}

// The second file's one import is the first.
function joinWorkerScript() {
  const parts = ["workspace.js", "worker-main.js"].map((name) => readFileSync(join(dist, name), "utf8"));
  const script = parts.join("").replace(/^import .*\n|^ +/gm, "");
  return `export const workerScript = ${JSON.stringify(script)};\n`;
}

function embedShader() {
  const code = readFileSync(join(root, "decoder/glsl/cubewarp.glsl"), "utf8").replace(/^ *(\/\/.*)?\n|^ +/gm, "");
  return `export const frameDecoder = ${JSON.stringify(code)};\n`;
}

function listSamples() {
  return `export const samples = ${JSON.stringify(samples.map((path) => [...readFileSync(join(root, path))]))};\n`;
}

function compileTypeScript() {
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  // Standard output belongs to `npm pack`, which prints the tarball's name there.
  if (!existsSync(tsc))
    execFileSync("npm", ["ci", "--ignore-scripts", "--include=dev"], { cwd: root, stdio: [0, 2, 2] });
  // Comments stay in the types, for editors, and leave the code, which a page may download as it is.
  for (const options of [["--removeComments", "--declaration", "false"], ["--emitDeclarationOnly"]])
    execFileSync(process.execPath, [tsc, "--project", web, ...options], { stdio: [0, 2, 2] });
}

// Installing, packing and testing each ask for a build, so a digest of the inputs lets all but the first return.
const digest = createHash("sha256");
const inputs = filesIn("decoder/codec", "decoder/glsl", "decoder/include", "decoder/web/wasm", "decoder/web/src");
for (const path of [...inputs, ...samples, "decoder/web/build.mjs", "decoder/web/tsconfig.json", "tsconfig.json"]) {
  digest.update(path).update(readFileSync(join(root, path)));
}
const stamp = `// Built from sources with the SHA-256 ${digest.digest("hex")}.\n`;
const embedded = join(dist, "wasm.js");

if (!existsSync(embedded) || !readFileSync(embedded, "utf8").startsWith(stamp)) {
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  const sources = filesIn("decoder/codec").filter((path) => path.endsWith(".cpp") && basename(path) !== "c_api.cpp");
  const wasm = compileModule([...sources, "decoder/web/wasm/exports.cpp"], codecLayout);
  const unspeller = compileModule(["decoder/web/wasm/unspell.cpp"], unspellerLayout);
  compileTypeScript();
  writeFileSync(join(dist, "worker-script.js"), joinWorkerScript());
  writeFileSync(join(dist, "glsl.js"), embedShader());
  writeFileSync(join(dist, "samples.js"), listSamples());
  writeFileSync(embedded, `${stamp}export const unspeller = [${unspeller.join()}];\n${spell(wasm)}`);
}
copyFileSync(join(root, "LICENSE"), join(web, "LICENSE"));
