// What both entry points export beside their functions.
export type {
  Api,
  CheckOptions,
  CompileOptions,
  CompileResult,
  Control,
  OptimizeOptions,
  OptimizeResult,
  RunProgramOptions,
  WasmOptOptions,
} from "./api.js";
export type {
  Change,
  Edge,
  ExpandedPipeline,
  History,
  OutputKind,
  PassInfo,
  PassKind,
  Phase,
  PipelineOptions,
  Printout,
  Progress,
  Provenance,
  Remark,
  RemarkKind,
  Report,
  Snapshot,
  SnapshotBlock,
  SnapshotInstruction,
  SnapshotLoop,
  Step,
  Timing,
  TracedFunction,
  Tuning,
  ValueType,
  Warning,
  WasmContents,
  WasmExport,
  WasmFunction,
  WasmImport,
  WasmSection,
} from "./bindings.js";
export { setBinaryenSource } from "./engine/binaryen.js";
export { setWasmSource, type WasmSource } from "./engine/load.js";
export { type ErrorKind, LlatheError } from "./errors.js";
export type { CheckReport, CheckTally, Counterexample, RunResult } from "./programs/results.js";
export type { Source, Sources } from "./sources.js";
export type { CallGraph, CallGraphNode, Trace, TraceStep } from "./trace.js";
