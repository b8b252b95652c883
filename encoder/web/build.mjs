// Builds dist/: the program as WebAssembly, with Emscripten, and the TypeScript around it.
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { delimiter, join, resolve } from "node:path";

import { filesIn, root } from "../../decoder/web/sources.mjs";

const web = join(root, "encoder/web");
const dist = join(web, "dist");
const objects = join(root, "build/wasm-objects");
const emscripten = join(root, "build/emscripten");
const { version } = JSON.parse(readFileSync(join(web, "package.json"), "utf8"));

// Each list of folders is compiled as one file, which parses the library headers once. The slowest come first.
const units = {
  coders: ["encoder/budget", "encoder/kinds", "encoder/measure", "encoder/rewrite"],
  commands: [
    "cli",
    "encoder/web/wasm",
    "encoder/files",
    "encoder/pipeline",
    "encoder/report",
    "encoder/support",
    "encoder/validate",
  ],
  documents: ["decoder/draco", "decoder/gltf", "decoder/math", "decoder/pairing", "decoder/scene"],
  encoders: ["encoder/codec"],
  decoders: ["decoder/codec"],
};
// These need a native library or real threads, and wasm/ has others in their place.
const nativeOnly = [
  "cli/native/",
  "decoder/draco/absent",
  "decoder/draco/geometry",
  "/c_api.",
  "/meshopt_decoder.",
  "/meshopt_encoder.",
];

// libc++ 19 counts std::jthread as experimental.
const sharedFlags = ["-fwasm-exceptions", "-msimd128", "-fexperimental-library"];
const compileFlags = [
  ...["-std=c++20", "-O2", "-DNDEBUG", "-DHWY_COMPILE_ONLY_STATIC", `-DCUBEWARP_VERSION="${version}"`],
  ...["-ffp-contract=off", "-fno-math-errno", "-Wall", "-Wextra", "-Werror"],
  // The libraries that are only headers lie among the host's, which must not hide Emscripten's.
  ...["-I.", "-Idecoder/include", "-Iencoder/include", "-idirafter", "/usr/include"],
];
const linkFlags = [
  // Any more would run wasm-opt, and conda-forge's is older than this Emscripten needs.
  "-O1",
  ...["-lembind", "-lnodefs.js", "-sEXPORT_ES6", "-sINVOKE_RUN=0", "-sEXPORTED_RUNTIME_METHODS=FS,callMain"],
  // A native thread has this much stack, which JSON at its deepest needs.
  ...["-sSTACK_SIZE=8MB", "-sALLOW_MEMORY_GROWTH", "-sMAXIMUM_MEMORY=4GB"],
  // A page's content security policy need not allow eval.
  "-sDYNAMIC_EXECUTION=0",
];

/** @param {string[]} args */
async function runCompiler(args) {
  const env = { ...process.env, PATH: join(emscripten, "bin") + delimiter + process.env.PATH };
  // Standard output belongs to `npm pack`, which prints the tarball's name there.
  const [status] = await once(spawn("em++", [...sharedFlags, ...args], { cwd: root, env, stdio: [0, 2, 2] }), "exit");
  if (status !== 0) throw new Error("the program did not compile; `./dev npm` installs the libraries that it needs");
}

function installEmscripten() {
  if (existsSync(join(emscripten, "bin/em++"))) return;
  console.error("Installing Emscripten from conda-forge, with micromamba");
  execFileSync("micromamba", ["create", "-y", "-q", "-p", emscripten, "-c", "conda-forge", "emscripten=4.0.9"], {
    stdio: [0, 2, 2],
  });
}

/**
 * Packing and testing each ask for a build, so a step is skipped if its arguments and its inputs are as they last were.
 * @param {string} output
 * @param {string[]} args
 * @param {string[]} inputs
 */
async function make(output, args, inputs) {
  const hash = createHash("sha256").update(JSON.stringify([sharedFlags, args]));
  for (const path of inputs) hash.update(readFileSync(resolve(root, path)));
  const [stamp, digest] = [`${output}.digest`, hash.digest("hex")];
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  rmSync(stamp, { force: true });
  await runCompiler([...args, "-o", output]);
  writeFileSync(stamp, digest);
}

async function compileProgram() {
  const headers = filesIn(...Object.values(units).flat(), "decoder/include", "encoder/include").filter((path) =>
    /\.h(pp)?$/.test(path),
  );
  const waiting = Object.entries(units);
  const compileWaiting = async () => {
    for (let unit; (unit = waiting.shift());) {
      const sources = filesIn(...unit[1]).filter(
        (path) => path.endsWith(".cpp") && !nativeOnly.some((part) => path.includes(part)),
      );
      const joined = join(objects, `${unit[0]}.cpp`);
      writeFileSync(joined, sources.map((path) => `#include "${path}"\n`).join(""));
      await make(`${joined}.o`, [...compileFlags, "-c", joined], [...headers, ...sources]);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, compileWaiting));
  const compiled = Object.keys(units).map((name) => join(objects, `${name}.cpp.o`));
  await make(join(objects, "compiled.js"), [...linkFlags, ...compiled], compiled);
}

installEmscripten();
if (process.argv.includes("--install-only")) process.exit();
mkdirSync(objects, { recursive: true });
await compileProgram();

rmSync(dist, { recursive: true, force: true });
execFileSync("npm", ["exec", "--no", "--", "tsc", "--project", web], { cwd: root, stdio: [0, 2, 2] });
for (const name of ["compiled.js", "compiled.wasm"]) copyFileSync(join(objects, name), join(dist, name));
copyFileSync(join(root, "LICENSE"), join(web, "LICENSE"));
