// Runs Binaryen, which is many times the size of llathe and so is loaded only when it is asked for.
import type Binaryen from "binaryen";
import { LlatheError, usageError } from "../errors.js";
import { importUnbundled } from "./unbundled.js";

export interface BinaryenJob {
  wasm: Uint8Array<ArrayBuffer>;
  flags: readonly string[];
  /** What to import. */
  source: string;
}

/** How hard each level optimizes, and how hard it shrinks, as in `wasm-opt`. */
const LEVELS = new Map<string, [number, number]>([
  ["-O", [2, 1]],
  ["-O0", [0, 0]],
  ["-O1", [1, 0]],
  ["-O2", [2, 0]],
  ["-O3", [3, 0]],
  ["-O4", [4, 0]],
  ["-Os", [2, 1]],
  ["-Oz", [2, 2]],
]);

let source = "binaryen";

/** Gives the URL of `binaryen/index.js`. A browser needs this before `wasmOpt`; Node finds the package by itself. */
export function setBinaryenSource(url: URL | string): void {
  source = new URL(url, globalThis.location?.href).href;
}

/** @internal */
export function binaryenSource(): string {
  return source;
}

/** @internal */
export async function runBinaryen({ wasm, flags, source }: BinaryenJob): Promise<Uint8Array<ArrayBuffer>> {
  if (!Array.isArray(flags)) throw usageError("Binaryen's flags must be an array of strings");
  const unknown = flags.find((flag) => !LEVELS.has(flag) && !/^(-g|--[a-z][a-z0-9-]*)$/.test(flag));
  if (unknown !== undefined) throw usageError(`\`${unknown}\` is no level such as -O3, and no pass such as --vacuum`);

  const binaryen = await load(source);
  // Binaryen gives up by exiting, which in Node sets the exit code of the whole process.
  const exitCode = globalThis.process?.exitCode;
  let module: Binaryen.Module | undefined;
  try {
    module = read(binaryen, wasm);
    binaryen.setDebugInfo(flags.includes("-g"));
    for (const flag of flags) apply(binaryen, module, flag);
    return new Uint8Array(module.emitBinary());
  } catch (cause) {
    if (globalThis.process) process.exitCode = exitCode;
    const message = module ? `Binaryen failed on \`${flags.join(" ")}\`` : "Binaryen cannot read this WebAssembly";
    throw new LlatheError({ kind: module ? "usage" : "input", message }, { cause });
  } finally {
    module?.dispose();
  }
}

async function load(source: string): Promise<typeof Binaryen> {
  try {
    return (await importUnbundled<{ default: typeof Binaryen }>(source)).default;
  } catch (cause) {
    const help = "run `npm install binaryen`; in a browser, also give its URL to `setBinaryenSource`";
    throw new LlatheError({ kind: "usage", message: `cannot load Binaryen: ${help}`, help }, { cause });
  }
}

/** Binaryen uses any feature that it is allowed, so it gets those that the module declares, if it does. */
function read(binaryen: typeof Binaryen, wasm: Uint8Array): Binaryen.Module {
  const module = binaryen.readBinary(wasm);
  if (module.getFeatures() === binaryen.Features.MVP) {
    const { SIMD128, BulkMemory, BulkMemoryOpt, SignExt, NontrappingFPToInt, MutableGlobals } = binaryen.Features;
    module.setFeatures(SIMD128 | BulkMemory | BulkMemoryOpt | SignExt | NontrappingFPToInt | MutableGlobals);
  }
  return module;
}

function apply(binaryen: typeof Binaryen, module: Binaryen.Module, flag: string): void {
  const level = LEVELS.get(flag);
  if (level) {
    binaryen.setOptimizeLevel(level[0]);
    binaryen.setShrinkLevel(level[1]);
    if (level[0] > 0) module.optimize();
  } else if (flag !== "-g") {
    module.runPasses([flag.slice(2)]);
  }
}
