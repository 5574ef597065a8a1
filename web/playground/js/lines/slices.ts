// Long loops on the page's thread, which let keys and frames in between.
import { sleep } from "../page.js";

/** How many milliseconds a key may have to wait. */
const SLICE = 5;

export async function inSlices<T>(items: Iterable<T>, signal: AbortSignal, visit: (item: T, index: number) => void): Promise<void> {
  let [index, deadline] = [0, performance.now() + SLICE];
  for (const item of items) {
    visit(item, index++);
    if (index % 256 > 0 || performance.now() < deadline) continue;
    await sleep(0);
    signal.throwIfAborted();
    deadline = performance.now() + SLICE;
  }
}
