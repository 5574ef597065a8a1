// The undo history of the pipelines and their tuning.
import type { Recipe, RecipeHistory } from "./format.js";

const MOST_STEPS = 200;

function recipeOf({ pipeline, entries, secondPipeline, tuning, ignoreOptnone, verifyEach }: Recipe): Recipe {
  return { pipeline, entries, secondPipeline, tuning, ignoreOptnone, verifyEach };
}

const isPreset = (pipeline: string) => /^\s*(default<O\w>|-*O\w)\s*$/.test(pipeline);

/** 1 for a typed letter, -1 for an erased one, and else 0. Punctuation is a step of its own, so undo goes by words. */
function keystroke(before: string, after: string): number {
  const [short, long] = before.length < after.length ? [before, after] : [after, before];
  let at = 0;
  while (at < short.length && short[at] === long[at]) at++;
  return /[\w-]/.test(long[at] ?? "") && long.slice(at + 1) === short.slice(at) ? after.length - before.length : 0;
}

export class Recipes {
  history: RecipeHistory;
  #lastKeystroke = 0;

  constructor(history: RecipeHistory = { done: [], undone: [] }) {
    this.history = history;
  }

  /** Gives whether the two differ. */
  record(before: Recipe, after: Recipe): boolean {
    if (JSON.stringify(recipeOf(before)) === JSON.stringify(recipeOf(after))) return false;
    const key = keystroke(before.pipeline, after.pipeline) || 2 * keystroke(before.secondPipeline, after.secondPipeline);
    const { done, custom } = this.history;
    // Text that is being typed towards a preset was never a pipeline.
    const isReplaced = isPreset(after.pipeline) && before.pipeline.trim() !== "" && !/^\s*(default<?\w*>?|-*O?\w?)\s*$/.test(before.pipeline);
    this.history = {
      done: key !== 0 && key === this.#lastKeystroke ? done : [...done.slice(1 - MOST_STEPS), recipeOf(before)],
      undone: [],
      custom: isReplaced ? { pipeline: before.pipeline, entries: before.entries } : custom,
    };
    this.#lastKeystroke = key;
    return true;
  }

  /** The recipe before `now`, or with `isRedo` after it. */
  travel(now: Recipe, isRedo: boolean): Recipe | undefined {
    const [from, to] = isRedo ? (["undone", "done"] as const) : (["done", "undone"] as const);
    const target = this.history[from].at(-1);
    if (!target) return undefined;
    this.history = { ...this.history, [from]: this.history[from].slice(0, -1), [to]: [...this.history[to], recipeOf(now)] };
    this.#lastKeystroke = 0;
    return recipeOf(target);
  }
}
