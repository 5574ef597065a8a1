// The package's workers. Each kind of work has its own, so that a long check holds up nothing else.
import binaryenUrl from "binaryen/index.js?url";
import type { CheckOptions, Control, OptimizeOptions, Trace, Tuning } from "llathe/worker";
import { createWorker, LlatheError, setBinaryenSource } from "llathe/worker";
import { lookAhead, SMALL_INPUT } from "./lookahead.js";
import { afterFirstResult, noteResult } from "./network.js";
import { afterTyping } from "./typing.js";

const [tracer, builder, tester, prover] = [createWorker(), createWorker(), createWorker(), createWorker()];
setBinaryenSource(binaryenUrl);

/** Loads the package while the application loads. */
export function warmUp(): void {
  tracer.trace("").catch(() => undefined);
}

export function listPasses() {
  return tracer.listPasses();
}

export function expandPipeline(text: string, tuning: Tuning, control: Control) {
  return tracer.expandPipeline(text, { tuning, ...control });
}

export async function trace(input: string, options: OptimizeOptions, control: Control) {
  // Telling of progress would be much of the work.
  if (input.length < SMALL_INPUT) control = { signal: control.signal };
  const tracing = tracer.trace(input, { ...options, statistics: true, timings: true, remarks: true, ...control });
  return lookAhead(await tracing.finally(noteResult), input.length, control);
}

/** A large module has too many remarks to hand them all to the application. */
export function recording(trace: Trace) {
  return { summary: { ...trace, remarks: [] }, steps: trace.steps, functions: trace.functions };
}

export function optimize(input: string, options: OptimizeOptions, control: Control) {
  return builder.optimize(input, { ...options, ...control });
}

/** The text of a module in bitcode. */
export async function disassemble(bitcode: Uint8Array): Promise<string> {
  return (await builder.optimize(bitcode, { passes: "verify" })).ir;
}

/** For each module that `compile` has given, how to make it again with a source map. */
export const sourceMaps = new WeakMap<Uint8Array, (control: Control) => ReturnType<typeof builder.compile>>();

export async function compile(input: string, options: OptimizeOptions, control: Control) {
  const compiled = await builder.compile(input, { ...options, ...control });
  sourceMaps.set(compiled.wasm, (control) => builder.compile(input, { ...options, sourceMap: "map", ...control }));
  return compiled;
}

export function wasmOpt(wasm: Uint8Array, level: string, control: Control) {
  // With `-g` the names of functions stay, as they do in the module that it is compared with.
  return builder.wasmOpt(wasm, { flags: ["-g", level], ...control });
}

export async function inspect(wasm: Uint8Array, control: Control) {
  const contents = await builder.inspect(wasm, control);
  contents.functions.sort((a, b) => b.size - a.size);
  return contents;
}

/** Only a check that `proves` needs the prover. */
async function check(input: string, proves: boolean, options: CheckOptions) {
  await afterFirstResult;
  await afterTyping();
  options.signal?.throwIfAborted();
  return proves ? prover.check(input, options) : tester.check(input, { ...options, proofSteps: 0 });
}

export async function checkPair(input: string, proves: boolean, control: Control) {
  try {
    return await check(input, proves, control);
  } catch (error) {
    // The input has been read before, so this is a pair that cannot be compared, such as one of two types.
    if (!(error instanceof LlatheError && error.kind === "input")) throw error;
    return { changes: [{ verdict: "skipped", reason: error.message, function: "src", loops: false, inputs: 0 }], counterexamples: [] };
  }
}

export async function checkSteps(input: string, options: OptimizeOptions, trace: Trace, proves: boolean, control: Control) {
  let { changes, counterexamples } = await check(input, proves, { ...options, keepGoing: true, ...control });
  // The package skips `replace-calls`, which may be meant to change a program. Here it is how one tries a rewrite.
  for (const [step, { pass, changed, functions }] of trace.steps.entries()) {
    if (pass !== "replace-calls" || !changed) continue;
    const [before, against] = [await trace.module(step - 1, control), await trace.module(step, control)];
    const found = await check(before, proves, { against, keepGoing: true, ...control });
    // Two modules are compared in every function that they export.
    const names = new Set(functions.map((index) => trace.functions[index]?.name));
    const own = found.changes.filter((it) => names.has(it.function) || it.verdict === "wrong");
    changes = changes.filter((it) => it.step !== step).concat(own.map((it) => ({ ...it, pass, step })));
    counterexamples = counterexamples.concat(found.counterexamples.map((it) => ({ ...it, pass, step })));
  }
  return { changes: changes.sort((a, b) => (a.step ?? 0) - (b.step ?? 0)), counterexamples };
}
