// The package's functions, over a way to reach a service: on this thread, or in a worker.
import type * as types from "./bindings.js";
import { binaryenSource } from "./engine/binaryen.js";
import type { PartName } from "./engine/parts.js";
import type { Argument, Method, Result } from "./engine/service.js";
import { usageError } from "./errors.js";
import type { CheckReport, RunResult } from "./programs/results.js";
import { isBytes, type Source, type Sources, toInputs } from "./sources.js";
import { createTrace, type Trace } from "./trace.js";

/** How a call is watched and stopped. */
export interface Control {
  /** Makes the call reject with the signal's reason. Only a worker can be stopped at any moment. */
  signal?: AbortSignal | undefined;
  /** Is told when a phase begins, about every 50 ms while passes run, and what a running program prints. */
  onProgress?: ((progress: types.Progress) => void) | undefined;
}

export interface OptimizeOptions extends types.PipelineOptions, Control {}

export interface CompileOptions extends OptimizeOptions, Omit<types.CodeOptions, "wasmOpt"> {
  /** Runs Binaryen on the finished module, with `-O2` or with these flags. It needs the package `binaryen`. */
  wasmOpt?: boolean | readonly string[] | undefined;
}

export interface CheckOptions extends OptimizeOptions, types.CheckOptions {
  /** Checks that this module refines the sources, in place of running a pipeline. */
  against?: Source | undefined;
}

export interface ReduceOptions extends types.PipelineOptions, Omit<types.CheckOptions, "keepGoing">, types.ReduceOptions, Pick<Control, "signal"> {
  /** Gets the best result so far: at the start, at each gain, and about every 50 ms between. */
  onProgress?: ((best: types.Reduced) => void) | undefined;
}

export interface RunProgramOptions extends OptimizeOptions, Omit<types.ProgramOptions, "args"> {
  /** The arguments of `main`. For an invoked function each is a value, or for a pointer text, `i32[1, 2]` or `{i32 1, double 2.5}`. */
  args?: readonly (string | number | bigint | boolean)[] | undefined;
  /** As for `compile`. */
  wasmOpt?: CompileOptions["wasmOpt"];
}

export interface WasmOptOptions extends Control {
  /** Levels such as `-O3` and passes such as `--vacuum`, in order. The default is `-O2`. */
  flags?: readonly string[] | undefined;
}

/** What a run of a pipeline did. */
export interface Report extends types.Summary {
  /** The JSON of the source map, if `compile` was given `sourceMap`. */
  sourceMap?: string;
}

export interface OptimizeResult extends Report {
  /** The optimized module, as text. */
  ir: string;
}

export interface CompileResult extends Report {
  wasm: Uint8Array<ArrayBuffer>;
}

/** The functions of `llathe`, which a worker has too. Bad input rejects with a `LlatheError`. */
export interface Api {
  /** Runs a pipeline of passes, and gives the IR. */
  optimize: (sources: Sources, options?: OptimizeOptions) => Promise<OptimizeResult>;
  /** Runs a pipeline of passes, and gives WebAssembly. */
  compile: (sources: Sources, options?: CompileOptions) => Promise<CompileResult>;
  /**
   * Proves, or else tests, that each step of `passes` keeps every function's meaning. With no `passes`, it compares
   * `@tgt` with `@src`. The first call loads the prover, unless `proofSteps` is 0.
   */
  check: (sources: Sources, options?: CheckOptions) => Promise<CheckReport>;
  /**
   * Shrinks the sources while they show the first fault that `check` finds: a wrong change of one of the `passes`, their
   * failure, or with no `passes` that `@tgt` does what `@src` cannot. It rejects if there is no such fault.
   */
  reduce: (sources: Sources, options?: ReduceOptions) => Promise<types.Reduced>;
  /** Runs `main` or another function with a C library, and gives what it printed. A trap is a result, not an error. */
  run: (sources: Sources, options?: RunProgramOptions) => Promise<RunResult>;
  /** Rejects unless the sources are valid IR that can be linked. */
  verify: (sources: Sources, control?: Control) => Promise<void>;
  /** The passes that pipeline text can name. */
  listPasses: (control?: Control) => Promise<types.PassInfo[]>;
  /** Spells out the presets and requirements of pipeline text. */
  expandPipeline: (passes: string, options?: { tuning?: types.TuningOptions } & Control) => Promise<types.ExpandedPipeline>;
  /** Lists the sections, functions, exports and imports of WebAssembly, with their sizes. */
  inspect: (wasm: Uint8Array, control?: Control) => Promise<types.WasmContents>;
  /** Runs Binaryen on a finished module. It needs the package `binaryen`, which is loaded by the first such call. */
  wasmOpt: (wasm: Uint8Array, options?: WasmOptOptions) => Promise<Uint8Array<ArrayBuffer>>;
  /** Like `optimize`, and tells what each step did. Statistics, timings and remarks are on unless switched off. */
  trace: (sources: Sources, options?: OptimizeOptions) => Promise<Trace>;
}

/**
 * `needs` are the parts that the call may enter.
 * @internal
 */
export type Send = <M extends Method>(method: M, argument: Argument<M>, control?: Control, needs?: PartName[]) => Promise<Result<M>>;

/** Takes the control out of options. The rest is copied, as the caller may change it before the work begins. */
function split<T extends Control>(given: T): [Omit<T, keyof Control>, Control] {
  if (typeof given !== "object") throw usageError("the options must be an object");
  const { signal, onProgress, ...rest } = { ...given };
  return [JSON.parse(JSON.stringify(rest)) as typeof rest, { signal, onProgress }];
}

function copyWasm(wasm: Uint8Array): Uint8Array<ArrayBuffer> {
  if (!isBytes(wasm)) throw usageError("WebAssembly must be given as a Uint8Array");
  return new Uint8Array(wasm);
}

const USUAL_FLAGS = ["-O2"];

function binaryenFlags(wasmOpt: CompileOptions["wasmOpt"]): string[] | undefined {
  if (wasmOpt === true) return USUAL_FLAGS;
  return wasmOpt ? (wasmOpt as string[]) : undefined;
}

/** @internal */
export function createApi(send: Send): Api {
  const wasmOpt: Api["wasmOpt"] = async (wasm, given = {}) => {
    const [{ flags = USUAL_FLAGS }, control] = split(given);
    return send("wasmOpt", { wasm: copyWasm(wasm), flags, source: binaryenSource() }, control);
  };
  return {
    wasmOpt,
    async optimize(sources, given = {}) {
      const [options, control] = split(given);
      return send("optimize", { inputs: toInputs(sources), options }, control);
    },
    async compile(sources, given = {}) {
      const [options, control] = split(given);
      const flags = binaryenFlags(options.wasmOpt);
      const result = await send("compile", { inputs: toInputs(sources), options: { ...options, wasmOpt: flags } }, control);
      if (flags) result.wasm = await wasmOpt(result.wasm, { ...control, flags });
      return result;
    },
    async check(sources, { against, ...given } = {}) {
      const [options, control] = split(given);
      const inputs = toInputs(against === undefined ? sources : [sources, against].flat());
      return send("check", { inputs, options, against: against !== undefined }, control, options.proofSteps === 0 ? [] : ["prover"]);
    },
    async reduce(sources, { onProgress, ...given } = {}) {
      const [{ onlyPass, onlyFunction, maxTries, ...options }, { signal }] = split(given);
      // Between gains only the count of tries is told.
      let best: object = {};
      const control = { signal, onProgress: onProgress && ((news: object) => onProgress({ ...(best = { ...best, ...news }) } as types.Reduced)) };
      return send("reduce", { inputs: toInputs(sources), options, reduce: { onlyPass, onlyFunction, maxTries } }, control, options.proofSteps === 0 ? [] : ["prover"]);
    },
    async run(sources, { args = [], ...given } = {}) {
      const [{ wasmOpt, ...options }, control] = split(given);
      const flags = binaryenFlags(wasmOpt);
      if (options.interpret && flags) throw usageError("`wasmOpt` works on a compiled program, not on an interpreted one");
      const job = { inputs: toInputs(sources), options: { ...options, args: args.map(String) } };
      if (options.interpret) return send("interpret", job, control);
      return send("run", { ...job, binaryen: flags && { flags, source: binaryenSource() } }, control);
    },
    verify: async (sources, control) => send("verify", toInputs(sources), control),
    listPasses: async (control) => send("listPasses", undefined, control),
    async expandPipeline(passes, given = {}) {
      const [{ tuning = {} }, control] = split(given);
      return send("expandPipeline", { passes, tuning }, control);
    },
    inspect: async (wasm, control) => send("inspect", copyWasm(wasm), control),
    async trace(sources, given = {}) {
      const [options, control] = split(given);
      return createTrace(send, { inputs: toInputs(sources), options }, control);
    },
  };
}
