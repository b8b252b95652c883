// What build.mjs makes with Emscripten. Only the parts of its file system that are used here are described.

export interface FileNode {
  name: string;
}

export interface NodeFileSystem {
  node_ops: {
    rename(node: FileNode, folder: FileNode, name: string): void;
    readdir(folder: FileNode): string[];
  };
  realPath(node: FileNode): string;
  tryFSOperation(operation: () => void): void;
}

export interface FileSystem {
  root: FileNode | null;
  ignorePermissions: boolean;
  filesystems: { NODEFS: NodeFileSystem };
  mount(type: NodeFileSystem, options: { root: string }, path: string): void;
  open(path: string, flags: number, mode?: number): unknown;
  chdir(path: string): void;
  mkdirTree(path: string): void;
  readFile(path: string): Uint8Array<ArrayBuffer>;
  writeFile(path: string, bytes: Uint8Array, options: { canOwn: boolean }): void;
}

export interface Program {
  FS: FileSystem;
  /** Returns the exit status. It adds the program's name to the array. */
  callMain(args: string[]): number;
  _run_hosts_task(): void;
}

export default function instantiate(settings: {
  host: unknown;
  print(line: string): void;
  printErr(line: string): void;
}): Promise<Program>;
