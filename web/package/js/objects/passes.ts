// Pass managers, and passes that are written in JavaScript.
import type { Handle, PipelineOptions, PipelinePlan } from "../bindings.js";
import type { RemarkKind, Report, Tuning } from "../common.js";
import { decode } from "../engine/engine.js";
import { usageError } from "../errors.js";
import { Module } from "./module.js";
import type { ModuleState } from "./state.js";
import { handleIn, type Instruction, IrFunction, wrap } from "./values.js";

export type Level = "O0" | "O1" | "O2" | "O3" | "Os" | "Oz";

export type RunOptions = Omit<PipelineOptions, "passes" | "tuning">;

/** What a running pass can reach. */
export interface PassContext {
  /** A function pass can look up globals and make constants, but cannot print the module or reach other bodies. */
  readonly module: Module;
  /** Adds to the statistic `pass.counter`. */
  count(counter: string, amount?: number): void;
  remark(kind: RemarkKind, place: Instruction, message: string): void;
  /** Ends the pipeline with success. In a function pass, the other functions still get the rest of the group. */
  completePipeline(): void;
}

interface PassBase {
  /** Its name in pipeline text. */
  name: string;
  /** Passes that are put before it, unless their result still holds. */
  requires?: string[];
  /** Runs once before the pass, and may edit the module: to declare a function that it will call, say. */
  initialize?(module: Module, context: PassContext): void;
  /** Runs once after the pass, unless that failed. */
  finalize?(module: Module, context: PassContext): void;
}

export interface FunctionPass extends PassBase {
  runOnFunction(fn: IrFunction, context: PassContext): void;
}

export interface ModulePass extends PassBase {
  runOnModule(module: Module, context: PassContext): void;
}

/**
 * A pass in JavaScript. It must be synchronous. If it throws or leaves invalid IR, what it worked on is put back, and
 * the run throws a `LlatheError` of the kind `pass`.
 */
export type Pass = FunctionPass | ModulePass;

/** Makes pass managers that share a level, tuning options and passes in JavaScript. */
export class PassBuilder {
  /** @internal */
  readonly settings: { level: Level; tuning: Tuning };
  /** @internal */
  readonly passes: Pass[] = [];

  constructor({ level = "O2", tuning = {} }: { level?: Level; tuning?: Tuning } = {}) {
    this.settings = { level, tuning };
  }

  /** Lets pipeline text name a pass. */
  register(pass: Pass): this {
    if (typeof pass?.name !== "string" || !("runOnFunction" in pass || "runOnModule" in pass)) {
      throw usageError("a pass needs a `name`, and `runOnFunction` or `runOnModule`");
    }
    if (this.passes.includes(pass)) return this;
    if (this.passes.some(({ name }) => name === pass.name)) throw usageError(`a pass named \`${pass.name}\` is already registered`);
    this.passes.push(pass);
    return this;
  }

  /** A manager with the passes of pipeline text, or else the level's default pipeline. */
  modulePassManager(passes?: string): ModulePassManager {
    return new ModulePassManager(this, passes);
  }

  /** A manager with the passes of pipeline text, or else the part of the level's pipeline that simplifies a function. */
  functionPassManager(passes?: string): FunctionPassManager {
    return new FunctionPassManager(this, passes);
  }
}

/** Passes in order. Their names are checked when they are run. */
export abstract class PassManager {
  readonly #builder: PassBuilder;
  readonly #parts: PipelinePlan["parts"];

  /** @internal */
  constructor(builder: PassBuilder, passes: string | undefined) {
    this.#builder = builder;
    this.#parts = [[passes ?? null, null]];
  }

  /** Appends pipeline text, or a pass, which is registered if it is not yet. */
  add(passes: string | Pass): this {
    this.#parts.push([this.#text(passes), null]);
    return this;
  }

  /** Like `add`, but right after the first step whose pass is named `anchor`. */
  insertAfter(anchor: string, passes: string | Pass): this {
    this.#parts.push([this.#text(passes), anchor]);
    return this;
  }

  #text(passes: string | Pass): string {
    if (typeof passes === "string") return passes;
    this.#builder.register(passes);
    return passes.name;
  }

  /** @internal */
  runOn(state: ModuleState, fn: Handle | null, options: RunOptions): Report {
    if (state.isInPass) throw usageError("a pass cannot start a pipeline on the module that it runs on");
    const { level, tuning } = this.#builder.settings;
    const scripts = new Scripts(state, [...this.#builder.passes]);
    const plan: PipelinePlan = { level, parts: this.#parts, scripts: scripts.infos, function: fn, options: { ...options, tuning } };
    const json = JSON.stringify(plan);
    // An unfinished module is refused while its values can still be used to finish it.
    state.operate("verify");
    state.expireValues();
    const reply = state.engine.use((bindings) => bindings.runPipeline(state.id, json, scripts));
    try {
      return decode<Report>(reply, scripts.thrown);
    } catch (error) {
      state.expireUndoneGlobals();
      throw error;
    }
  }
}

export class ModulePassManager extends PassManager {
  /** Runs the passes on a module. `changed` in the report says whether they did anything. */
  run(module: Module, options: RunOptions = {}): Report {
    if (!(module instanceof Module)) throw usageError("expected a module");
    return this.runOn(module.state, null, options);
  }
}

/** Holds only function, loop and analysis passes. */
export class FunctionPassManager extends PassManager {
  /** Initializes the passes, runs them on one function, and finalizes them. */
  run(fn: IrFunction, options: RunOptions = {}): Report {
    if (!(fn instanceof IrFunction)) throw usageError("expected a function");
    if (fn.isDeclaration) throw usageError("the function has no body");
    return this.runOn(fn.state, fn.handle, options);
  }
}

/** The passes in JavaScript of one run, as `Scripts` in `src/objects/pipeline.rs` asks for them. */
class Scripts {
  readonly #state: ModuleState;
  readonly #passes: Pass[];
  thrown: ErrorOptions | undefined;

  constructor(state: ModuleState, passes: Pass[]) {
    this.#state = state;
    this.#passes = passes;
  }

  get infos(): PipelinePlan["scripts"] {
    return this.#passes.map((pass) => ({
      name: pass.name,
      onModule: !("runOnFunction" in pass),
      initialize: pass.initialize !== undefined,
      finalize: pass.finalize !== undefined,
      requires: pass.requires ?? [],
    }));
  }

  run(index: number, stage: "initialize" | "run" | "finalize", fn: number | undefined, operate: (json: string) => string) {
    const state = this.#state;
    try {
      state.inPass(operate, () => {
        const result = this.#call(this.#passes[index] as Pass, stage, fn);
        if (!(result instanceof Promise)) return;
        // What is left of it will find its values stale.
        result.catch(() => undefined);
        throw new TypeError("a pass must be synchronous");
      });
    } catch (cause) {
      this.thrown = { cause };
    }
    // There is no going back into a broken engine, even if the pass caught the error.
    if (state.engine.isBroken) throw this.thrown?.cause ?? usageError("the pass went on after a fault");
    return this.thrown && describe(this.thrown.cause);
  }

  #call(pass: Pass, stage: "initialize" | "run" | "finalize", fn: number | undefined): unknown {
    const state = this.#state;
    const module = Module.of(state);
    const context: PassContext = {
      module,
      count: (counter, amount = 1) => void state.operate({ count: [counter, amount] }),
      remark: (kind, place, message) => void state.operate({ remark: [kind, handleIn(state, place), message] }),
      completePipeline: () => void state.operate("completePipeline"),
    };
    if (stage !== "run") return pass[stage]?.(module, context);
    if (!("runOnFunction" in pass)) return pass.runOnModule(module, context);
    return pass.runOnFunction(wrap(state, ["function", fn ?? 0, 0]) as IrFunction, context);
  }
}

/** Anything can be thrown, even an object that cannot be made a string. */
function describe(thrown: unknown): string {
  try {
    return String(thrown);
  } catch {
    return "it threw";
  }
}
