// What is stored of a document. Any change but a new optional field needs a new version, and a way in for the old one.

/** It is in every key, so that an older playground cannot overwrite what a newer one saved. */
export const VERSION = 2;

/** The part of `Settings` in `src/state.rs` that decides the results. The rest only chooses what is shown. */
export interface Recipe {
  pipeline: string;
  entries?: unknown;
  secondPipeline: string;
  tuning: unknown;
  ignoreOptnone: boolean;
  verifyEach: boolean;
}

export interface Settings extends Recipe {
  step?: number | undefined;
}

/** What a link holds, and what a document begins as. */
export interface Work {
  input: string;
  settings: Settings;
}

export interface RecipeHistory {
  done: Recipe[];
  undone: Recipe[];
  /** The pipeline that a preset last took the place of. */
  custom?: Pick<Recipe, "pipeline" | "entries">;
}

export interface Content extends Work {
  /** The editor's own record of its undo history and its selection. */
  inputHistory?: unknown;
  recipeHistory?: RecipeHistory;
}

export interface Origin {
  kind: "example" | "link" | "copy";
  /** Which one of its kind. */
  key: string;
}

/** What the list needs, which is stored apart from the content. Times are in milliseconds since 1970. */
export interface Entry {
  id: string;
  name: string;
  origin?: Origin | undefined;
  isEdited: boolean;
  /** Another one after each edit. A tab only saves over a revision that it knows. */
  revision: string;
  changed: number;
  /** When it was last edited or chosen, or 0. A new tab begins with the latest. */
  used: number;
  deleted?: number | undefined;
  /** The start of its pipeline. */
  pipeline: string;
}

export interface Saved {
  entry: Entry;
  content: Content;
}

/** `crypto.randomUUID` is missing over plain HTTP. */
export function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (word) => word.toString(36)).join("-");
}
