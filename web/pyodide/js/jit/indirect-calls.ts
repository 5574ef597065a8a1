// Keeps the number of instances that import Pyodide's table of functions small.
//
// Each of them slows every change of the table, and V8 before version 12 gives each a copy of it: about a megabyte. So
// after the first few, an object's `call_indirect` becomes a call of a function that all share, one for each signature.
import { Kind, Op, Section, type WasmFile } from "./binary.js";
import { FUNCTION_TABLE } from "./image.js";
import { INDEX_SIZE, type Linking, patch, type Relocation } from "./linking.js";

export class IndirectCalls {
  readonly #code: Uint8Array;
  /** The index of the type in each `call_indirect`. */
  readonly #calls: Relocation[];
  /** Whether the code does anything else with the table, or has other tables. */
  readonly needTable: boolean;

  constructor(file: WasmFile, { inCode, symbols }: Linking) {
    this.#code = file.contents(Section.Code);
    const follows = (opcode: number) => inCode.filter((it) => it.meaning === "type" && this.#code[it.offset - 1] === opcode);
    this.#calls = follows(Op.CallIndirect);
    const inCalls = new Set(this.#calls.map(({ offset }) => offset + INDEX_SIZE));
    const namesTable = ({ meaning, target }: Relocation) => meaning === "index" && symbols[target]?.name === FUNCTION_TABLE;
    this.needTable =
      follows(Op.ReturnCallIndirect).length > 0 ||
      file.importsOf(Kind.Table).length > 1 ||
      file.ids.includes(Section.Table) ||
      inCode.some((it) => namesTable(it) && !inCalls.has(it.offset));
  }

  /** The indices of the types that are called. */
  get types(): number[] {
    return [...new Set(this.#calls.map(({ target }) => target))];
  }

  /** Has the calls go to the functions from `first` on, one for each of `types`. Those take the slot last. */
  redirect(first: number): void {
    const functions = new Map(this.types.map((type, position) => [type, first + position]));
    for (const call of this.#calls) {
      const table = call.offset + INDEX_SIZE;
      this.#code[call.offset - 1] = Op.Call;
      patch(this.#code, call, functions.get(call.target) ?? 0);
      this.#code.fill(Op.Nop, table, table + ((this.#code[table] ?? 0) < 0x80 ? 1 : INDEX_SIZE));
    }
  }
}
