// A document that this tab has open, which saves itself after each change.
import { afterTyping } from "../typing.js";
import * as database from "./database.js";
import { type Content, type Entry, randomId, type Saved, type Settings, type Work } from "./format.js";
import { claim, type Release } from "./locks.js";
import { Recipes } from "./recipes.js";
import * as rescue from "./rescue.js";

/** How many milliseconds saving waits, so that the result of a key comes first. */
const PAUSE = 100;
/** From this many characters, saving takes so long that it also waits for a pause in the typing. */
const LARGE_INPUT = 100_000;
/** After how many milliseconds a failed save is tried again. */
const RETRY = 3000;

/** `forked`: another tab has saved the document meanwhile, so this tab's version has become a new one. */
export type Listener = (document: Document, event: "edited" | "forked" | "saved" | "failed") => void;

interface Characters {
  readonly length: number;
  toString(): string;
}

export interface Opening {
  /** What the database may hold. It is empty for a new document. */
  bases: rescue.Base[];
  isSaved: boolean;
  release: Release | undefined;
  /** The key of an older format that this document takes the place of. */
  supersedes?: string;
}

export class Document {
  entry: Entry;
  settings: Settings;
  /** Why the last attempt to save failed. */
  failure: string | undefined;
  /** The editor's text is only joined into a string when that is needed. */
  #input: Characters;
  #inputHistory: () => unknown;
  #recipes: Recipes;
  readonly #opening: Opening;
  readonly #listener: Listener;
  // Changes are counted. The others are the counts at the last edit, and that the two kinds of storage have.
  #changes: number;
  #edited: number;
  #saved = 0;
  #rescued = 0;
  #isWriting = false;
  #saving: Promise<void> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor({ entry, content }: Saved, opening: Opening, listener: Listener) {
    ({ input: this.#input, settings: this.settings } = content);
    this.entry = entry;
    this.#inputHistory = () => content.inputHistory;
    this.#recipes = new Recipes(content.recipeHistory);
    this.#opening = opening;
    this.#listener = listener;
    this.#edited = this.#changes = opening.isSaved ? 0 : 1;
  }

  get input(): string {
    return (this.#input = String(this.#input));
  }

  get inputHistory(): unknown {
    return this.#inputHistory();
  }

  get canUndo(): boolean {
    return this.#recipes.history.done.length > 0;
  }

  get canRedo(): boolean {
    return this.#recipes.history.undone.length > 0;
  }

  get customPipeline(): string | undefined {
    return this.#recipes.history.custom?.pipeline;
  }

  get isSaved(): boolean {
    return this.#saved === this.#changes;
  }

  /** `history` is only called when it is needed. */
  setInput(input: Characters, history: () => unknown): void {
    [this.#input, this.#inputHistory] = [input, history];
    this.edit();
  }

  setSettings(settings: Settings): void {
    const isEdit = this.#recipes.record(this.settings, settings);
    this.settings = settings;
    if (isEdit) this.edit();
    else this.#changed();
  }

  /** Undoes or redoes a change of the pipelines or their tuning, and gives the settings. */
  travel(isRedo: boolean): Settings {
    const recipe = this.#recipes.travel(this.settings, isRedo);
    if (recipe) {
      this.settings = { ...this.settings, ...recipe, step: undefined };
      this.edit();
    }
    return this.settings;
  }

  /** The settings with the pipeline that a preset replaced. */
  withCustomPipeline(): Settings {
    return { ...this.settings, entries: undefined, ...this.#recipes.history.custom, step: undefined };
  }

  /** Starts again from `work`. It is for documents that were never edited. */
  reset({ input, settings }: Work): void {
    [this.#input, this.settings] = [input, settings];
    this.amend({ changed: Date.now() });
  }

  /** Makes it the document that a new tab begins with. */
  choose(): void {
    this.entry = { ...this.entry, used: Date.now() };
    this.#changed();
  }

  edit(fields?: Partial<Entry>): void {
    this.amend({ isEdited: true, changed: Date.now(), used: Date.now(), ...fields });
    this.#listener(this, "edited");
  }

  amend(fields: Partial<Entry>): void {
    this.entry = { ...this.entry, revision: randomId(), pipeline: this.settings.pipeline.slice(0, 200), ...fields };
    this.#changed();
    this.#edited = this.#changes;
  }

  #changed(): void {
    this.#changes++;
    this.#saveAfter(PAUSE);
  }

  #saveAfter(milliseconds: number): void {
    this.#timer ??= setTimeout(async () => {
      if (this.#input.length >= LARGE_INPUT) await afterTyping();
      await this.save();
    }, milliseconds);
  }

  #snapshot(): Saved {
    const content: Content = { input: this.input, settings: this.settings, inputHistory: this.inputHistory, recipeHistory: this.#recipes.history };
    return { entry: this.entry, content };
  }

  /** Never rejects: `failure` tells. */
  save(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return (this.#saving = Promise.resolve(this.#saving).then(() => this.#saveNow()));
  }

  async #saveNow(): Promise<void> {
    if (this.isSaved) return;
    const [opening, changes, { id, revision }] = [this.#opening, this.#changes, this.entry];
    const [before, written] = [opening.bases, { revision, input: this.input }];
    [opening.bases, this.#isWriting] = [[...before, written], true];
    try {
      const isWritten = await database.write(this.#snapshot(), opening.bases.map((it) => it.revision), opening.supersedes);
      opening.bases = isWritten ? [written] : before;
      // A tab that has only looked around has nothing to keep.
      if (!isWritten && before[0]?.revision !== revision) return await this.#fork();
      [this.#saved, this.failure, opening.supersedes] = [changes, undefined, undefined];
      if (this.#rescued <= changes) rescue.forget(id);
    } catch (error) {
      opening.bases = before;
      this.failure = (error as Error | null)?.name === "QuotaExceededError" ? "the browser's storage is full" : "the browser's storage is blocked or failing";
      this.#saveAfter(RETRY);
    } finally {
      this.#isWriting = false;
    }
    this.#listener(this, this.failure ? "failed" : "saved");
  }

  async #fork(): Promise<void> {
    const [old, id] = [this.entry.id, randomId()];
    const release = await claim(id);
    this.#opening.release?.();
    Object.assign(this.#opening, { bases: [], release });
    this.entry = { ...this.entry, id, name: `${this.entry.name} (other version)` };
    this.#listener(this, "forked");
    await this.#saveNow();
    if (!this.failure) rescue.forget(old);
  }

  /** For when the page may go at any moment. Gives whether every edit is safe. */
  rescue(): boolean {
    if (this.isSaved) return true;
    const { bases } = this.#opening;
    const isKept = rescue.keep(this.#snapshot(), bases, bases.length > Number(this.#isWriting));
    if (isKept) this.#rescued = this.#changes;
    void this.save();
    return isKept || !this.entry.isEdited || this.entry.deleted !== undefined || this.#edited <= this.#saved;
  }

  /** Lets other tabs have it. What is not saved by now is given up. */
  async close(): Promise<void> {
    this.#saved = this.#changes;
    await this.save();
    this.#saved = this.#changes;
    this.#opening.release?.();
  }
}
