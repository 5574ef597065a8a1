// The names that the units of an engine define, and which definition each stands for.
import type { Definition } from "./unit.js";

export class SymbolTable {
  /** The last of each list counts. The others are there for when that is removed. */
  readonly #candidates = new Map<string, Definition[]>();

  get(name: string): Definition | undefined {
    return this.#candidates.get(name)?.at(-1);
  }

  add(definition: Definition): void {
    const { name, binding } = definition.symbol;
    if (binding === "local") return;
    const candidates = this.#candidates.get(name) ?? [];
    const current = candidates.at(-1);
    if (!current || binding === "strong" || (outgrows(definition, current) && !current.unit.isLinked)) candidates.push(definition);
    else candidates.unshift(definition);
    this.#candidates.set(name, candidates);
  }

  remove(definition: Definition): void {
    const candidates = this.#candidates.get(definition.symbol.name) ?? [];
    const index = candidates.indexOf(definition);
    if (index >= 0) candidates.splice(index, 1);
  }
}

/** Whether both may be the same `common` variable, of which the first needs more room. */
export function outgrows({ symbol }: Definition, { symbol: other }: Definition): boolean {
  return other.binding === "weak" && symbol.zeros !== undefined && other.zeros !== undefined && symbol.zeros > other.zeros;
}
