// What both entry points export beside their functions.
export type { Api, CompileOptions, CompileResult, Control, OptimizeOptions, OptimizeResult } from "./api.js";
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
  WasmContents,
  WasmExport,
  WasmFunction,
  WasmImport,
  WasmSection,
} from "./bindings.js";
export { setWasmSource, type WasmSource } from "./engine/load.js";
export { type ErrorKind, LlatheError } from "./errors.js";
export type { Source, Sources } from "./sources.js";
export type { CallGraph, CallGraphNode, Trace, TraceStep } from "./trace.js";
