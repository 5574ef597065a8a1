// The `llathe` command on Python's files and streams, as `System` in `web/package/src/command.rs` asks for them.
import type { WasmContents } from "../../package/js/bindings.js";
import type { Engine } from "../../package/js/engine/engine.js";
import { LlatheError } from "../../package/js/errors.js";
import { type Console, Guest } from "../../package/js/programs/guest.js";

/** `System` of `llathe/_core/system.py`. A method that has failed gives the reason, as a string. */
export interface PythonSystem {
  read_file(path: string): Uint8Array | string;
  write_file(path: string, bytes: Uint8Array): string | undefined;
  restore_files(): void;
  identify(path: string): string | undefined;
  read_input(): Uint8Array | string;
  write_stream(descriptor: number, bytes: Uint8Array): string | undefined;
  is_terminal(descriptor: number): boolean;
  variable(name: string): string | undefined;
}

/** What the native binary exits with after a panic. */
const INTERNAL_FAULT = 101;

export function runCommand(engine: Engine, words: string[], python: PythonSystem): number {
  try {
    return engine.use(({ runCommand }) => runCommand(words, { ...system(python), ...programs(engine, python) }));
  } catch (error) {
    if (!(error instanceof LlatheError)) throw error;
    python.write_stream(2, new TextEncoder().encode(`error: ${error.message}\n`));
    return error.kind === "memory" ? 1 : INTERNAL_FAULT;
  }
}

function unwrap<T>(result: T | string): T {
  if (typeof result === "string") throw new Error(result);
  return result;
}

function system(python: PythonSystem) {
  return {
    readFile: (path: string) => unwrap(python.read_file(path)),
    writeFiles(paths: string[], sizes: Uint32Array, bytes: Uint8Array): void {
      let end = 0;
      for (const [index, path] of paths.entries()) {
        const reason = python.write_file(path, bytes.subarray(end, (end += sizes[index] ?? 0)));
        if (reason === undefined) continue;
        python.restore_files();
        throw Object.assign(new Error(reason), { index });
      }
    },
    identify: (path: string) => python.identify(path),
    readInput: () => unwrap(python.read_input()),
    writeStream: (descriptor: number, bytes: Uint8Array) => unwrap(python.write_stream(descriptor, bytes)),
    wasmOpt: () => unwrap("Pyodide cannot start other programs"),
    variable: (name: string) => python.variable(name),
    isTerminal: (descriptor: number) => python.is_terminal(descriptor),
    allowsColor: !python.variable("NO_COLOR") && (python.variable("TERM") ?? "dumb") !== "dumb",
    describe: ({ message }: Error) => message,
  };
}

/** A program of `llathe run` has the standard streams, but no files. */
function programs(engine: Engine, python: PythonSystem) {
  const streams: Console = {
    print: (descriptor, bytes) => python.write_stream(descriptor, bytes) === undefined,
    keep: () => false,
    input() {
      const input = python.read_input();
      return typeof input === "string" ? new Uint8Array() : input;
    },
  };
  return {
    console(folders: string[], environment: string[]): Console {
      if (folders.length > 0) throw new Error("in Pyodide, a program cannot be given folders");
      return Object.assign(streams, { environment });
    },
    execute(view: Uint8Array, entry: string): string {
      const wasm = new Uint8Array(view);
      const contents = engine.call<WasmContents>({ inspect: {} }, [{ name: "", text: wasm }]).value;
      if (contents.imports.some(({ module }) => module.startsWith("wasi_"))) throw new Error("Pyodide has no WASI for programs");
      const guest = new Guest(engine, streams, contents);
      guest.attach(new WebAssembly.Instance(new WebAssembly.Module(wasm), guest.imports()));
      return JSON.stringify(guest.run(entry));
    },
  };
}
