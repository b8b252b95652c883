// A worker thread of a batch. It runs the same command line as the first thread, in silence.
import { workerData } from "node:worker_threads";

import { type Share, takeTasks } from "./batch.js";
import { mountDisk } from "./disk.js";
import { startProgram } from "./program.js";

const share = workerData as Share;
const ignore = () => undefined;
const program = await startProgram({
  print: ignore,
  printError: ignore,
  showProgress: ignore,
  runBatch(_stage, _ownTasks, _threads, run) {
    takeTasks(share, run, (reply) => share.port.postMessage(reply));
    return undefined;
  },
});
program.callMain(mountDisk(program.FS, share.args, ignore));
