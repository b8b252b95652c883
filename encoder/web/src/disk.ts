// Lets the program, which knows only POSIX paths, work on this computer's files.
import { lstatSync, renameSync } from "node:fs";
import { join, win32 } from "node:path";

import type { FileSystem } from "./compiled.js";

export interface Mounts {
  /** The computer's folder at each path of the program's. */
  folders: Map<string, string>;
  args: string[];
  workingFolder: string;
}

/** Each drive or share that is named gets a folder of its own, so `C:\art\a.glb` becomes `/C:/art/a.glb`. */
export function windowsMounts(args: string[], workingFolder: string): Mounts {
  const folders = new Map<string, string>();
  const translate = (path: string) => {
    if (win32.parse(path).root === "") return path.replaceAll("\\", "/");
    const whole = win32.resolve(workingFolder, path);
    const { root } = win32.parse(whole);
    const mount = `/${root.split("\\").filter(Boolean).join("/")}`;
    folders.set(mount, root);
    // A last slash says that it is a folder.
    const end = /[\\/]$/.test(path) && whole !== root ? "/" : "";
    return `${mount}/${whole.slice(root.length).replaceAll("\\", "/")}${end}`;
  };
  const translateValue = (arg: string) =>
    arg.replace(/^(--[\w-]+=)?(.*)$/s, (_, flag = "", value) => flag + translate(value));
  return { folders, args: args.map(translateValue), workingFolder: translate(workingFolder) };
}

/** Returns the arguments as the program must see them. */
export function mountDisk(FS: FileSystem, args: string[], warn: (message: string) => void): string[] {
  const { NODEFS } = FS.filesystems;
  // Emscripten's own rename first deletes what it replaces, so an interrupt could lose both files.
  NODEFS.node_ops.rename = (node, folder, name) => {
    NODEFS.tryFSOperation(() => renameSync(NODEFS.realPath(node), join(NODEFS.realPath(folder), name)));
    node.name = name;
  };
  // One entry that it cannot look up would make the whole folder seem empty. That is one which has just gone, or whose
  // name is not UTF-8, which a JavaScript string cannot hold.
  const readdir = NODEFS.node_ops.readdir;
  const warned = new Set<string>();
  NODEFS.node_ops.readdir = (folder) =>
    readdir(folder).filter((name) => {
      const path = join(NODEFS.realPath(folder), name);
      if (lstatSync(path, { throwIfNoEntry: false })) return true;
      if (name.includes("\uFFFD") && !warned.has(path))
        warn(`${JSON.stringify(path)}: warning: it is left out, because its name is not UTF-8`);
      warned.add(path);
      return false;
    });
  // It also knows nothing of the umask, or of who the user is.
  const open = FS.open;
  FS.open = (path, flags, mode = 0o666) => open(path, flags, mode & ~process.umask());
  FS.ignorePermissions = true;

  if (process.platform !== "win32") {
    FS.root = null;
    FS.mount(NODEFS, { root: "/" }, "/");
    FS.chdir(process.cwd());
    return [...args];
  }
  const mounts = windowsMounts(args, process.cwd());
  for (const [path, root] of mounts.folders) {
    FS.mkdirTree(path);
    FS.mount(NODEFS, { root }, path);
  }
  FS.chdir(mounts.workingFolder);
  return mounts.args;
}
