// Keeps work in IndexedDB, and decides what a visit opens. Work on a link is kept apart, so the draft is never touched.
import { createStore, get, set } from "idb-keyval";
import { decodeFragment, encodeFragment, isLink } from "./links.js";

const VERSION = 1;

interface Saved {
  version: number;
  work: unknown;
  /** The link that the work began as. */
  fragment?: string;
}

let store: ReturnType<typeof createStore> | undefined;
const database = () => (store ??= createStore("llathe", "work"));
/** The version is in the key too, so that an older playground cannot overwrite what a newer one saved. */
const key = (isShared: boolean) => `${isShared ? "link" : "draft"}-v${VERSION}`;

async function load(isShared: boolean): Promise<Saved | undefined> {
  try {
    const saved = await get<Saved>(key(isShared), database());
    return saved?.version === VERSION ? saved : undefined;
  } catch {
    // Storage is blocked. The first save says so.
    return undefined;
  }
}

/** Whether the fragment is one that Share put there for the draft. */
function isOwnLink(): boolean {
  return history.state === "own";
}

export async function loadDraft(): Promise<unknown> {
  return (await load(false))?.work;
}

let isFirstLoad = true;

/** The work in the address, if there is any. A reload keeps the edits that were made to it. */
export async function loadLink(): Promise<unknown> {
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const isReturn = isFirstLoad && visit?.type !== "navigate";
  isFirstLoad = false;
  if (!isLink(location.hash) || isOwnLink()) return undefined;
  const edited = isReturn ? await load(true) : undefined;
  return edited?.fragment === location.hash ? edited.work : decodeFragment(location.hash);
}

export async function save(work: unknown, isShared: boolean): Promise<void> {
  // The address no longer says what is on the page.
  if (isOwnLink()) leaveLink();
  await set(key(isShared), { version: VERSION, work, ...(isShared && { fragment: location.hash }) }, database());
}

export function leaveLink(): void {
  history.replaceState(null, "", location.pathname + location.search);
}

/** Browsers refuse addresses that are much longer. */
const LONGEST_LINK = 2_000_000;

export async function share(work: unknown, isShared: boolean): Promise<string> {
  const link = new URL(await encodeFragment(work), location.href).href;
  if (link.length > LONGEST_LINK) throw new Error("The input is too large for a link.");
  if (!isShared) history.replaceState("own", "", link);
  return link;
}

export function onLinkChange(listener: () => void): void {
  addEventListener("hashchange", listener);
}
