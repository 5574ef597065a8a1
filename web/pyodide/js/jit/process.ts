// Pyodide as the process that code is loaded into: its memory, its table of functions, and its symbols.
import { Refusal, type Signature } from "./binary.js";
import { dispatch, key, wrap } from "./calls.js";
import { findResultType, fitArguments, fitResult, ZERO } from "./from-python.js";
import type { Callable } from "./image.js";
import type { StackBounds } from "./stack-checks.js";

/** What is used of Emscripten's `Module`. Names that start with `_` are functions of C. */
interface Emscripten {
  memory: WebAssembly.Memory;
  wasmTable: WebAssembly.Table;
  /** What JavaScript calls for each slot, and so what `ctypes` calls. */
  wasmTableMirror: (Callable | undefined)[];
  resolveGlobalSymbol(name: string): { sym?: unknown };
  addFunction(fn: unknown, signature?: string): number;
  stackSave(): number;
  stackRestore(pointer: number): void;
  stringToUTF8OnStack(text: string): number;
  ExitStatus: new () => unknown;
  _calloc(count: number, size: number): number;
  _emscripten_stack_get_base(): number;
  _emscripten_stack_get_end(): number;
  _free(address: number): void;
  _PyErr_SetString(type: number, message: number): void;
  _PyGILState_Ensure(): number;
  _PyGILState_Release(state: number): void;
  _PyGILState_GetThisThreadState(): number;
  _PyThreadState_GetUnchecked(): number;
}

/** Growing the table takes time for each instance that has imported it, so it grows by many slots at once. */
const TABLE_STEP = 1024;
/** How many objects may import the table although they could do without. See `indirect-calls.ts`. */
const TABLE_IMPORTS = 32;
/** How much of the stack is kept for what is not checked: small frames of leaves, and the functions of the interpreter. */
const STACK_MARGIN = 256 * 1024;
/** Where a `PyThreadState` of CPython 3.14 has `py_recursion_remaining`. */
const RECURSION_REMAINING = 32;

export class Process {
  readonly #module: Emscripten;
  readonly memory: WebAssembly.Memory;
  readonly table: WebAssembly.Table;
  /** These never change: to switch stacks, Pyodide copies their contents. */
  readonly stack: StackBounds;
  #nextSlot = 0;
  #endOfSlots = 0;
  #tableImports = 0;
  readonly #dispatchers = new Map<string, Callable>();
  #words: Int32Array;
  readonly #retired = new Map<string, [Callable, Callable]>();

  constructor(module: Emscripten) {
    this.#module = module;
    [this.memory, this.table] = [module.memory, module.wasmTable];
    this.stack = { low: module._emscripten_stack_get_end() + STACK_MARGIN, high: module._emscripten_stack_get_base() };
    this.#words = new Int32Array(this.memory.buffer);
  }

  /** What the interpreter, or a library that was loaded globally, has under a name. */
  item(name: string): unknown {
    return name in Object.prototype ? undefined : this.#module.resolveGlobalSymbol(name).sym;
  }

  address(name: string): { address: number; isData: boolean } | undefined {
    const item = this.item(name);
    if (item instanceof WebAssembly.Global) return { address: item.value >>> 0, isData: true };
    if (typeof item !== "function") return undefined;
    return { address: this.#module.addFunction(item, (item as { sig?: string }).sig), isData: false };
  }

  functionAt(address: number): Callable | undefined {
    return (address < this.table.length && (this.table.get(address) as Callable | null)) || undefined;
  }

  admitsImportOfTable(): boolean {
    return this.#tableImports++ < TABLE_IMPORTS;
  }

  /** What stands in for `call_indirect` in code that does not import the table. */
  dispatcher(signature: Signature): Callable {
    const dispatcher = this.#dispatchers.get(key(signature)) ?? dispatch(signature, this.table);
    this.#dispatchers.set(key(signature), dispatcher);
    return dispatcher;
  }

  /** Gives zeroed memory. */
  allocate(size: number): number {
    const address = size < 2 ** 32 ? this.#module._calloc(1, size) >>> 0 : 0;
    if (address === 0) throw new Refusal(`there is no room for the ${size} bytes of a module's variables`);
    return address;
  }

  free(address: number): void {
    this.#module._free(address);
  }

  /** Gives the first of some empty slots. */
  reserveSlots(count: number): number {
    if (this.#nextSlot + count > this.#endOfSlots) {
      this.#nextSlot = this.table.grow(count + TABLE_STEP);
      this.#endOfSlots = this.table.length;
    }
    return (this.#nextSlot += count) - count;
  }

  /** WebAssembly calls the function itself. For `ctypes`, a trap in it becomes an exception of Python's. */
  fillSlot(slot: number, fn: Callable, name: string, signature: Signature): void {
    this.table.set(slot, fn);
    this.#module.wasmTableMirror[slot] = this.#forPython(fn, `@${name}`, signature);
  }

  /** The slot is not used again, as its number may still be around. */
  retireSlot(slot: number, signature: Signature): void {
    let pair = this.#retired.get(key(signature));
    if (!pair) {
      const refuse = wrap(signature, () => {
        throw new Error("its execution engine has been closed");
      });
      this.#retired.set(key(signature), (pair = [refuse, this.#forPython(refuse, "a function", signature)]));
    }
    this.table.set(slot, pair[0]);
    this.#module.wasmTableMirror[slot] = pair[1];
  }

  /** Calls generated code. If that is cut short in a way that the interpreter survives, this throws a `Refusal`. */
  run(fn: Callable, what: string, args: unknown[]): unknown {
    const module = this.#module;
    const [stack, thread, depth] = [module.stackSave(), module._PyThreadState_GetUnchecked(), this.#pythonDepth()];
    try {
      return fn(...args);
    } catch (error) {
      const isEnd = error instanceof module.ExitStatus || (error as { pyodide_fatal_error?: boolean }).pyodide_fatal_error;
      // Frames of Python's that were unwound, or a GIL that has changed hands, cannot be put right.
      if (isEnd || thread !== module._PyThreadState_GetUnchecked() || depth !== this.#pythonDepth()) throw error;
      const message = error instanceof Error ? error.message : "nothing caught its exception";
      const reason = module.stackSave() < this.stack.low ? "stack overflow" : message;
      module.stackRestore(stack);
      throw new Refusal(`the call of ${what} failed: ${reason}`);
    }
  }

  #forPython(fn: Callable, what: string, signature: Signature): Callable {
    return (...args) => {
      try {
        const result = this.run(fn, what, fitArguments(args, signature, what));
        const expected = () => findResultType((address) => this.#word(address), this.#module.stackSave(), args.length);
        return fitResult(result, signature, what, expected);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.#raise(error.message);
        return ZERO;
      }
    };
  }

  #raise(message: string): void {
    const module = this.#module;
    const [stack, gil] = [module.stackSave(), module._PyGILState_Ensure()];
    const type = this.#word((this.item("PyExc_RuntimeError") as WebAssembly.Global).value);
    module._PyErr_SetString(type, module.stringToUTF8OnStack(message));
    module._PyGILState_Release(gil);
    module.stackRestore(stack);
  }

  #pythonDepth(): number {
    return this.#word(this.#module._PyGILState_GetThisThreadState() + RECURSION_REMAINING);
  }

  #word(address: number): number {
    // Growing the memory has emptied the view.
    if (this.#words.length === 0) this.#words = new Int32Array(this.memory.buffer);
    return this.#words[address >>> 2] ?? 0;
  }
}
