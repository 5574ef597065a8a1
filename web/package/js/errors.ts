import type { ErrorDetails as ReportedDetails, ErrorKind as ReportedKind } from "./bindings.js";

/**
 * What is at fault: the IR (`input`), the pipeline text (`pipeline`), an option or argument (`usage`), a pass that
 * failed (`pass`), a handle whose value is gone (`stale`), a program that has ended (`program`), a lack of memory
 * (`memory`), a file of the package that could not be loaded (`load`), or llathe itself (`internal`).
 */
export type ErrorKind = ReportedKind | "memory" | "load" | "internal";

/** @internal */
export type ErrorDetails = Omit<ReportedDetails, "kind"> & { kind: ErrorKind; rendered?: string; exitCode?: number | undefined };

/** Why a call failed. The next call works, whatever the kind. */
export class LlatheError extends Error {
  declare readonly kind: ErrorKind;
  /** The name of the input at fault. */
  declare readonly file?: string;
  /** The line of that input, from 1. */
  declare readonly line?: number;
  /** The column, in code points from 1. For the kind `pipeline`, it is one of the pipeline text. */
  declare readonly column?: number;
  /** What could be done about it. */
  declare readonly help?: string;
  /** The error as the command line shows it, with the line at fault. */
  declare readonly rendered?: string;
  /** The pass that failed. What a pass in JavaScript threw is the `cause`. */
  declare readonly pass?: string;
  /** The position of that pass in its pipeline, from 0. */
  declare readonly step?: number;
  /** The function at fault. */
  declare readonly function?: string;
  /** The code that a program has passed to `exit`. */
  declare readonly exitCode?: number;

  /** @internal */
  constructor({ message, ...details }: ErrorDetails, options?: ErrorOptions) {
    super(message, options);
    Object.assign(this, details);
  }

  override get name(): string {
    return "LlatheError";
  }
}

/** @internal */
export function usageError(message: string): LlatheError {
  return new LlatheError({ kind: "usage", message });
}
