// All documents: those in storage, and those that this tab holds because they are open or could not be saved.
import * as database from "./database.js";
import { Document, type Listener, type Opening } from "./document.js";
import { type Entry, type Origin, randomId, type Saved, type Work } from "./format.js";
import { claim } from "./locks.js";
import * as rescue from "./rescue.js";

/** For how many milliseconds a deleted document is kept, and one that is not listed. */
const KEPT = 30 * 24 * 3600 * 1000;
const LONGEST_NAME = 100;

/** An example or a tab's copy that was only looked at would clutter the list. */
export function isListed({ isEdited, origin }: Entry): boolean {
  return isEdited || !origin || origin.kind === "link";
}

export function comesFrom(entry: Entry, origin: Origin): boolean {
  return entry.origin?.kind === origin.kind && entry.origin.key === origin.key && entry.deleted === undefined;
}

export function tidyName(name: string): string {
  return Array.from(name.trim().slice(0, 2 * LONGEST_NAME)).slice(0, LONGEST_NAME).join("") || "untitled";
}

function freeName(name: string, entries: Entry[]): string {
  const taken = entries.filter((entry) => isListed(entry) && entry.deleted === undefined).map((entry) => entry.name);
  const stem = name.replace(/ \(\d+\)$/, "");
  for (let count = 2; taken.includes(name); count++) name = `${stem} (${count})`;
  return name;
}

export class Shelf {
  readonly held = new Set<Document>();
  readonly #listener: Listener;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  #hold(saved: Saved, opening: Opening): Document {
    const document = new Document(saved, opening, this.#listener);
    this.held.add(document);
    return document;
  }

  /** The latest first. */
  async entries(): Promise<Entry[]> {
    for (const id of rescue.ids()) await this.take(id);
    // If storage is blocked, saving says so.
    const stored = await database.readEntries().catch(() => []);
    const all = new Map([...stored, ...Array.from(this.held, ({ entry }) => entry)].map((entry) => [entry.id, entry]));
    return [...all.values()].sort((a, b) => b.changed - a.changed);
  }

  /** `name`, or one like it that no listed document has. */
  async freeName(name: string): Promise<string> {
    return freeName(tidyName(name), await this.entries());
  }

  /** Makes a document this tab's to change. */
  async take(id: string, patience = 0): Promise<Document | "elsewhere" | undefined> {
    const own = [...this.held].find(({ entry }) => entry.id === id);
    if (own) return own;
    const release = await claim(id, patience);
    if (!release) return "elsewhere";
    const stored = await database.read(id).catch(() => undefined);
    const rescued = rescue.recover(id, stored);
    if (rescued) return this.#hold(rescued, { bases: rescued.bases, isSaved: false, release });
    if (!stored) return void release();
    return this.#hold(stored, { bases: [{ revision: stored.entry.revision, input: stored.content.input }], isSaved: true, release });
  }

  /** A new document with the work of another, whichever tab has that open. */
  async copy(id: string, origin?: Origin): Promise<Document | undefined> {
    const source = await this.take(id);
    if (source instanceof Document) return this.add(source.entry.name, source, origin);
    const stored = await database.read(id).catch(() => undefined);
    const saved = rescue.recover(id, stored) ?? stored;
    return saved && this.add(saved.entry.name, saved.content, origin);
  }

  /** A document that begins as `work`. One of the same origin that nobody has edited is used again. */
  async add(name: string, work: Work, origin?: Origin, supersedes?: string): Promise<Document> {
    const entries = await this.entries();
    for (const { id } of entries.filter((entry) => origin && !supersedes && !entry.isEdited && comesFrom(entry, origin))) {
      const twin = await this.take(id);
      if (!(twin instanceof Document) || twin.entry.isEdited) continue;
      twin.reset(work);
      return twin;
    }
    const id = randomId();
    const entry = { id, name: freeName(tidyName(name), entries), origin, isEdited: false, revision: "", changed: 0, used: 0, pipeline: "" };
    const content = { input: work.input, settings: work.settings };
    const document = this.#hold({ entry, content }, { bases: [], isSaved: false, release: await claim(id), supersedes });
    document.amend({ changed: Date.now() });
    return document;
  }

  /** Removes for good those that `isGone` picks, unless another tab has them open. */
  async erase(isGone: (entry: Entry) => boolean): Promise<void> {
    for (const { id } of (await this.entries()).filter(isGone)) {
      const document = await this.take(id);
      if (!(document instanceof Document) || !isGone(document.entry)) continue;
      await document.close();
      this.held.delete(document);
      rescue.forget(id);
      await database.erase(id).catch(() => undefined);
    }
  }

  eraseExpired(but: Document): Promise<void> {
    const since = (entry: Entry) => entry.deleted ?? (isListed(entry) ? Infinity : entry.changed);
    return this.erase((entry) => entry.id !== but.entry.id && since(entry) < Date.now() - KEPT);
  }

  /** Saves all, and lets go of those that are then safe. */
  async putAway(but: Document | undefined): Promise<void> {
    for (const document of this.held) {
      await document.save();
      if (document === but || !document.isSaved) continue;
      this.held.delete(document);
      await document.close();
    }
  }
}
