// Where the two packages' build scripts find their sources.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/**
 * All the way down, in order, and by their paths from the root.
 * @param {string[]} folders
 */
export function filesIn(...folders) {
  return folders.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => name.includes("."))
      .map((name) => join(folder, name))
      .sort(),
  );
}
