import type { Ending, Warning } from "../bindings.js";

export interface RunResult extends Ending {
  /** In milliseconds, without building the program. */
  time: number;
}

/** How much is known of one change to one function. */
export type Verdict =
  /** The new version refines the old one on every input. */
  | { verdict: "proved" }
  /** It does so on every input that repeats no loop of the old version more often than `iterations`. */
  | { verdict: "bounded"; iterations: number }
  /** It did so on the inputs that were tried. `reason` says why there is no proof. */
  | { verdict: "tested"; reason: string }
  /** Nothing is known. `reason` says why it was not run. */
  | { verdict: "skipped"; reason: string }
  /** There is a counterexample. */
  | { verdict: "wrong" };

/** One change to one function, and the verdict on it. */
export type CheckedChange = Verdict & {
  /** The pass that made it and its position, if a pipeline was checked. */
  pass: string | null;
  step: number | null;
  /** Empty if a pass on the whole module was skipped. */
  function: string;
  /** Whether either version has a loop. */
  loops: boolean;
  /** On how many inputs the two versions were compared. */
  inputs: number;
};

/** How many changed functions got each verdict. A function counts once for each step that changed it. */
export interface CheckTally {
  /** The functions whose two versions were compared, by running them or by a proof. */
  checked: number;
  /** Those of them that were proved. */
  proved: number;
  /** Those of them that were proved up to a number of iterations only. */
  bounded: number;
  /** The functions that were not compared, by the reason. */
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
  /** The input as the options of `run`, with the name of each version in its module. */
  replay: { invoke: [string, string]; args: string[]; define: string[] };
}

export interface CheckReport extends CheckTally {
  /** The counts of each step that changed something, by its position. */
  steps: Record<number, CheckTally>;
  /** The verdict on each change, in the order in which they were made. */
  changes: CheckedChange[];
  /** Empty if no difference was found. */
  counterexamples: Counterexample[];
  warnings: Warning[];
}
