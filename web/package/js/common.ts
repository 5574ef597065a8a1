// What both entry points export beside their functions.
import type { PassInfo, Remark } from "./bindings.js";

export type {
  Api,
  CheckOptions,
  CompileOptions,
  CompileResult,
  Control,
  OptimizeOptions,
  OptimizeResult,
  ReduceOptions,
  Report,
  RunProgramOptions,
  WasmOptOptions,
} from "./api.js";
export type {
  CallGraph,
  CallGraphNode,
  Change,
  Edge,
  ExpandedPipeline,
  History,
  ImportKind,
  OutputKind,
  PassInfo,
  Phase,
  PipelineOptions,
  Printout,
  Progress,
  Provenance,
  Reduced,
  Remark,
  Snapshot,
  SnapshotBlock,
  SnapshotInstruction,
  SnapshotLoop,
  Step,
  Timing,
  TracedFunction,
  TraceStep,
  TuningOptions as Tuning,
  ValueType,
  Warning,
  WasmContents,
  WasmExport,
  WasmFunction,
  WasmImport,
  WasmSection,
  WrittenMemory,
} from "./bindings.js";
export { setBinaryenSource } from "./engine/binaryen.js";
export { setWasmSource, type WasmSource } from "./engine/load.js";
export { type ErrorKind, LlatheError } from "./errors.js";
export type { CheckedChange, CheckReport, CheckTally, Counterexample, RunResult, Verdict } from "./programs/results.js";
export type { Source, Sources } from "./sources.js";
export type { Trace } from "./trace.js";

/** What a pass runs on. */
export type PassKind = PassInfo["kind"];
/** Whether a remark reports a success, a missed chance or a finding. */
export type RemarkKind = Remark["kind"];
