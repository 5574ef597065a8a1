// Does the work of the package's functions, on whichever thread it is on. Arguments and results are plain data.
import type * as types from "../bindings.js";
import type { CheckReport, RunResult } from "../programs/results.js";
import { Guest } from "../programs/guest.js";
import { Capture, Relay } from "../programs/output.js";
import type { Input } from "../sources.js";
import { type BinaryenJob, runBinaryen } from "./binaryen.js";
import { Cache } from "./cache.js";
import { Engine, type ProgressHandler, type Reply } from "./engine.js";
import type { PartName, Parts } from "./parts.js";

/** An instance's memory never shrinks, so one that has grown past this is given up after its call. */
const KEPT_MEMORY = 256 << 20;
/** How many characters of snapshots, and how many instructions of histories, are kept of all traces together. */
const SNAPSHOT_BUDGET = 16 << 20;
const HISTORY_BUDGET = 200_000;

export interface Job<More = unknown> {
  inputs: Input[];
  options: types.Given<More>;
}

export interface ProgramJob extends Job<types.ProgramOptions> {
  binaryen?: Omit<BinaryenJob, "wasm"> | undefined;
}

/** One function of one trace, at a step that changed it. */
export interface FunctionJob extends Job {
  trace: number;
  symbol: number;
  step: number;
}

export class Service {
  readonly #wasm: WebAssembly.Module;
  readonly #snapshots = new Cache<types.Snapshot>(SNAPSHOT_BUDGET);
  readonly #histories = new Cache<types.History>(HISTORY_BUDGET);
  #parts: Parts = {};
  #idle: Engine | undefined;

  constructor(wasm: WebAssembly.Module) {
    this.#wasm = wasm;
  }

  /** Gives all later calls these parts too. */
  link(parts: Parts): void {
    if (Object.keys(parts).every((name) => name in this.#parts)) return;
    const all = { ...this.#parts, ...parts };
    this.#idle = new Engine(this.#wasm, all);
    this.#parts = all;
  }

  verify(inputs: Input[], onProgress?: ProgressHandler): undefined {
    this.#call({ verify: {} }, inputs, onProgress);
  }

  optimize({ inputs, options }: Job, onProgress?: ProgressHandler): types.Summary & { ir: string } {
    const { value, output } = this.#call<types.Summary>({ optimize: { options } }, inputs, onProgress);
    return { ir: text(output), ...value };
  }

  compile({ inputs, options }: Job<types.CodeOptions>, onProgress?: ProgressHandler) {
    const { value, output } = this.#call<[types.Summary, string | null]>({ compile: { options } }, inputs, onProgress);
    const [summary, sourceMap] = value;
    return { wasm: output, ...summary, ...(sourceMap !== null && { sourceMap }) };
  }

  check({ inputs, ...check }: Job<types.CheckOptions> & { against: boolean }, onProgress?: ProgressHandler): CheckReport {
    const [report, warnings] = this.#call<[CheckReport, types.Warning[]]>({ check }, inputs, onProgress).value;
    return { ...report, warnings };
  }

  reduce({ inputs, ...reduce }: Job<types.CheckOptions> & { reduce: types.ReduceOptions }, onProgress?: ProgressHandler): types.Reduced {
    return this.#call<types.Reduced>({ reduce }, inputs, onProgress).value;
  }

  interpret({ inputs, options }: ProgramJob, onProgress?: ProgressHandler): RunResult {
    const relay = new Relay(onProgress);
    return { ...this.#call<types.Ending>({ interpret: { options } }, inputs, relay.tell).value, time: relay.finish() };
  }

  async run({ inputs, options, binaryen }: ProgramJob, onProgress?: ProgressHandler): Promise<RunResult> {
    const { value, output } = this.#call<types.Start>({ compileProgram: { options } }, inputs, onProgress);
    const relay = new Relay(onProgress);
    const capture = new Capture(options.input, relay);
    const wasm = binaryen ? await runBinaryen({ wasm: output, ...binaryen }) : output;
    const guest = new Guest(new Engine(this.#wasm, this.#parts), capture, this.inspect(wasm));
    guest.attach((await WebAssembly.instantiate(wasm, guest.imports())).instance);
    relay.tell({ phase: "run" });
    const { exitCode, message } = guest.run(value.entry);
    const time = Math.max(0, relay.finish() - guest.overhead);
    return { ...(exitCode === undefined ? { failure: message } : { exitCode }), ...capture.printed, warnings: value.warnings, time };
  }

  listPasses(): types.PassInfo[] {
    return this.#call<types.PassInfo[]>({ listPasses: {} }, []).value;
  }

  expandPipeline(options: types.PipelineOptions): types.ExpandedPipeline {
    return this.#call<types.ExpandedPipeline>({ expandPipeline: { options } }, []).value;
  }

  inspect(wasm: Uint8Array): types.WasmContents {
    return this.#call<types.WasmContents>({ inspect: {} }, [{ name: "", text: wasm }]).value;
  }

  wasmOpt(job: BinaryenJob): Promise<Uint8Array<ArrayBuffer>> {
    return runBinaryen(job);
  }

  trace({ inputs, options }: Job, onProgress?: ProgressHandler): types.Recording & types.CallLogs & { ir: string } {
    const { value, output } = this.#call<[types.Recording, types.CallLogs]>({ trace: { options } }, inputs, onProgress);
    return { ir: text(output), ...value[0], ...value[1] };
  }

  traceModule({ inputs, options, step }: Job & { step: number }, onProgress?: ProgressHandler): string {
    return text(this.#call({ traceModule: { options, step } }, inputs, onProgress).output);
  }

  snapshot(job: FunctionJob, onProgress?: ProgressHandler): types.Snapshot | undefined {
    const cached = this.#snapshots.get(key(job, job.step));
    return structuredClone(cached ?? this.#follow(job, onProgress).versions.findLast((it) => it.step === job.step)?.snapshot);
  }

  history(job: FunctionJob, onProgress?: ProgressHandler): types.History {
    return structuredClone(this.#histories.get(key(job)) ?? this.#follow(job, onProgress).history);
  }

  #follow(job: FunctionJob, onProgress?: ProgressHandler): types.Followed {
    const { inputs, options, symbol, step } = job;
    const { value } = this.#call<types.Followed>({ traceFunction: { options, symbol, step } }, inputs, onProgress);
    const { history, versions } = value;
    this.#histories.set(key(job), history, history.instructions.length + history.times.length);
    for (const { step, snapshot } of versions) this.#snapshots.set(key(job, step), snapshot, snapshot.text.length + snapshot.definitions.length + 500);
    return value;
  }

  #call<T>(request: types.Request, inputs: Input[], onProgress?: ProgressHandler): Reply<T> {
    const engine = this.#idle ?? new Engine(this.#wasm, this.#parts);
    this.#idle = undefined;
    try {
      return engine.call<T>(request, inputs, onProgress);
    } finally {
      if (!engine.isBroken && engine.memorySize <= KEPT_MEMORY) this.#idle = engine;
    }
  }
}

export type Method = Exclude<keyof Service, "link">;
export type Argument<M extends Method> = Parameters<Service[M]>[0];
export type Result<M extends Method> = Awaited<ReturnType<Service[M]>>;

/** What a method is likely to enter. Knowing this lets the files arrive side by side, and saves doing work twice. */
export const ENTERED: Partial<Record<Method, PartName[]>> = {
  compile: ["generator", "expansions", "wasm"],
  check: ["interpreter", "library"],
  reduce: ["reducer", "interpreter", "library"],
  interpret: ["interpreter", "library", "linker"],
  run: ["generator", "expansions", "wasm", "library", "linker"],
  inspect: ["wasm"],
  trace: ["trace"],
};

export async function serve<M extends Method>(
  service: Service,
  parts: Parts,
  method: M,
  argument: Argument<M>,
  onProgress?: ProgressHandler,
): Promise<Result<M>> {
  service.link(parts);
  const work = service[method] as (argument: Argument<M>, onProgress?: ProgressHandler) => Result<M> | Promise<Result<M>>;
  return work.call(service, argument, onProgress);
}

function key({ trace, symbol }: FunctionJob, step?: number): string {
  return [trace, symbol, step].join();
}

function text(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}
