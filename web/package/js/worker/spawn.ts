// Starts a thread, in a browser or in Node.
import { importUnbundled } from "../engine/unbundled.js";
import type { Answer, Order } from "./messages.js";

export interface Thread {
  post(order: Order): void;
  /** Lets the process exit, until the next order. */
  rest(): void;
  end(): void;
}

export async function spawn(onAnswer: (answer: Answer) => void, onError: (message: string, kind?: "load") => void): Promise<Thread> {
  if (typeof Worker === "function") {
    // Bundlers look for exactly this form.
    const worker = new Worker(new URL("./thread.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Answer>) => onAnswer(data);
    worker.onerror = (event) => (event.message ? onError(event.message) : onError("its script could not be loaded", "load"));
    return { post: (order) => worker.postMessage(order), rest: () => undefined, end: () => worker.terminate() };
  }
  const threads = await importUnbundled<typeof import("node:worker_threads")>("node:worker_threads");
  // Through a variable, so that bundlers do not make a second copy of the script.
  const here = import.meta.url;
  // The options that this process was started with may not suit a thread, as `--input-type` does not.
  const worker = new threads.Worker(new URL("./thread.js", here), { execArgv: [] });
  worker.on("message", onAnswer);
  worker.on("error", (error) => onError(String(error)));
  worker.on("exit", () => onError("it ended"));
  worker.unref();
  return {
    post(order) {
      worker.ref();
      worker.postMessage(order);
    },
    rest: () => worker.unref(),
    end: () => void worker.terminate(),
  };
}
