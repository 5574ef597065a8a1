// Node's files and standard streams, as `System` in `src/command.rs` asks for them.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { isatty } from "node:tty";
import { getSystemErrorMap } from "node:util";
import { identify, saveFile, writeFiles } from "./files.js";
import { runTest } from "./test.js";

const CHUNK_SIZE = 1 << 16;

export const system = {
  readFile: (file: string): Uint8Array => fs.readFileSync(file),

  writeFiles,

  saveFile,

  runTest,

  identify,

  readInput(): Uint8Array {
    const chunks: Uint8Array[] = [];
    for (let chunk; (chunk = readChunk()).length > 0; ) chunks.push(chunk);
    return Buffer.concat(chunks);
  },

  writeStream(descriptor: number, bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length; ) done += patiently(() => fs.writeSync(descriptor, bytes, done));
  },

  /** Gives nothing if there is no `wasm-opt`. `npx` puts that of an installed `binaryen` on the path. */
  wasmOpt(wasm: Uint8Array, flags: string[]): Uint8Array | undefined {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "llathe"));
    try {
      const file = path.join(folder, "module.wasm");
      fs.writeFileSync(file, wasm);
      const { error, status, stderr } = spawnSync("wasm-opt", [file, ...flags, "-o", file], { encoding: "utf8" });
      if (!error && status !== 0) throw new Error(stderr.trim());
      return error ? undefined : fs.readFileSync(file);
    } finally {
      fs.rmSync(folder, { recursive: true });
    }
  },

  variable: (name: string): string | undefined => (Object.hasOwn(process.env, name) ? process.env[name] : undefined),

  isTerminal: isatty,

  allowsColor: !process.env.NO_COLOR && process.env.TERM !== undefined && process.env.TERM !== "dumb",

  /** Words an error as Rust does, without the path, which the message around it names. */
  describe({ errno = 0, message }: NodeJS.ErrnoException): string {
    const text = getSystemErrorMap().get(errno)?.[1];
    return text ? `${text.charAt(0).toUpperCase()}${text.slice(1)} (os error ${Math.abs(errno)})` : message;
  },
};

/** The next piece of standard input. */
export function readChunk(): Uint8Array {
  const buffer = new Uint8Array(CHUNK_SIZE);
  return buffer.slice(0, patiently(() => fs.readSync(0, buffer)));
}

/** Reads or writes a stream that may be set not to block. */
function patiently(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Windows reports the end of a pipe as an error.
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
