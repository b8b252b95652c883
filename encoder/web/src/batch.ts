// Shares a batch out among worker threads. Each claims the next task from one counter until none is left.
import { availableParallelism } from "node:os";
import { MessageChannel, type MessagePort, Worker, receiveMessageOnPort } from "node:worker_threads";

import type { RunTask } from "./program.js";

/** What a helper is started with. */
export interface Share {
  args: string[];
  tasks: string[];
  counters: Int32Array;
  port: MessagePort;
}

type Reply = { index: number } & ({ outcome: string } | { crash: string });

const [claimed, finished] = [0, 1];

/** A crash is a reply too, or the first thread would wait for that task for ever. */
export function takeTasks(
  { tasks, counters }: Omit<Share, "args" | "port">,
  run: RunTask,
  reply: (reply: Reply) => void,
): void {
  for (let index; (index = Atomics.add(counters, claimed, 1)) < tasks.length;) {
    try {
      reply({ index, outcome: run(tasks[index]) });
    } catch (error) {
      reply({ index, crash: `${JSON.parse(tasks[index]).input}: ${error}` });
    }
    Atomics.add(counters, finished, 1);
    Atomics.notify(counters, finished);
  }
}

/** This thread takes tasks too, and blocks until all are done, since the C++ that calls it cannot await. */
export function leadBatch(
  args: string[],
  tasks: string[],
  threads: number,
  run: RunTask,
  onProgress: (done: number) => void,
): string[] {
  const counters = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
  const helpers = Array.from({ length: Math.min(threads || availableParallelism(), tasks.length) - 1 }, () => {
    const { port1, port2 } = new MessageChannel();
    const workerData: Share = { args, tasks, counters, port: port2 };
    return {
      port: port1,
      worker: new Worker(new URL("./helper.js", import.meta.url), { workerData, transferList: [port2] }),
    };
  });

  const replies: Reply[] = [];
  takeTasks({ tasks, counters }, run, (reply) => {
    replies.push(reply);
    onProgress(Atomics.load(counters, finished) + 1);
  });
  for (let done; (done = Atomics.load(counters, finished)) < tasks.length;) {
    onProgress(done);
    Atomics.wait(counters, finished, done);
  }
  for (const { port, worker } of helpers) {
    for (let received; (received = receiveMessageOnPort(port));) replies.push(received.message);
    void worker.terminate();
  }
  return replies
    .sort((a, b) => a.index - b.index)
    .map((reply) => {
      if ("crash" in reply) throw new Error(reply.crash);
      return reply.outcome;
    });
}
