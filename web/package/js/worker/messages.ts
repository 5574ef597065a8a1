// What a worker's thread and its owner say to each other. The thread has one call at a time.
import type { Progress } from "../bindings.js";
import type { PartName, Parts } from "../engine/parts.js";
import type { Argument, Method } from "../engine/service.js";
import type { ErrorDetails } from "../errors.js";

export interface Order {
  /** Compiled once by the owner, so that a new thread starts quickly. */
  wasm: WebAssembly.Module;
  /** Those that this call needs. */
  parts: Parts;
  method: Method;
  argument: Argument<Method>;
  wantsProgress: boolean;
}

export type Answer = { progress: Progress } | { result: unknown } | { lacks: PartName } | { failure: ErrorDetails };
