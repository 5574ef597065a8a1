// The entry point that works on the calling thread.
import { type Api, type Control, createApi } from "./api.js";
import type { ProgressHandler } from "./engine/engine.js";
import { loadWasm } from "./engine/load.js";
import { MissingPart, type PartName } from "./engine/parts.js";
import { type Argument, ENTERED, type Method, type Result, serve, Service } from "./engine/service.js";

export * from "./common.js";
export { Module } from "./objects/module.js";
export {
  FunctionPassManager,
  ModulePassManager,
  PassBuilder,
  PassManager,
  type FunctionPass,
  type Level,
  type ModulePass,
  type Pass,
  type PassContext,
  type RunOptions,
} from "./objects/passes.js";
export {
  Block,
  Builder,
  Constant,
  GlobalValue,
  Instruction,
  IrFunction,
  LocalValue,
  Parameter,
  Value,
} from "./objects/values.js";
export { CallVisitor, Visitor } from "./objects/visitors.js";
export { instantiate, type InstantiateOptions, type Program } from "./programs/instantiate.js";

let service: Service | undefined;

const api = createApi(async <M extends Method>(method: M, argument: Argument<M>, control: Control = {}, needs: PartName[] = []): Promise<Result<M>> => {
  const { signal, onProgress } = control;
  signal?.throwIfAborted();
  // While this thread works, only the handler itself can abort.
  const watch: ProgressHandler = (progress) => {
    onProgress?.(progress);
    signal?.throwIfAborted();
  };
  for (const names = [...(ENTERED[method] ?? []), ...needs]; ; ) {
    const [wasm, parts] = await loadWasm(names);
    signal?.throwIfAborted();
    try {
      return await serve((service ??= new Service(wasm)), parts, method, argument, onProgress && watch);
    } catch (error) {
      if (!(error instanceof MissingPart) || names.includes(error.part)) throw error;
      names.push(error.part);
    }
  }
});

/** Runs a pipeline of passes, and gives the IR. */
export const optimize: Api["optimize"] = api.optimize;
/** Runs a pipeline of passes, and gives WebAssembly. */
export const compile: Api["compile"] = api.compile;
/** Proves, or else tests, that passes keep every function's meaning. */
export const check: Api["check"] = api.check;
/** Shrinks a module while a check still fails. */
export const reduce: Api["reduce"] = api.reduce;
/** Runs a program with a C library, and gives what it printed. */
export const run: Api["run"] = api.run;
/** Rejects unless the sources are valid IR that can be linked. */
export const verify: Api["verify"] = api.verify;
/** The passes that pipeline text can name. */
export const listPasses: Api["listPasses"] = api.listPasses;
/** Spells out the presets and requirements of pipeline text. */
export const expandPipeline: Api["expandPipeline"] = api.expandPipeline;
/** Lists the sections, functions, exports and imports of WebAssembly, with their sizes. */
export const inspect: Api["inspect"] = api.inspect;
/** Runs Binaryen on a finished module. It needs the package `binaryen`. */
export const wasmOpt: Api["wasmOpt"] = api.wasmOpt;
/** Like `optimize`, and tells what each step did. */
export const trace: Api["trace"] = api.trace;
