// The cubewarp command in Node: the C++ program, with this computer's files and terminal.
import { leadBatch } from "./batch.js";
import { mountDisk } from "./disk.js";
import { startProgram } from "./program.js";

/** Shows on a terminal once the work has run long enough for someone to wonder, as the native one does. */
class ProgressBar {
  private nextDraw = performance.now() + 500;
  private isDrawn = false;

  show(stage: string, done: number, total: number): void {
    if (!process.stderr.isTTY || performance.now() < this.nextDraw) return;
    const width = 30;
    process.stderr.write(`\r[${"#".repeat(total > 0 ? (width * done) / total : 0).padEnd(width)}] ${stage}\x1b[K`);
    this.nextDraw = performance.now() + 100;
    this.isDrawn = true;
  }

  wipe(): void {
    if (this.isDrawn) process.stderr.write("\r\x1b[K");
    this.isDrawn = false;
  }
}

/** Returns the exit status. */
export async function runCommandLine(args: string[]): Promise<number> {
  const bar = new ProgressBar();
  const printTo = (stream: NodeJS.WriteStream) => (line: string) => {
    bar.wipe();
    stream.write(`${line}\n`);
  };
  process.stdout.once("error", () => {
    console.error("cubewarp: standard output cannot be written");
    process.exit(1);
  });
  try {
    const program = await startProgram({
      print: printTo(process.stdout),
      printError: printTo(process.stderr),
      showProgress: (stage, done, total) => bar.show(stage, done, total),
      runBatch: (stage, tasks, threads, run) =>
        leadBatch(args, tasks, threads, run, (done) => bar.show(stage, done, tasks.length)),
    });
    return program.callMain(mountDisk(program.FS, args, printTo(process.stderr)));
  } catch (crash) {
    printTo(process.stderr)(`cubewarp: ${crash}`);
    return 1;
  }
}
