// Work that nobody is waiting for stays out of the way of typing, as it may take the core that the result needs.

/** How many milliseconds without an edit count as a pause. */
const PAUSE = 500;

let lastEdit = -Infinity;

export function noteEdit(): void {
  lastEdit = performance.now();
}

export async function afterTyping(): Promise<void> {
  for (let left; (left = lastEdit + PAUSE - performance.now()) > 0; ) await new Promise((resolve) => setTimeout(resolve, left));
}
