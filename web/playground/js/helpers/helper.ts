// A worker that answers one request at a time, and is ended if a request that nobody waits for takes long.
import { loadFailure } from "../network.js";

/** How many milliseconds a cancelled request gets to finish, as a new worker starts cold. */
const GRACE = 150;

type Answer<T> = { result: T } | { failure: string };

export class Helper<Request, Result> {
  readonly #spawn: () => Worker;
  #worker: Worker | undefined;
  #last: Promise<unknown> = Promise.resolve();

  constructor(spawn: () => Worker) {
    this.#spawn = spawn;
  }

  ask(request: Request, signal: AbortSignal): Promise<Result> {
    const result = this.#last.then(() => this.#send(request, signal));
    this.#last = result.catch(() => undefined);
    return result;
  }

  async #send(request: Request, signal: AbortSignal): Promise<Result> {
    signal.throwIfAborted();
    const worker = (this.#worker ??= this.#spawn());
    let timer: ReturnType<typeof setTimeout> | undefined;
    const answered = new AbortController();
    try {
      return await new Promise<Result>((resolve, reject) => {
        const giveUp = () => (timer = setTimeout(reject, GRACE, signal.reason));
        signal.addEventListener("abort", giveUp, { signal: answered.signal });
        worker.onmessage = ({ data }: MessageEvent<Answer<Result>>) => ("result" in data ? resolve(data.result) : reject(new Error(data.failure)));
        worker.onerror = (event) => reject(event.message ? new Error(event.message) : loadFailure("a worker's script could not be loaded"));
        worker.postMessage(request);
      });
    } catch (error) {
      worker.terminate();
      this.#worker = undefined;
      throw error;
    } finally {
      clearTimeout(timer);
      answered.abort();
    }
  }
}

/** The worker's side. */
export function answerWith<Request>(work: (request: Request) => unknown): void {
  self.onmessage = async ({ data }: MessageEvent<Request>) => {
    try {
      self.postMessage({ result: await work(data) });
    } catch (error) {
      self.postMessage({ failure: String(error) });
    }
  };
}
