// Reduces the shown document in a worker, and makes a new document of the result. One reduction runs at a time, and
// goes on whatever the visitor does meanwhile.
import { createWorker, LlatheError, type Reduced, type ReduceOptions } from "llathe/worker";
import { addDerived, current } from "./documents/index.js";
import { beforeRetry } from "./network.js";

const worker = createWorker();

let job: { stop: AbortController; best?: Reduced } | undefined;
let failure: string | undefined;
let listener: (() => void) | undefined;

// Later, as the application may be in the middle of its own change.
const tell = () => queueMicrotask(() => listener?.());

export function watchReduction(onChange: () => void): void {
  listener = onChange;
}

/** What is said of the reduction, unless there is none. */
export function reductionText(): string | undefined {
  if (!job?.best) return failure ?? (job && "Reducing: looking for the fault…");
  return `Reducing, try ${job.best.tries.toLocaleString("en")}: ${sizes(job.best)}`;
}

export function isReducing(): boolean {
  return job !== undefined;
}

/** Stops with the best so far, or dismisses a failure. */
export function stopReduction(): void {
  job?.stop.abort();
  failure = undefined;
  tell();
}

/** Without `options`, the fault is that of `@tgt` against `@src`. */
export function startReduction(options: ReduceOptions | undefined, onlyPass: string | undefined, onlyFunction: string | undefined): void {
  if (!job) void run(options ? { ...options, onlyPass, onlyFunction } : {});
}

async function run(options: ReduceOptions): Promise<void> {
  const { entry, input, settings } = current();
  const own: typeof job = (job = { stop: new AbortController() });
  const { signal } = own.stop;
  async function attempt(more: ReduceOptions, failures = 0): Promise<Reduced> {
    try {
      return await worker.reduce(input, { ...options, ...more, signal, onProgress });
    } catch (error) {
      if (!(error instanceof LlatheError && error.kind === "load")) throw error;
      failure = `The reduction waits for a download that failed: ${error.message}.`;
      tell();
      await Promise.race([beforeRetry(failures + 1), new Promise((resolve) => signal.addEventListener("abort", resolve))]);
      failure = undefined;
      return attempt(more, failures + 1);
    }
  }
  function onProgress(best: Reduced) {
    if (job) job.best = best;
    tell();
  }
  failure = undefined;
  tell();
  try {
    // The prover is downloaded only for a fault that testing does not find.
    own.best = await attempt({ proofSteps: 0 }).catch((error: unknown) => {
      if (error instanceof LlatheError && error.kind === "input") return attempt({});
      throw error;
    });
  } catch (error) {
    if (!own.stop.signal.aborted) failure = `The reduction failed: ${(error as Error).message}.`;
  }
  job = undefined;
  tell();
  const { best } = own;
  if (!best?.gains) {
    if (best?.isFinished) failure = "The input cannot be made any smaller.";
    return;
  }
  const ending = best.isFinished ? "was reduced" : "was reduced until it was stopped";
  const text = `“${entry.name}” ${ending}, in a new document: ${sizes(best)}. In it, ${best.reason.replaceAll("`", "")}.`;
  const work = { input: best.ir, settings: { ...settings, example: undefined, scope: "any" } };
  // A visitor who has gone on to other work is not taken away from it.
  const now = current();
  const isWaiting = now.entry.id === entry.id && now.input === input && now.settings.pipeline === settings.pipeline;
  addDerived(`${entry.name.replace(/-reduced( \(\d+\))?$/, "")}-reduced`, work, text, isWaiting || own.stop.signal.aborted);
}

function sizes({ instructions, instructionsBefore, ir, bytesBefore }: Reduced): string {
  const change = (before: number, after: number) => `${before.toLocaleString("en")} → ${after.toLocaleString("en")}`;
  return `${change(instructionsBefore, instructions)} instructions, ${change(bytesBefore, ir.length)} bytes`;
}
