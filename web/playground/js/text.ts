/** How many characters all these texts share at their start, and then at their end. */
export function commonEnds(text: string, ...others: string[]): [head: number, tail: number] {
  const shortest = Math.min(text.length, ...others.map((other) => other.length));
  const shared = (most: number, at: (text: string, count: number) => number) => others.reduce((most, other) => {
    let count = 0;
    while (count < most && at(text, count) === at(other, count)) count++;
    return count;
  }, most);
  const head = shared(shortest, (text, count) => text.charCodeAt(count));
  return [head, shared(shortest - head, (text, count) => text.charCodeAt(text.length - 1 - count))];
}
