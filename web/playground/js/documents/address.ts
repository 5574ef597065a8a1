// Each entry of the tab's history names its document, so that reloading, Back and Forward come to the right one.
const LAST_USED = "llathe-document";

const bare = () => location.pathname + location.search;

export function documentInAddress(): string | undefined {
  return (history.state as { document?: string } | null)?.document;
}

/** Names a document in the present entry. Without `url`, that loses its link. */
export function stamp(id: string, url = bare()): void {
  if (documentInAddress() !== id || new URL(url, location.href).href !== location.href) history.replaceState({ document: id }, "", url);
}

/** Adds an entry, so that Back leads to the document before. */
export function advance(id: string): void {
  if (documentInAddress() !== id) history.pushState({ document: id }, "", bare());
}

/** The document that this tab last edited or chose, which is set if `id` is given. */
export function lastUsed(id?: string): string | undefined {
  try {
    if (id) sessionStorage.setItem(LAST_USED, id);
    return sessionStorage.getItem(LAST_USED) ?? undefined;
  } catch {
    // Storage is blocked.
    return undefined;
  }
}
