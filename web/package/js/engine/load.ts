// Finds and compiles `llathe.wasm` and its parts, each once.
import { LlatheError } from "../errors.js";
import type { PartName, Parts } from "./parts.js";
import { importUnbundled } from "./unbundled.js";

/** Where a file of the package's WebAssembly is, or the thing itself. */
export type WasmSource = URL | string | BufferSource | WebAssembly.Module;

/** Where the files are that are loaded only when a call needs them. `prover` is `llathe/llathe-prover.wasm`. */
export type PartSources = Partial<Record<PartName, WasmSource>>;

type Name = "main" | PartName;

/** Bundlers look for exactly this form of an address. */
const FILES: Record<Name, { file: string; url: () => URL }> = {
  main: { file: "llathe.wasm", url: () => new URL("../llathe.wasm", import.meta.url) },
  prover: { file: "llathe-prover.wasm", url: () => new URL("../llathe-prover.wasm", import.meta.url) },
};

let sources: Partial<Record<Name, WasmSource>> = {};
const compiled = new Map<Name, Promise<WebAssembly.Module>>();

/**
 * Says where `llathe/llathe.wasm` is. This is needed only with a bundler that does not follow
 * `new URL("…", import.meta.url)`, and must come before the first call. If it is an address, a part that `parts` leaves
 * out is looked for beside it.
 */
export function setWasmSource(wasm: WasmSource, parts: PartSources = {}): void {
  sources = { ...parts, main: wasm };
  compiled.clear();
}

/** @internal */
export function loadWasm(name: Name = "main"): Promise<WebAssembly.Module> {
  const loading = compiled.get(name) ?? load(name);
  compiled.set(name, loading);
  return loading;
}

/** @internal */
export async function loadParts(names: readonly PartName[]): Promise<Parts> {
  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await loadWasm(name)] as const)));
}

function load(name: Name): Promise<WebAssembly.Module> {
  return Promise.resolve(name).then(locate).then(compile).catch((cause: unknown) => {
    // The network may be back by the next call.
    compiled.delete(name);
    throw new LlatheError({ kind: "load", message: `cannot load ${FILES[name].file}: ${String(cause)}` }, { cause });
  });
}

function locate(name: Name): WasmSource {
  const { [name]: given, main } = sources;
  if (given !== undefined) return given;
  return isAddress(main) ? String(main).replace(/[^/?#]*([?#].*)?$/, FILES[name].file) : FILES[name].url();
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
