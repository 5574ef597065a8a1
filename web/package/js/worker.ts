// The entry point that works on a thread of its own.
import { type Api, createApi } from "./api.js";
import { Queue } from "./worker/queue.js";

export * from "./common.js";

/** The functions of `llathe`, on another thread. They do their work in the order of their calls. */
export interface LlatheWorker extends Api {
  /** Ends the thread, and rejects every unfinished call with an `AbortError`. A later call starts another thread. */
  terminate: () => void;
}

/** Makes a worker. Its thread starts with the first call, and keeps Node running only while it has work. */
export function createWorker(): LlatheWorker {
  const queue = new Queue();
  return {
    ...createApi((method, argument, control, needs) => queue.send(method, argument, control, needs)),
    terminate: () => queue.terminate(),
  };
}
