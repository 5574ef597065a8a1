// The link between the objects of one module and the module itself, which lives in an engine.
import type { Handle, Operation } from "../bindings.js";
import { decode, type Engine } from "../engine/engine.js";
import { LlatheError } from "../errors.js";
import type { Value } from "./values.js";

const abandoned = new FinalizationRegistry<() => void>((free) => free());

function freeing(engine: Engine, id: number): () => void {
  return () => {
    if (!engine.isBroken) engine.use((bindings) => bindings.closeModule(id));
  };
}

export class ModuleState {
  readonly engine: Engine;
  readonly id: number;
  /** While a pass in JavaScript runs, the module can be reached only through that pass. */
  #operateInPass: ((operation: string) => string) | undefined;
  // An object is good for as long as it is the one that these have for its handle.
  readonly #globals = new Map<string, Value>();
  readonly #others = new Map<string, Value>();

  constructor(engine: Engine, id: number) {
    this.engine = engine;
    this.id = id;
    abandoned.register(this, freeing(engine, id), this);
  }

  get isInPass(): boolean {
    return this.#operateInPass !== undefined;
  }

  operate<T>(operation: Operation): ReturnType<typeof decode<T>> {
    const json = JSON.stringify(operation);
    return decode<T>(this.engine.use((bindings) => this.#operateInPass?.(json) ?? bindings.operate(this.id, json)));
  }

  /** The one object for a handle, so that `===` compares values. */
  intern(handle: Handle, make: () => Value): Value {
    const [table, key] = [this.#table(handle), handle.join()];
    const value = table.get(key) ?? make();
    table.set(key, value);
    return value;
  }

  requireCurrent(handle: Handle, value: Value): void {
    if (this.#table(handle).get(handle.join()) === value) return;
    const message = "this value is out of date, as passes have run since it was looked up, or its module is closed";
    throw new LlatheError({ kind: "stale", message });
  }

  /** Passes may number a body's values anew, and delete what a constant refers to. Globals keep their numbers. */
  expireValues(): void {
    this.#others.clear();
  }

  /** The globals that a failed pass added are undone, and their numbers will be given out again. */
  expireUndoneGlobals(): void {
    const left = new Set(this.operate<Handle[]>("globals").map((handle) => handle.join()));
    for (const key of this.#globals.keys()) if (!left.has(key)) this.#globals.delete(key);
  }

  inPass(operate: (operation: string) => string, work: () => void): void {
    this.#operateInPass = operate;
    try {
      work();
    } finally {
      this.#operateInPass = undefined;
      this.expireValues();
    }
  }

  close(): void {
    abandoned.unregister(this);
    freeing(this.engine, this.id)();
    this.#globals.clear();
    this.expireValues();
  }

  #table([kind]: Handle): Map<string, Value> {
    return kind === "function" || kind === "global" ? this.#globals : this.#others;
  }
}
