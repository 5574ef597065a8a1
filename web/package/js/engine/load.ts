// Finds and compiles the core and its parts, each once.
import { LlatheError } from "../errors.js";
import { filesFor, type PartName, type Parts } from "./parts.js";
import { importUnbundled } from "./unbundled.js";

/** Where a file of the package's WebAssembly is, or the thing itself. */
export type WasmSource = URL | string | BufferSource | WebAssembly.Module;

type Name = "core" | PartName;

/** Bundlers look for exactly this form of an address. */
const FILES: Record<Name, () => URL> = {
  core: () => new URL("../parts/llathe-core.wasm", import.meta.url),
  bitcode: () => new URL("../parts/llathe-bitcode.wasm", import.meta.url),
  coroutines: () => new URL("../parts/llathe-coroutines.wasm", import.meta.url),
  expansions: () => new URL("../parts/llathe-expansions.wasm", import.meta.url),
  generator: () => new URL("../parts/llathe-generator.wasm", import.meta.url),
  interpreter: () => new URL("../parts/llathe-interpreter.wasm", import.meta.url),
  levels: () => new URL("../parts/llathe-levels.wasm", import.meta.url),
  library: () => new URL("../parts/llathe-library.wasm", import.meta.url),
  linker: () => new URL("../parts/llathe-linker.wasm", import.meta.url),
  math: () => new URL("../parts/llathe-math.wasm", import.meta.url),
  messages: () => new URL("../parts/llathe-messages.wasm", import.meta.url),
  objects: () => new URL("../parts/llathe-objects.wasm", import.meta.url),
  passes: () => new URL("../parts/llathe-passes.wasm", import.meta.url),
  prover: () => new URL("../parts/llathe-prover.wasm", import.meta.url),
  reducer: () => new URL("../parts/llathe-reducer.wasm", import.meta.url),
  start: () => new URL("../parts/llathe-start.wasm", import.meta.url),
  trace: () => new URL("../parts/llathe-trace.wasm", import.meta.url),
  wasm: () => new URL("../parts/llathe-wasm.wasm", import.meta.url),
};

let source: WasmSource | undefined;
const compiled = new Map<Name, Promise<WebAssembly.Module>>();

/**
 * Says where `llathe/llathe.wasm` is, which holds everything, or else the address of `llathe/parts/llathe-core.wasm`,
 * beside which the other parts are looked for. This is needed only with a bundler that does not follow
 * `new URL("…", import.meta.url)`, and must come before the first call.
 */
export function setWasmSource(wasm: WasmSource): void {
  source = wasm;
  compiled.clear();
}

/** The core, and the files of these parts. @internal */
export async function loadWasm(names: readonly PartName[] = []): Promise<[WebAssembly.Module, Parts]> {
  // A failure is met again below.
  if (source === undefined) for (const name of names) load(name).catch(() => undefined);
  const core = await load("core");
  const parts = await Promise.all(filesFor(core, names).map(async (name) => [name, await load(name)] as const));
  return [core, Object.fromEntries(parts)];
}

function load(name: Name): Promise<WebAssembly.Module> {
  const file = name === "core" && source !== undefined ? "llathe's WebAssembly" : `llathe-${name}.wasm`;
  const loading = compiled.get(name) ?? Promise.resolve(name).then(locate).then(compile).catch((cause: unknown) => {
    // The network may be back by the next call.
    compiled.delete(name);
    throw new LlatheError({ kind: "load", message: `cannot load ${file}: ${String(cause)}` }, { cause });
  });
  compiled.set(name, loading);
  return loading;
}

function locate(name: Name): WasmSource {
  if (name === "core") return source ?? FILES.core();
  return isAddress(source) ? String(source).replace(/[^/?#]*([?#].*)?$/, `llathe-${name}.wasm`) : FILES[name]();
}

function isAddress(source: WasmSource | undefined): source is URL | string {
  return typeof source === "string" || source instanceof URL;
}

async function compile(wasm: WasmSource): Promise<WebAssembly.Module> {
  if (!isAddress(wasm)) return wasm instanceof WebAssembly.Module ? wasm : WebAssembly.compile(wasm);
  if (String(wasm).startsWith("file:")) {
    const fs = await importUnbundled<typeof import("node:fs")>("node:fs");
    return WebAssembly.compile(fs.readFileSync(new URL(wasm)));
  }
  const response = await fetch(wasm);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  const canStream = response.headers.get("Content-Type") === "application/wasm";
  return canStream ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}
