// The package's functions, over a way to reach a service: on this thread, or in a worker.
import type * as types from "./bindings.js";
import type { Argument, Method, Result } from "./engine/service.js";
import { usageError } from "./errors.js";
import { isBytes, type Sources, toInputs } from "./sources.js";
import { createTrace, type Trace } from "./trace.js";

/** How a call is watched and stopped. */
export interface Control {
  /** Makes the call reject with the signal's reason. Only a worker can be stopped at any moment. */
  signal?: AbortSignal | undefined;
  /** Is told when a phase begins, and about every 50 ms while passes run. */
  onProgress?: ((progress: types.Progress) => void) | undefined;
}

export interface OptimizeOptions extends types.PipelineOptions, Control {}

export interface CompileOptions extends OptimizeOptions, types.CodeOptions {}

export interface OptimizeResult extends types.Report {
  /** The optimized module, as text. */
  ir: string;
}

export interface CompileResult extends types.Report {
  wasm: Uint8Array<ArrayBuffer>;
}

/** The functions of `llathe`, which a worker has too. Bad input rejects with a `LlatheError`. */
export interface Api {
  /** Runs a pipeline of passes, and gives the IR. */
  optimize: (sources: Sources, options?: OptimizeOptions) => Promise<OptimizeResult>;
  /** Runs a pipeline of passes, and gives WebAssembly. */
  compile: (sources: Sources, options?: CompileOptions) => Promise<CompileResult>;
  /** Rejects unless the sources are valid IR that can be linked. */
  verify: (sources: Sources, control?: Control) => Promise<void>;
  /** The passes that pipeline text can name. */
  listPasses: (control?: Control) => Promise<types.PassInfo[]>;
  /** Spells out the presets and requirements of pipeline text. */
  expandPipeline: (passes: string, options?: { tuning?: types.Tuning } & Control) => Promise<types.ExpandedPipeline>;
  /** Lists the sections, functions, exports and imports of WebAssembly, with their sizes. */
  inspect: (wasm: Uint8Array, control?: Control) => Promise<types.WasmContents>;
  /** Like `optimize`, and tells what each step did. Statistics, timings and remarks are on unless switched off. */
  trace: (sources: Sources, options?: OptimizeOptions) => Promise<Trace>;
}

/** @internal */
export type Send = <M extends Method>(method: M, argument: Argument<M>, control?: Control) => Promise<Result<M>>;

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

/** @internal */
export function createApi(send: Send): Api {
  return {
    async optimize(sources, given = {}) {
      const [options, control] = split(given);
      return send("optimize", { inputs: toInputs(sources), options }, control);
    },
    async compile(sources, given = {}) {
      const [{ output, exports, stackSize, ...options }, control] = split(given);
      return send("compile", { inputs: toInputs(sources), options, code: { output, exports, stackSize } }, control);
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
