// Runs the test of `llathe reduce`. The command waits on this thread and hears no signals, so a second process
// watches over the test.
import { spawnSync } from "node:child_process";
import process from "node:process";
import { fileURLToPath } from "node:url";
import type { Order, Outcome } from "./supervisor.js";

const SUPERVISOR = fileURLToPath(new URL("./supervisor.js", import.meta.url));

/** Gives the exit code, "killed" or "timed out". */
export function runTest(words: string[], candidate: Uint8Array, seconds: number, isHeard: boolean): string {
  const order: Order = { words, seconds, isHeard };
  const { error, stdout, signal } = spawnSync(process.execPath, [SUPERVISOR, JSON.stringify(order)], {
    input: candidate,
    stdio: ["pipe", "pipe", "inherit"],
    encoding: "utf8",
  });
  if (error) throw error;
  if (!stdout) throw new Error(signal ? `it was stopped by ${signal}` : "the process that watches over it has failed");
  const outcome = JSON.parse(stdout) as Outcome;
  if ("ending" in outcome) return outcome.ending;
  throw Object.assign(new Error(), outcome);
}
