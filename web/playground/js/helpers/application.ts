// The application's WebAssembly: a core, and the parts that xtask has split off it. Each is compiled once, for the page
// and for the worker that shares its code.
import { loadFailure } from "../network.js";

export type FileName = keyof typeof FILES;

const FILES = {
  core: new URL("../../../../target/playground-bindings/app-core.wasm", import.meta.url),
  views: new URL("../../../../target/playground-bindings/app-views.wasm", import.meta.url),
  text: new URL("../../../../target/playground-bindings/app-text.wasm", import.meta.url),
};

const compiled = new Map<FileName, Promise<WebAssembly.Module>>();

async function compile(url: URL): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  const canStream = response.headers.get("Content-Type") === "application/wasm";
  return canStream ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

export function loadApplication(name: FileName): Promise<WebAssembly.Module> {
  const loading = compiled.get(name) ?? compile(FILES[name]).catch((cause: unknown) => {
    compiled.delete(name);
    throw loadFailure(`cannot load app-${name}.wasm: ${String(cause)}`);
  });
  compiled.set(name, loading);
  return loading;
}
