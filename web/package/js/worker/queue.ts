// Hands calls to a thread one at a time, so that stopping one of them costs the others nothing.
import type { Control } from "../api.js";
import { loadWasm } from "../engine/load.js";
import type { PartName } from "../engine/parts.js";
import { type Argument, ENTERED, type Method, type Result } from "../engine/service.js";
import { LlatheError } from "../errors.js";
import type { Answer, Order } from "./messages.js";
import { spawn, type Thread } from "./spawn.js";

/** How many milliseconds a cancelled call gets to finish, as a new thread would start with nothing cached. */
const GRACE = 100;

interface Call extends Pick<Order, "method" | "argument">, Pick<Control, "onProgress"> {
  needs: PartName[];
  isCancelled?: boolean;
  resolve: (result: unknown) => void;
  reject: (reason: unknown) => void;
}

export class Queue {
  /** The first is running, or about to. */
  readonly #calls: Call[] = [];
  #thread: Promise<Thread> | undefined;
  /** The call that the thread has been given. */
  #running: Call | undefined;

  async send<M extends Method>(method: M, argument: Argument<M>, { signal, onProgress }: Control = {}, needs: PartName[] = []): Promise<Result<M>> {
    signal?.throwIfAborted();
    let abort: () => void = () => undefined;
    try {
      return (await new Promise<unknown>((resolve, reject) => {
        const call = { method, argument, needs: [...(ENTERED[method] ?? []), ...needs], onProgress, resolve, reject };
        abort = () => this.#cancel(call, signal?.reason);
        signal?.addEventListener("abort", abort);
        if (this.#calls.push(call) === 1) void this.#begin(call);
      })) as Result<M>;
    } finally {
      signal?.removeEventListener("abort", abort);
    }
  }

  terminate(): void {
    this.#endThread();
    for (const call of this.#calls.splice(0)) call.reject(new DOMException("the worker was terminated", "AbortError"));
  }

  async #begin(call: Call): Promise<void> {
    try {
      const starting = (this.#thread ??= this.#spawn());
      const { method, argument, needs } = call;
      const [thread, [wasm, parts]] = await Promise.all([starting, loadWasm(needs)]);
      if (this.#calls[0] !== call || this.#thread !== starting) return;
      this.#running = call;
      thread.post({ wasm, parts, method, argument, wantsProgress: call.onProgress !== undefined });
    } catch (error) {
      if (this.#calls[0] === call) this.#fail(error);
    }
  }

  #spawn(): Promise<Thread> {
    // A thread that was ended may still have answers on their way.
    const thread: Promise<Thread> = spawn(
      (answer) => this.#thread === thread && this.#receive(answer),
      (reason, kind) => {
        if (this.#thread === thread) this.#fail(new LlatheError({ kind: kind ?? "internal", message: `the worker failed: ${reason}` }));
      },
    );
    return thread;
  }

  #receive(answer: Answer): void {
    const call = this.#running;
    if (!call) return;
    if ("progress" in answer) {
      try {
        call.onProgress?.(answer.progress);
      } catch (error) {
        this.#cancel(call, error);
      }
      return;
    }
    this.#running = undefined;
    if ("lacks" in answer && !call.isCancelled) {
      call.needs.push(answer.lacks);
      return void this.#begin(call);
    }
    if ("result" in answer) call.resolve(answer.result);
    else if ("failure" in answer) call.reject(new LlatheError(answer.failure));
    this.#remove(call);
  }

  #cancel(call: Call, reason: unknown): void {
    call.reject(reason);
    [call.onProgress, call.isCancelled] = [undefined, true];
    if (call !== this.#running) return this.#remove(call);
    setTimeout(() => call === this.#running && this.#fail(reason), GRACE);
  }

  /** Gives up the thread, and the call that it was meant for. */
  #fail(error: unknown): void {
    this.#endThread();
    if (this.#calls[0]) this.#cancel(this.#calls[0], error);
  }

  #remove(call: Call): void {
    const index = this.#calls.indexOf(call);
    if (index >= 0) this.#calls.splice(index, 1);
    if (index !== 0) return;
    if (this.#calls[0]) void this.#begin(this.#calls[0]);
    else this.#thread?.then((thread) => this.#running ?? thread.rest()).catch(() => undefined);
  }

  #endThread(): void {
    this.#thread?.then((thread) => thread.end()).catch(() => undefined);
    this.#thread = this.#running = undefined;
  }
}
