// A page that is being left cannot wait for IndexedDB. What is not yet saved then goes to localStorage, which is
// synchronous but small, and the next visit takes it from there.
import { commonEnds } from "../text.js";
import { type Saved, VERSION } from "./format.js";

const PREFIX = `llathe-unsaved-v${VERSION}/`;

/** A revision that the database may hold. */
export interface Base {
  revision: string;
  input: string;
}

interface Rescued extends Saved {
  revisions: string[];
  /** How many characters at each end are left out of the input, as all those revisions have them. */
  head: number;
  tail: number;
}

/** Gives whether it could. `isStored` says that the database holds one of `bases` for sure. */
export function keep({ entry, content }: Saved, bases: Base[], isStored: boolean): boolean {
  const attempt = (head: number, tail: number, inputHistory: unknown) => {
    const input = content.input.slice(head, content.input.length - tail);
    const rescued: Rescued = { entry, content: { ...content, input, inputHistory }, revisions: bases.map((it) => it.revision), head, tail };
    try {
      localStorage.setItem(PREFIX + entry.id, JSON.stringify(rescued));
      return true;
    } catch {
      return false;
    }
  };
  if (attempt(0, 0, content.inputHistory)) return true;
  if (!isStored) return attempt(0, 0, undefined);
  const [head, tail] = commonEnds(content.input, ...bases.map((base) => base.input));
  return attempt(head, tail, content.inputHistory) || attempt(head, tail, undefined);
}

function read(id: string): Rescued | null {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + id) ?? "null") as Rescued | null;
  } catch {
    // Storage is blocked, or this is damaged. Neither may keep the stored document from opening.
    return null;
  }
}

/** What was rescued of a document, of which the database holds `stored`. */
export function recover(id: string, stored: Saved | undefined): (Saved & { bases: Base[] }) | undefined {
  const rescued = read(id);
  if (!rescued) return undefined;
  const { entry, content, revisions, head, tail } = rescued;
  if (!stored && head + tail > 0) return undefined;
  const base = stored?.content.input ?? "";
  const input = base.slice(0, head) + content.input + base.slice(base.length - tail);
  return { entry, content: { ...content, input }, bases: revisions.map((revision) => ({ revision, input: base })) };
}

export function forget(id: string): void {
  if (ids().includes(id)) localStorage.removeItem(PREFIX + id);
}

export function ids(): string[] {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? [key.slice(PREFIX.length)] : []));
  } catch {
    // Storage is blocked, so nothing was rescued.
    return [];
  }
}
