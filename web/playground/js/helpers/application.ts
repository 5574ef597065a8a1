// The application's WebAssembly, compiled once for the page and for the worker that shares its code.
let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL("../../../../target/playground-bindings/app_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  const canStream = response.headers.get("Content-Type") === "application/wasm";
  return canStream ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

export function loadApplication(): Promise<WebAssembly.Module> {
  return (compiled ??= compile());
}
