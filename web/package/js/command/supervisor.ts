// A process that runs one test of `llathe reduce` on the candidate in its standard input, and leaves neither the
// test's processes nor that file behind. It follows the native binary's `test.rs`.
import { type ChildProcess, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { buffer } from "node:stream/consumers";

export interface Order {
  words: string[];
  seconds: number;
  isHeard: boolean;
}

export type Outcome = { ending: string } | { message: string; errno: number | undefined };

/** How often it looks whether the command is still there, in milliseconds. */
const WATCH_INTERVAL = 100;

const { words, seconds, isHeard } = JSON.parse(process.argv[2] ?? "") as Order;
const [program = "", ...rest] = words;
const [command, hasGroups] = [process.ppid, process.platform !== "win32"];
let folder: string | undefined;
let running: ChildProcess | undefined;

function finish(outcome?: Outcome): never {
  try {
    // A test is usually a script, and what hangs is a program that the script has started.
    if (running?.pid) process.kill(hasGroups ? -running.pid : running.pid, "SIGKILL");
  } finally {
    if (folder) fs.rmSync(folder, { recursive: true, force: true });
    if (outcome && process.ppid === command) fs.writeSync(1, JSON.stringify(outcome));
    process.exit();
  }
}

function fail({ message, errno }: NodeJS.ErrnoException): never {
  finish({ message, errno });
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => finish());
setInterval(() => process.ppid === command || finish(), WATCH_INTERVAL);

try {
  const candidate = await buffer(process.stdin);
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "llathe-reduce"));
  const file = path.join(folder, "candidate.ll");
  fs.writeFileSync(file, candidate);
  const stream = isHeard ? 2 : "ignore";
  running = spawn(program, [...rest, file], { stdio: ["ignore", stream, stream], detached: hasGroups });
  running.on("error", fail).on("exit", (code) => {
    running = undefined;
    finish({ ending: String(code ?? "killed") });
  });
  setTimeout(() => finish({ ending: "timed out" }), 1000 * seconds);
} catch (error) {
  fail(error as Error);
}
