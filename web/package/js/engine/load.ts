// Finds and compiles `llathe.wasm`, once.
import { LlatheError } from "../errors.js";
import { importUnbundled } from "./unbundled.js";

/** Where the package's WebAssembly is, or the thing itself. */
export type WasmSource = URL | string | BufferSource | WebAssembly.Module;

let source: WasmSource | undefined;
let compiled: Promise<WebAssembly.Module> | undefined;

/**
 * Says where `llathe/llathe.wasm` is. This is needed only with a bundler that does not follow
 * `new URL("…", import.meta.url)`, and must come before the first call.
 */
export function setWasmSource(wasm: WasmSource): void {
  source = wasm;
  compiled = undefined;
}

/** @internal */
export function loadWasm(): Promise<WebAssembly.Module> {
  compiled ??= compile(source ?? new URL("../llathe.wasm", import.meta.url)).catch((cause: unknown) => {
    // The network may be back by the next call.
    compiled = undefined;
    throw new LlatheError({ kind: "internal", message: `cannot load llathe.wasm: ${String(cause)}` }, { cause });
  });
  return compiled;
}

async function compile(wasm: WasmSource): Promise<WebAssembly.Module> {
  if (typeof wasm !== "string" && !(wasm instanceof URL)) {
    return wasm instanceof WebAssembly.Module ? wasm : WebAssembly.compile(wasm);
  }
  if (String(wasm).startsWith("file:")) {
    const fs = await importUnbundled<typeof import("node:fs")>("node:fs");
    return WebAssembly.compile(fs.readFileSync(new URL(wasm)));
  }
  const response = await fetch(wasm);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  const canStream = response.headers.get("Content-Type") === "application/wasm";
  return canStream ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}
