import type { Ending, Warning } from "../bindings.js";

export interface RunResult extends Ending {
  /** What an invoked function of a compiled program returned. It is printed to `stdout` too. */
  result?: string;
  /** In milliseconds. For a compiled program, this leaves out compiling it. */
  time: number;
}

/** How many changed functions were run, and how many were not. A function counts once for each step that changed it. */
export interface CheckTally {
  /** The functions that both versions of ran to their end on at least one input. */
  checked: number;
  /** The others, by the reason. */
  skipped: Record<string, number>;
  /** The inputs on which two versions were compared. */
  inputs: number;
}

/** An input on which a function does, after a change, what it could not do before. */
export interface Counterexample {
  /** The pass that made the change and its position, if a pipeline was checked. */
  pass: string | null;
  step: number | null;
  function: string;
  /** The arguments, and the memory that was made up, one fact in each line. */
  input: string[];
  before: string;
  after: string;
  /** The change, as a unified diff. */
  diff: string;
}

export interface CheckReport extends CheckTally {
  /** The counts of each step that changed something, by its position. */
  steps: Record<number, CheckTally>;
  /** Empty if no difference was found, which proves nothing. */
  counterexamples: Counterexample[];
  warnings: Warning[];
}
