// Builds dist/: the codec as WebAssembly inside a JavaScript module, and the TypeScript around it.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const web = join(root, "decoder/web");
const dist = join(web, "dist");

const flags = [
  ...["--target=wasm32-wasi", "-msimd128", "-mbulk-memory", "-mnontrapping-fptoint", "-msign-ext"],
  ...["-std=c++20", "-Os", "-DNDEBUG", "-DHWY_COMPILE_ONLY_STATIC", "-ffp-contract=off", "-fno-math-errno"],
  ...["-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics", "-nostdlib"],
  // Highway's headers lie among the host's, which must not hide those of wasi-libc.
  ...["-I.", "-Idecoder/include", "-idirafter", "/usr/include"],
  // With the stack first in memory, an overflow traps and cannot overwrite the tables.
  "-Wl,--no-entry,--strip-all,--stack-first,-z,stack-size=131072",
  "-Wl,--export=inspect,--export=decode,--export=describe,--export=__heap_base",
];

/** @param {string[]} folders */
function filesIn(...folders) {
  return folders.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => name.includes("."))
      .map((name) => join(folder, name))
      .sort(),
  );
}

// One translation unit parses the headers once, and lets the optimiser see the whole codec.
function compileCodec() {
  const input = filesIn("decoder/codec", "decoder/web/wasm")
    .filter((path) => path.endsWith(".cpp") && basename(path) !== "c_api.cpp")
    .map((path) => `#include "${path}"\n`)
    .join("");
  const output = join(dist, "codec.wasm");
  try {
    execFileSync("clang++", [...flags, "-x", "c++", "-", "-o", output], { cwd: root, input });
  } catch {
    console.error("cubewarp: the codec did not compile to WebAssembly. On Debian 12 that needs");
    console.error("    apt-get install clang lld libhwy-dev wasi-libc libc++-14-dev-wasm32");
    process.exit(1);
  }
  const wasm = readFileSync(output);
  rmSync(output);
  return wasm;
}

function compileTypeScript() {
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  // Standard output belongs to `npm pack`, which prints the tarball's name there.
  if (!existsSync(tsc))
    execFileSync("npm", ["ci", "--ignore-scripts", "--include=dev"], { cwd: root, stdio: [0, 2, 2] });
  execFileSync(process.execPath, [tsc, "--project", web], { stdio: [0, 2, 2] });
}

// Installing, packing and testing each ask for a build, so a digest of the inputs lets all but the first return.
const digest = createHash("sha256");
const inputs = filesIn("decoder/codec", "decoder/include", "decoder/web/wasm", "decoder/web/src");
for (const path of [...inputs, "decoder/web/build.mjs", "decoder/web/tsconfig.json", "tsconfig.json"]) {
  digest.update(path).update(readFileSync(join(root, path)));
}
const stamp = `// Built from sources with the SHA-256 ${digest.digest("hex")}.\n`;
const embedded = join(dist, "wasm.js");

if (!existsSync(embedded) || !readFileSync(embedded, "utf8").startsWith(stamp)) {
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  const wasm = compileCodec();
  compileTypeScript();
  writeFileSync(embedded, `${stamp}export const wasmHex = "${wasm.toString("hex")}";\n`);
}
copyFileSync(join(root, "LICENSE"), join(web, "LICENSE"));
