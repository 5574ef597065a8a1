// Which document this tab shows. The application asks for things here, and is told when the status has changed.
import { decodeFragment, encodeFragment, isLink } from "../links.js";
import { disassemble } from "../compiler.js";
import { readFile } from "../page.js";
import { advance, documentInAddress, lastUsed, stamp } from "./address.js";
import { OLD_KEYS, readOld } from "./database.js";
import { Document } from "./document.js";
import type { Origin, Settings, Work } from "./format.js";
import { claim, claimed } from "./locks.js";
import * as rescue from "./rescue.js";
import { comesFrom, isListed, Shelf, tidyName } from "./shelf.js";

/** How many milliseconds the page from before a reload gets to let go of its document. */
const HANDOVER = 600;
/** The same for a page that has rescued its changes, and so is likely to be closing. */
const CLOSING = 3000;
/** Browsers refuse addresses that are much longer. */
const LONGEST_LINK = 2_000_000;

interface Example extends Work {
  file: string;
}

interface Notice {
  text: string;
  isError?: boolean;
  /** A file of source code, for which the application gives the command that makes IR. */
  source?: string | undefined;
  offer?: { label: string; accept: () => void };
}

/** The application's part: it completes settings or refuses them, and gives the example to begin with. */
let application: { readSettings: (settings: unknown) => Settings | undefined; first: Example };
let listener: (() => void) | undefined;
let shown: Document;
let notice: Notice | undefined;
const counts = { openings: 0, requests: 0, finished: 0, returns: 0 };
let queue = Promise.resolve();

// Later, as the application may be in the middle of its own change.
const tell = () => queueMicrotask(() => listener?.());

const shelf = new Shelf((document, event) => {
  if (document === shown && (event === "edited" || event === "forked")) {
    lastUsed(document.entry.id);
    // Unless the visitor has just gone elsewhere.
    if (counts.requests === counts.finished || documentInAddress() === document.entry.id) stamp(document.entry.id);
  }
  if (event === "forked") notice = { text: `Another tab changed this document too. Both are kept, and this one is now “${document.entry.name}”.` };
  if (event !== "edited") tell();
});

/** Requests are served one after another. */
function request(work: () => Promise<unknown>): Promise<void> {
  counts.requests++;
  tell();
  return (queue = queue.then(async () => {
    await work().catch((error: unknown) => (notice = { text: (error as Error).message, isError: true }));
    await shelf.putAway(shown);
    counts.finished++;
    tell();
  }));
}

function show(document: Document, message?: Notice): void {
  [shown, notice] = [document, message];
  counts.openings++;
  tell();
}

/** Shows a document because the visitor chose it. */
function choose(document: Document): void {
  show(document);
  document.choose();
  lastUsed(document.entry.id);
  advance(document.entry.id);
}

/** Gives whether there is such a document. Of one that another tab has open, this tab gets a copy. */
async function showStored(id: string | undefined, patience = 0): Promise<boolean> {
  if (id === undefined) return false;
  const document = await shelf.take(id, rescue.ids().includes(id) ? CLOSING : patience);
  if (document === "elsewhere") {
    const original = (await shelf.entries()).find((entry) => entry.id === id);
    const copy = original && (await shelf.copy(id, { kind: "copy", key: id }));
    if (copy) show(copy, isListed(original) ? { text: `“${original.name}” is open in another tab, so this is a copy of it.` } : undefined);
    return Boolean(copy);
  }
  if (!document || document.entry.deleted !== undefined) return false;
  if (document !== shown) show(document);
  return true;
}

function addExample({ file, ...work }: Example): Promise<Document> {
  return shelf.add(stem(file), work, { kind: "example", key: file });
}

async function showLatest(): Promise<void> {
  const entries = (await shelf.entries()).filter((entry) => entry.deleted === undefined && (entry.isEdited || entry.origin?.kind !== "copy"));
  for (const id of [lastUsed(), ...entries.sort((a, b) => b.used - a.used).map((entry) => entry.id)]) {
    if (await showStored(id)) return;
  }
  show(await addExample(application.first));
}

const stem = (file: string) => file.replace(/(.)\.[^.]*$/, "$1");

/** A link ends in the checksum of all that it holds. */
const linkOrigin = (fragment: string): Origin => ({ kind: "link", key: `${fragment.length} ${fragment.slice(-64)}` });

/** Links and drafts of version 1 have the name among the settings. */
function unpack(packed: unknown): { name: string; work: Work } | undefined {
  const { input, settings: given = {} } = (packed ?? {}) as { input?: unknown; settings?: { name?: unknown } | null };
  const settings = application.readSettings(given);
  if (typeof input !== "string" || !settings) return undefined;
  return { name: typeof given?.name === "string" ? given.name : "input", work: { input, settings } };
}

async function showLink(fragment: string): Promise<void> {
  const [unpacked, origin] = [unpack(await decodeFragment(fragment)), linkOrigin(fragment)];
  if (!unpacked) throw new Error("it holds something else than work");
  const edited = (await shelf.entries()).find((entry) => entry.isEdited && comesFrom(entry, origin));
  const message = edited && {
    text: `This is the link as it was sent. Your changes to it are in “${edited.name}”.`,
    offer: { label: "Open my changes", accept: () => open(edited.id) },
  };
  show(await shelf.add(unpacked.name, unpacked.work, origin), message);
}

async function followAddress(): Promise<void> {
  const [{ hash, href }, id, isFirst] = [location, documentInAddress(), counts.openings === 0];
  try {
    if (!(await showStored(id, isFirst ? HANDOVER : 0))) await (isLink(hash) ? showLink(hash) : isFirst && showLatest());
  } catch (cause) {
    if (isFirst) await showLatest();
    throw new Error(`The ${isLink(hash) ? "link" : "document"} cannot be opened: ${(cause as Error).message}.`, { cause });
  }
  if (location.href === href && documentInAddress() === id) stamp(shown.entry.id, href);
}

async function adoptOldWork(): Promise<void> {
  for (const key of OLD_KEYS) {
    const release = await claim(key);
    const old = release && (await readOld(key).catch(() => undefined));
    const unpacked = old && unpack(old.work);
    if (unpacked) {
      const name = old.fragment ? `${unpacked.name} (from a link)` : unpacked.name;
      const document = await shelf.add(name, unpacked.work, old.fragment ? linkOrigin(old.fragment) : undefined, key);
      document.edit(old.fragment ? { used: 0 } : {});
      await document.save();
    }
    release?.();
  }
}

export async function start(readSettings: typeof application.readSettings, first: Example): Promise<void> {
  application = { readSettings, first };
  const rescueAll = () => Array.from(shelf.held, (document) => document.rescue()).every(Boolean);
  addEventListener("beforeunload", (event) => rescueAll() || event.preventDefault());
  addEventListener("pagehide", rescueAll);
  // A phone may end a hidden page without another word.
  addEventListener("visibilitychange", () => document.hidden && rescueAll());
  addEventListener("popstate", () => void request(followAddress));
  // Another tab may have changed the list meanwhile.
  addEventListener("focus", () => {
    counts.returns++;
    tell();
  });
  void request(adoptOldWork);
  await request(followAddress);
  void request(() => shelf.eraseExpired(shown));
}

export function watch(onChange: () => void): void {
  listener = onChange;
  tell();
}

export function current(): Document {
  return shown;
}

export function status() {
  const unsaved = [...shelf.held].find(({ failure }) => failure)?.failure;
  const { openings, requests, finished, returns } = counts;
  return { openings, listVersion: finished + returns, isBusy: finished < requests, name: shown.entry.name, notice, unsaved };
}

export function acceptOffer(): void {
  const offer = notice?.offer;
  dismiss();
  offer?.accept();
}

export function dismiss(): void {
  notice = undefined;
  tell();
}

async function rows() {
  const [entries, locked] = [await shelf.entries(), await claimed()];
  const held = new Map(Array.from(shelf.held, (document) => [document.entry.id, document]));
  const time = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  return entries.filter((entry) => isListed(entry) || entry.deleted !== undefined || entry.id === shown.entry.id).map(({ id, name, pipeline, changed, deleted }) => ({
    id,
    name,
    pipeline,
    time: time.format(deleted ?? changed),
    isDeleted: deleted !== undefined,
    isShown: id === shown.entry.id,
    isElsewhere: locked.has(id) && !held.has(id),
    isUnsaved: Boolean(held.get(id)?.failure),
  }));
}

export function list() {
  const result = queue.then(rows);
  queue = result.then(() => shelf.putAway(shown), () => undefined);
  return result;
}

export function open(id: string): void {
  void request(async () => {
    if (!(await showStored(id))) throw new Error("That document has been deleted.");
    if (shown.entry.id === id) shown.choose();
    lastUsed(shown.entry.id);
    advance(shown.entry.id);
  });
}

export function openEmpty(settings: Settings): void {
  void request(async () => choose(await shelf.add("", { input: "", settings })));
}

export function openExample(example: Example): void {
  void request(async () => {
    show(await addExample(example));
    advance(shown.entry.id);
  });
}

const isSource = ({ name }: File) => /\.(c|cc|cpp|cxx|h|hpp|rs|py)$/i.test(name);

export function openFiles(list: FileList, settings: Settings): void {
  const files = Array.from(list);
  void request(async () => {
    const refusals: string[] = [];
    for (const file of files) {
      const reading = isSource(file) ? Promise.reject(new Error("it is source code, and llathe reads LLVM IR")) : readFile(file, disassemble);
      const input = await reading.catch((error: unknown) => void refusals.push(`${file.name} cannot be opened: ${(error as Error).message}.`));
      if (input !== undefined) choose(await shelf.add(stem(file.name), { input, settings }));
    }
    if (refusals.length > 0) notice = { text: refusals.join(" "), isError: true, source: files.find(isSource)?.name };
  });
}

/** Adds a document that was made from another, and shows it or offers to. */
export function addDerived(name: string, work: Work, text: string, isOpened: boolean): void {
  void request(async () => {
    const document = await shelf.add(name, work);
    document.edit();
    if (isOpened) choose(document);
    notice = { text, ...(!isOpened && { offer: { label: "Open it", accept: () => open(document.entry.id) } }) };
  });
}

export function duplicate(id: string): void {
  void request(async () => {
    const copy = await shelf.copy(id);
    if (copy) choose(copy);
  });
}

function change(id: string, work: (document: Document) => unknown): void {
  void request(async () => {
    const document = await shelf.take(id);
    if (document === "elsewhere") throw new Error("That document is open in another tab, and can only be changed there.");
    if (!document) throw new Error("That document has been erased.");
    await work(document);
  });
}

export function rename(id: string, name: string): void {
  change(id, (document) => document.amend({ name: tidyName(name), isEdited: true }));
}

/** Takes its name from a document that is no longer an example, unless the visitor gave it that name. */
export function leaveExample(file: string): void {
  change(shown.entry.id, async (document) => {
    if (document.entry.name.replace(/ \(\d+\)$/, "") === stem(file)) document.amend({ name: await shelf.freeName("") });
  });
}

export function remove(id: string): void {
  change(id, async (document) => {
    const wasShown = document === shown;
    document.amend({ deleted: Date.now() });
    if (wasShown) {
      await showLatest();
      stamp(shown.entry.id);
    }
    notice = { text: `“${document.entry.name}” was deleted.`, offer: { label: "Undo", accept: () => restore(id, wasShown) } };
  });
}

export function restore(id: string, isOpened = false): void {
  change(id, (document) => {
    document.amend({ deleted: undefined, isEdited: true });
    notice = undefined;
    if (isOpened) choose(document);
  });
}

export function eraseDeleted(): void {
  notice = undefined;
  void request(() => shelf.erase(({ deleted }) => deleted !== undefined));
}

export async function share(): Promise<string> {
  const { entry, input, settings } = shown;
  const link = new URL(await encodeFragment({ input, settings: { ...settings, name: entry.name } }), location.href).href;
  if (link.length > LONGEST_LINK) throw new Error("The input is too large for a link.");
  if (entry.revision === shown.entry.revision) stamp(entry.id, link);
  return link;
}
