import type { Handle } from "../bindings.js";
import { Engine } from "../engine/engine.js";
import { loadWasm } from "../engine/load.js";
import { usageError } from "../errors.js";
import { type Sources, toInputs } from "../sources.js";
import { ModuleState } from "./state.js";
import { type Constant, editModule, type GlobalValue, handleIn, IrFunction, wrap } from "./values.js";

/** Modules have an engine to themselves, so that a fault in `optimize` or `compile` does not take them along. */
let engine: Engine | undefined;
let moduleCount = 0;

const modules = new WeakMap<ModuleState, Module>();

/** A module of IR that can be inspected and edited. Only parsing is asynchronous. */
export class Module {
  /** @internal */
  readonly state: ModuleState;

  private constructor(state: ModuleState) {
    this.state = state;
    modules.set(state, this);
  }

  /** Reads and verifies a module. Several sources are linked into one. */
  static async parse(sources: Sources): Promise<Module> {
    const inputs = toInputs(sources);
    const wasm = await loadWasm(["objects"]);
    if (!engine || engine.isBroken) engine = new Engine(...wasm);
    const id = moduleCount++;
    engine.call({ openModule: { id } }, inputs);
    return new Module(new ModuleState(engine, id));
  }

  /** @internal */
  static of(state: ModuleState): Module {
    return modules.get(state) ?? new Module(state);
  }

  get triple(): string {
    return this.state.operate<string>("triple");
  }

  get dataLayout(): string {
    return this.state.operate<string>("dataLayout");
  }

  /** Every variable, alias and function, in order. */
  get globals(): GlobalValue[] {
    return this.state.operate<Handle[]>("globals").map((handle) => wrap(this.state, handle) as GlobalValue);
  }

  /** Every function, declared or defined. */
  get functions(): IrFunction[] {
    return this.globals.filter((global) => global instanceof IrFunction);
  }

  /** The global with this name, given without the `@`. */
  getGlobal(name: string): GlobalValue | undefined {
    const handle = this.state.operate<Handle | null>({ find: name });
    return handle ? (wrap(this.state, handle) as GlobalValue) : undefined;
  }

  getFunction(name: string): IrFunction | undefined {
    const global = this.getGlobal(name);
    return global instanceof IrFunction ? global : undefined;
  }

  /** The constant that IR spells as `text`, with its type: `i32 7`, `ptr null`, `[2 x i8] c"hi"`. */
  constant(text: string): Constant | GlobalValue {
    return wrap(this.state, this.state.operate<Handle>({ constant: text })) as Constant | GlobalValue;
  }

  /** Declares a function of a type such as `i32 (ptr, ...)`. Adding a block defines it. */
  addFunction(name: string, type: string): IrFunction {
    return editModule(this.state, { addFunction: [name, type] })[0] as IrFunction;
  }

  /** Defines a global variable. */
  addVariable(name: string, initializer: Constant | GlobalValue, { constant = false } = {}): GlobalValue {
    const handle = handleIn(this.state, initializer);
    return editModule(this.state, { addVariable: [name, handle, constant] })[0] as GlobalValue;
  }

  /** Throws unless the module is valid. Edits may leave it invalid for a while, but no pipeline runs on it then. */
  verify(): void {
    this.state.operate("verify");
  }

  /** The module as text, which `compile` takes. */
  toString(): string {
    return this.state.operate<string>("print");
  }

  /** Frees the module now. Otherwise that happens when it has been garbage collected. */
  close(): void {
    if (this.state.isInPass) throw usageError("a pass cannot close the module that it runs on");
    this.state.close();
  }
}
