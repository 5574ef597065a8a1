// What was looked at in one trace is fetched together with the next. After a key, a view can then be painted once, in
// place of once for each answer that it waits for.
import type { Control, Trace } from "llathe/worker";

/** A longer input is slow enough for its result to be shown first. */
export const SMALL_INPUT = 50_000;

/** A function's snapshot at a step, or without one its history. */
interface Question {
  name: string;
  step?: number | undefined;
}

/** A diff asks for a history and two snapshots. */
const REMEMBERED = 3;

let questions: Question[] = [];

export async function lookAhead(trace: Trace, inputSize: number, control: Control): Promise<Trace> {
  const fetch = (index: number, step: number | undefined, control?: Control) =>
    step === undefined ? trace.history(index, control) : trace.snapshot(index, step, control);
  const answers = new Map<string, unknown>();
  for (const { name, step } of inputSize < SMALL_INPUT ? questions : []) {
    const index = trace.functions.findIndex((it) => it.name === name);
    if (index >= 0 && (step ?? 0) < trace.steps.length) answers.set([index, step].join(), await fetch(index, step, control));
  }
  questions = [];
  const ask = async (index: number, step: number | undefined, control?: Control) => {
    questions = [...questions, { name: trace.functions[index]?.name ?? "", step }].slice(-REMEMBERED);
    return answers.get([index, step].join()) ?? fetch(index, step, control);
  };
  return { ...trace, snapshot: ask, history: (index: number, control?: Control) => ask(index, undefined, control) } as Trace;
}
