// Documents in IndexedDB.
import { createStore, promisifyRequest, type UseStore } from "idb-keyval";
import { type Content, type Entry, type Saved, VERSION } from "./format.js";

const [ENTRY, CONTENT] = [`entry-v${VERSION}/`, `content-v${VERSION}/`];

let connection: UseStore | undefined;

/** Does all of `work` or none of it. */
async function transact<T>(mode: IDBTransactionMode, work: (store: IDBObjectStore) => Promise<T>): Promise<T> {
  try {
    return await (connection ??= createStore("llathe", "work"))(mode, async (store) => {
      const { transaction } = store;
      const ended = new Promise((resolve) => (transaction.oncomplete = transaction.onabort = resolve));
      const result = await work(store).catch((error: unknown) => {
        if (!transaction.error) transaction.abort();
        throw error;
      });
      if (((await ended) as Event).type === "abort") throw transaction.error ?? new Error("the browser stopped the transaction");
      return result;
    });
  } catch (error) {
    // The next attempt connects anew.
    connection = undefined;
    throw error;
  }
}

const get = <T>(store: IDBObjectStore, key: string) => promisifyRequest<T | undefined>(store.get(key));

export function readEntries(): Promise<Entry[]> {
  return transact("readonly", (store) => promisifyRequest<Entry[]>(store.getAll(IDBKeyRange.bound(ENTRY, `${ENTRY}~`))));
}

export function read(id: string): Promise<Saved | undefined> {
  return transact("readonly", async (store) => {
    const [entry, content] = await Promise.all([get<Entry>(store, ENTRY + id), get<Content>(store, CONTENT + id)]);
    return entry && content && { entry, content };
  });
}

/** Gives false, and writes nothing, if a revision that is not `known` is stored. The key `superseded` is removed. */
export function write({ entry, content }: Saved, known: string[], superseded?: string): Promise<boolean> {
  return transact("readwrite", async (store) => {
    const stored = await get<Entry>(store, ENTRY + entry.id);
    if (stored && !known.includes(stored.revision)) return false;
    store.put(content, CONTENT + entry.id);
    store.put(entry, ENTRY + entry.id);
    if (superseded) store.delete(superseded);
    return true;
  });
}

export function erase(id: string): Promise<void> {
  return transact("readwrite", async (store) => [ENTRY, CONTENT].forEach((prefix) => store.delete(prefix + id)));
}

/** Version 1 had one draft, and the edits to one link. */
export const OLD_KEYS = ["link-v1", "draft-v1"];

export function readOld(key: string): Promise<{ work: unknown; fragment?: string } | undefined> {
  return transact("readonly", (store) => get(store, key));
}
