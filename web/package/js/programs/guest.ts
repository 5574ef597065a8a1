// A compiled module with llathe's C library behind its imports.
import type { Halt, WasmContents, WasmImport } from "../bindings.js";
import type { Engine } from "../engine/engine.js";
import { LlatheError } from "../errors.js";

/** A program's streams and files. @internal */
export interface Console {
  /** Says whether the stream took the bytes. */
  print(descriptor: number, bytes: Uint8Array): boolean;
  /** Takes a piece of an invoked function's result, or the contents of the memory of this name. What it does not keep is printed. */
  keep(text: string, name?: string): boolean;
  /** The next piece of standard input, which is empty at its end. */
  input(): Uint8Array;
  /** What `Files` in `src/library.rs` asks for, if the program has any. */
  readonly files?: object | undefined;
  /** Each variable as `NAME=VALUE`. */
  readonly environment?: string[];
}

const LETTERS: Record<string, string> = { i32: "i", i64: "I", f32: "f", f64: "F" };

/** What `Guest` in `src/library.rs` asks for. @internal */
export class Guest implements Console {
  readonly #engine: Engine;
  readonly #console: Console;
  readonly #contents: WasmContents;
  #exports: WebAssembly.Exports = {};
  /** What a function that the library called has thrown. It must not unwind through the library. */
  #thrown: { cause: unknown } | undefined;
  /** The milliseconds that the entry has spent on reporting, which are not the program's own. */
  overhead = 0;

  constructor(engine: Engine, console: Console, contents: WasmContents) {
    this.#engine = engine;
    this.#console = console;
    this.#contents = contents;
  }

  /** The library's functions for the imports that `given` lacks. */
  imports(given: WebAssembly.Imports = {}): WebAssembly.Imports {
    const all = new Map<string, Map<string, WebAssembly.ImportValue>>();
    for (const entry of this.#contents.imports) {
      const own = Object.hasOwn(given, entry.module) ? given[entry.module] : undefined;
      const value = own && Object.hasOwn(own, entry.name) ? own[entry.name] : undefined;
      all.set(entry.module, (all.get(entry.module) ?? new Map()).set(entry.name, value ?? this.#routine(entry)));
    }
    return Object.fromEntries([...all].map(([name, members]) => [name, Object.fromEntries(members)]));
  }

  attach({ exports }: WebAssembly.Instance): void {
    this.#exports = exports;
    const heapBase = (exports.__heap_base as WebAssembly.Global | undefined)?.value ?? this.memorySize();
    const errno = (exports["llathe.errno"] as (() => number) | undefined)?.();
    this.#engine.use(({ openLibrary }) => {
      openLibrary(heapBase, this.#contents.sourceTarget ?? "", errno);
    });
    (exports["llathe.initialize"] as (() => void) | undefined)?.();
  }

  /** Runs the exit handlers and flushes the streams. */
  finish(): void {
    (this.#exports.__wasm_call_dtors as (() => void) | undefined)?.();
    this.#conclude(this.#engine.use(({ finishLibrary }) => finishLibrary(this)));
  }

  /** Runs a whole program. */
  run(entry: string): Halt {
    try {
      const exitCode = (this.#exports[entry] as () => number)();
      this.finish();
      return { message: "", exitCode };
    } catch (error) {
      if (error instanceof LlatheError && error.kind === "program") return { ...(error.cause as Halt) };
      if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) {
        return { message: `the program trapped: ${error.message}` };
      }
      throw error;
    } finally {
      if (!this.#engine.isBroken) {
        this.#engine.use(({ closeLibrary }) => {
          closeLibrary();
        });
      }
    }
  }

  #routine({ module, name, params, results }: WasmImport) {
    const types = params.map((type) => LETTERS[type] ?? "F").join("");
    const known = module === "env" ? name : `${module}.${name}`;
    const routine = (...args: (number | bigint)[]) => {
      const slots = new DataView(new ArrayBuffer(8 * args.length + 8));
      args.forEach((arg, index) => {
        if (typeof arg === "bigint") slots.setBigInt64(8 * index, arg, true);
        else slots.setFloat64(8 * index, arg, true);
      });
      this.#conclude(this.#engine.use(({ callLibrary }) => callLibrary(known, types, new Uint8Array(slots.buffer), this)));
      if (results[0] === "i64") return slots.getBigInt64(0, true);
      return results[0] === "i32" ? slots.getInt32(0, true) : slots.getFloat64(0, true);
    };
    if (!["llathe.print", "llathe.watch", "llathe.report"].includes(known)) return routine;
    return (...args: number[]) => {
      const start = performance.now();
      routine(...args);
      this.overhead += performance.now() - start;
    };
  }

  #conclude(json: string | undefined): void {
    const thrown = this.#thrown;
    this.#thrown = undefined;
    if (thrown) throw thrown.cause;
    if (json === undefined) return;
    const cause = JSON.parse(json) as Halt;
    throw new LlatheError({ kind: "program", message: cause.message, exitCode: cause.exitCode }, { cause });
  }

  #guarded<T>(work: () => T, failed: T): T {
    try {
      return work();
    } catch (cause) {
      this.#thrown ??= { cause };
      return failed;
    }
  }

  get #memory(): WebAssembly.Memory | undefined {
    return this.#exports.memory as WebAssembly.Memory | undefined;
  }

  memorySize(): number {
    return this.#memory?.buffer.byteLength ?? 0;
  }

  grow(pages: number): boolean {
    try {
      return this.#memory?.grow(pages) !== undefined;
    } catch {
      return false;
    }
  }

  read(address: number, bytes: Uint8Array): void {
    if (this.#memory) bytes.set(new Uint8Array(this.#memory.buffer, address, bytes.length));
  }

  write(address: number, bytes: Uint8Array): void {
    if (this.#memory) new Uint8Array(this.#memory.buffer).set(bytes, address);
  }

  call(index: number, args: Float64Array): number | undefined {
    const table = this.#exports.__indirect_function_table as WebAssembly.Table | undefined;
    // Only a destructor of Numba's has an argument that is not a pointer: its second, a size.
    const isWide = this.#contents.sourceTarget?.startsWith("wasm32") === false;
    const values = Array.from(args, (arg, at) => (isWide && args.length === 3 && at === 1 ? BigInt(arg) : arg));
    return this.#guarded(() => {
      const entry = table?.get(index) as ((...values: unknown[]) => number | undefined) | null | undefined;
      if (!entry) throw new WebAssembly.RuntimeError("the C library was given a pointer that names no function");
      return entry(...values) ?? 0;
    }, undefined);
  }

  print(descriptor: number, bytes: Uint8Array): boolean {
    return this.#guarded(() => this.#console.print(descriptor, bytes), false);
  }

  keep(text: string, name?: string): boolean {
    return this.#console.keep(text, name);
  }

  input(): Uint8Array {
    return this.#guarded(() => this.#console.input(), new Uint8Array());
  }

  get files(): object | undefined {
    return this.#console.files;
  }

  get environment(): string[] {
    return this.#console.environment ?? [];
  }
}
