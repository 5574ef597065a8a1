/** Keeps the values that were used last, up to a total weight. The very last one stays whatever it weighs. */
export class Cache<T> {
  readonly #entries = new Map<string, { value: T; weight: number }>();
  readonly #capacity: number;
  #weight = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get(key: string): T | undefined {
    const entry = this.#entries.get(key);
    if (entry) this.set(key, entry.value, entry.weight);
    return entry?.value;
  }

  set(key: string, value: T, weight: number): void {
    this.#delete(key);
    this.#weight += weight;
    for (const oldest of this.#entries.keys()) {
      if (this.#weight <= this.#capacity) break;
      this.#delete(oldest);
    }
    this.#entries.set(key, { value, weight });
  }

  #delete(key: string): void {
    this.#weight -= this.#entries.get(key)?.weight ?? 0;
    this.#entries.delete(key);
  }
}
