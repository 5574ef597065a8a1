// Runs the programs of `llathe run`, as `System` in `src/command.rs` asks for it.
import { createRequire } from "node:module";
import type { WasmContents } from "../bindings.js";
import type { Engine } from "../engine/engine.js";
import { LlatheError } from "../errors.js";
import { type Console, Guest } from "../programs/guest.js";
import { attempt } from "./files.js";
import { Files } from "./folders.js";
import { readChunk, system } from "./system.js";

const WASI_MODULE = "wasi_snapshot_preview1";

export function programs(engine: Engine) {
  let folders: string[] = [];
  const streams: Console = {
    print: (descriptor, bytes) => attempt(() => (system.writeStream(descriptor, bytes), true)) ?? false,
    keep: () => false,
    input: () => attempt(readChunk) ?? new Uint8Array(),
  };

  function console(granted: string[], environment: string[]): Console {
    folders = granted;
    return Object.assign(streams, { files: new Files(folders), environment });
  }

  function execute(view: Uint8Array, entry: string, words: string[]): string {
    const wasm = new Uint8Array(view);
    const contents = engine.call<WasmContents>({ inspect: {} }, [{ name: "", text: wasm }]).value;
    const guest = new Guest(engine, streams, contents);
    const usesWasi = contents.imports.some(({ module }) => module === WASI_MODULE);
    const wasi = usesWasi ? openWasi(words, folders, guest.environment) : undefined;
    const exit = (exitCode: number) => {
      throw new LlatheError({ kind: "program", message: "" }, { cause: { message: "", exitCode } });
    };
    const given: WebAssembly.Imports = wasi ? { [WASI_MODULE]: { ...wasi.wasiImport, proc_exit: exit } } : {};
    const instance = new WebAssembly.Instance(new WebAssembly.Module(wasm), guest.imports(given));
    wasi?.initialize(instance);
    guest.attach(instance);
    return JSON.stringify(guest.run(entry));
  }

  return { console, execute };
}

/** Node warns when WASI is loaded, so that happens only for a program that uses it. */
function openWasi(words: string[], folders: string[], environment: string[]) {
  const { WASI } = createRequire(import.meta.url)("node:wasi") as typeof import("node:wasi");
  const preopens = Object.fromEntries(folders.map((folder) => [folder, folder]));
  const env = Object.fromEntries(environment.map((it) => [it.slice(0, it.indexOf("=")), it.slice(it.indexOf("=") + 1)]));
  return new WASI({ version: "preview1", args: ["program", ...words], env, preopens });
}
