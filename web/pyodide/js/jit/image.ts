// What the linker knows of a file, be it an object or a side module.
import type { Signature } from "./binary.js";
import type { Process } from "./process.js";

export type Callable = (...args: unknown[]) => unknown;

export interface Sym {
  name: string;
  /** An item is a global, a table or a tag, which has no address. */
  kind: "function" | "data" | "item";
  binding: "local" | "strong" | "weak";
  isDefined: boolean;
  /** The type of a function that the file defines or calls. */
  signature?: Signature;
  /** The index of a function, which its aliases share. */
  index?: number;
  /** Where data lies in the file's memory, or a function among the file's own table slots. */
  offset?: number;
  /** The size of a variable that starts as zeros. If that is weak, it may be a `common` one. */
  zeros?: number;
}

export interface Image {
  /** All that it defines, and all that it needs. */
  symbols: Sym[];
  size: number;
  alignment: number;
  /** How many table slots it fills by itself. */
  slots: number;
  constructors: { priority: number; symbol: Sym }[];
  /** Writes its data, and gives the functions and items that it defines. It runs none of their code. */
  load(placement: Placement): Map<Sym, unknown>;
}

/** Where an image goes, and what its symbols stand for. */
export interface Placement {
  process: Process;
  memoryBase: number;
  tableBase: number;
  /** Whether the image's own definition counts, and no other has taken its place. */
  isOwn(symbol: Sym): boolean;
  address(symbol: Sym): number;
  /** What to import for a function or an item. */
  value(symbol: Sym): unknown;
}

export const FUNCTION_TABLE = "__indirect_function_table";

/** Whether an import is a global that holds the address of the symbol of its name. */
export function isAddressImport({ module }: { module: string }): boolean {
  return module === "GOT.mem" || module === "GOT.func";
}

export function global(value: number, isMutable: number): WebAssembly.Global {
  return new WebAssembly.Global({ value: "i32", mutable: isMutable !== 0 }, value);
}

export function table(size: number): WebAssembly.Table {
  return new WebAssembly.Table({ element: "anyfunc", initial: size });
}
