import type { WasmContents } from "../bindings.js";
import { Engine } from "../engine/engine.js";
import { loadWasm } from "../engine/load.js";
import { Guest } from "./guest.js";
import { Capture } from "./output.js";

export interface InstantiateOptions {
  /** Imports that come before those of the C library. */
  imports?: WebAssembly.Imports | undefined;
  /** The program's standard input. */
  input?: string | undefined;
}

/** A running module. A call that exits, aborts or needs a missing function throws a `LlatheError` of the kind `program`. */
export interface Program {
  readonly exports: WebAssembly.Exports;
  /** All that it has printed so far. */
  readonly stdout: string;
  readonly stderr: string;
  /** Runs its destructors and exit handlers. */
  finish(): void;
}

/** Instantiates a finished module with the C library that `llathe run` has, and captures what it prints. */
export async function instantiate(wasm: Uint8Array, options: InstantiateOptions = {}): Promise<Program> {
  // It holds the state of this program's library, and goes when the program does.
  const engine = new Engine(...(await loadWasm(["wasm", "library"])));
  const inputs = [{ name: "", text: wasm }];
  const contents = engine.call<WasmContents>({ inspect: {} }, inputs).value;
  const starts = contents.sections.some(({ name }) => name === "start");
  const bytes = starts ? new Engine(...(await loadWasm(["wasm", "start", "messages"]))).call({ deferStart: {} }, inputs).output : new Uint8Array(wasm);
  const capture = new Capture(options.input);
  const guest = new Guest(engine, capture, contents);
  const { instance } = await WebAssembly.instantiate(bytes, guest.imports(options.imports));
  guest.attach(instance);
  return {
    exports: instance.exports,
    get stdout() {
      return capture.printed.stdout;
    },
    get stderr() {
      return capture.printed.stderr;
    },
    finish: () => guest.finish(),
  };
}
