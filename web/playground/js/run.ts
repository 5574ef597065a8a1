// Runs two versions of a program at once, each in a worker, and passes on the end of what they print.
import type { Progress, RunProgramOptions } from "llathe/worker";
import { createWorker } from "llathe/worker";

const runners = [createWorker(), createWorker()] as const;

/** How many characters of each stream are shown. The browser would take long to lay out more. */
const SHOWN_OUTPUT = 50_000;
/** The milliseconds between two updates of the page. */
const INTERVAL = 100;

/** The end of a stream, and how long it is in all. */
class Tail {
  text = "";
  length = 0;

  add(piece = ""): void {
    this.length += piece.length;
    this.text += piece;
    if (this.text.length > 2 * SHOWN_OUTPUT) this.text = this.text.slice(-SHOWN_OUTPUT);
  }

  get shown() {
    return { text: this.text.slice(-SHOWN_OUTPUT), length: this.length, isCut: this.length > SHOWN_OUTPUT };
  }
}

let stopper = new AbortController();

/** Ends the runs that are under way. Each then gives what it has printed. */
export function stop(): void {
  stopper.abort();
  stopper = new AbortController();
}

export async function run(side: 0 | 1, input: string, options: RunProgramOptions, { signal }: { signal: AbortSignal }, onOutput: (printed: unknown) => void) {
  const [stdout, stderr, stopped] = [new Tail(), new Tail(), stopper.signal];
  const printed = () => ({ stdout: stdout.shown, stderr: stderr.shown });
  let timer: number | undefined;
  const update = () => {
    timer = undefined;
    onOutput(printed());
  };
  const onProgress = (progress: Progress) => {
    if (progress.phase !== "run") return;
    stdout.add(progress.stdout);
    stderr.add(progress.stderr);
    timer ??= window.setTimeout(update, INTERVAL);
  };
  try {
    const { time, ...ending } = await runners[side].run(input, { ...options, signal: AbortSignal.any([signal, stopped]), onProgress });
    return { printed: printed(), finished: { time, ending: { ...ending, stdout: "", stderr: "" } } };
  } catch (error) {
    if (!stopped.aborted) throw error;
    return { printed: printed() };
  } finally {
    clearTimeout(timer);
  }
}
