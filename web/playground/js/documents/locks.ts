// A document is open in one tab at a time. Over plain HTTP there are no locks, and revisions alone keep tabs apart.
const PREFIX = "llathe/";

export type Release = () => void;

/** Gives nothing if another tab has the lock, and keeps it for `patience` milliseconds more. */
export function claim(id: string, patience = 0): Promise<Release | undefined> {
  return new Promise((resolve) => {
    const hold = (lock: Lock | null) => (lock ? new Promise<void>((release) => resolve(release)) : resolve(undefined));
    const signal = patience > 0 ? AbortSignal.timeout(patience) : undefined;
    const request = async () => navigator.locks.request(PREFIX + id, signal ? { signal } : { ifAvailable: true }, hold);
    request().catch(() => resolve(signal?.aborted ? undefined : () => undefined));
  });
}

/** The ids that any tab has claimed, this one too. */
export async function claimed(): Promise<Set<string>> {
  const query = async () => (await navigator.locks.query()).held;
  const held = (await query().catch(() => undefined)) ?? [];
  return new Set(held.map(({ name = "" }) => name.slice(PREFIX.length)));
}
