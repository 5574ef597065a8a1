// When files are fetched: the first result goes before all else, and what has failed is tried again.

/** For how many milliseconds nothing follows the first result, unless the visitor does something. */
const HEAD_START = 1500;
/** The shortest and the longest pause before another attempt, in milliseconds. */
const [SHORTEST, LONGEST] = [1000, 30_000];

function signal(): [Promise<void>, () => void] {
  let give: () => void = () => undefined;
  return [new Promise<void>((resolve) => (give = resolve)), give];
}

const [result, noteResult] = signal();
const [demand, noteDemand] = signal();
export { noteDemand, noteResult };

/** What is fetched without being asked for waits for this. */
export const afterFirstResult = result.then(() => Promise.race([demand, new Promise((resolve) => setTimeout(resolve, HEAD_START))]));

/** An error of the kind that the package gives a failed download. The application tries those again. */
export function loadFailure(message: string): Error {
  return Object.assign(new Error(message), { kind: "load" });
}

/** Waits until another attempt may succeed, after so many have failed. */
export function beforeRetry(failures: number): Promise<void> {
  const over = new AbortController();
  return new Promise<void>((resolve) => {
    setTimeout(resolve, Math.min(SHORTEST * 1.5 ** (failures - 1), LONGEST));
    for (const event of ["online", "focus"]) addEventListener(event, () => resolve(), { signal: over.signal });
  }).finally(() => over.abort());
}
