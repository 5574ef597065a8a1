// Node's files and standard streams, as `System` in `src/command.rs` asks for them.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { isatty } from "node:tty";
import { getSystemErrorMap } from "node:util";

/** These may lead to a file, but stand for a descriptor that someone else holds open. */
const DESCRIPTOR_PATH = /^\/(dev\/(stdin|stdout|stderr|fd)|proc)(\/|$)/;
const CHUNK_SIZE = 1 << 16;

export const system = {
  readFile: (file: string): Uint8Array => fs.readFileSync(file),

  writeFile(file: string, bytes: Uint8Array): void {
    if (!fs.lstatSync(file, { throwIfNoEntry: false })) return replace(file, bytes);
    const target = fs.statSync(file, { throwIfNoEntry: false });
    // The file behind a link is replaced, and the link stays. A device or pipe is written to, and so is an empty file,
    // which whoever made it may hold open.
    if (target?.isFile() && target.size > 0 && !DESCRIPTOR_PATH.test(file)) replace(fs.realpathSync(file), bytes, target.mode);
    else fs.writeFileSync(file, bytes);
  },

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

/** Writes beside `file` and renames, so that nobody ever sees half a file. */
function replace(file: string, bytes: Uint8Array, mode?: number): void {
  const temporary = path.join(path.dirname(file), `.llathe${randomUUID()}`);
  try {
    fs.writeFileSync(temporary, "", { flag: "wx" });
  } catch {
    // The file may be writable although its folder is not. If not, this gives the error in the user's terms.
    return fs.writeFileSync(file, bytes);
  }
  try {
    fs.writeFileSync(temporary, bytes);
    if (mode !== undefined) fs.chmodSync(temporary, mode);
    fs.renameSync(temporary, file);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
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
