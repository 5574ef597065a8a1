#!/usr/bin/env node
// The `llathe` command: the native binary's own argument handling and commands, on Node's files.
import process from "node:process";
import { Engine } from "../engine/engine.js";
import { loadParts, loadWasm } from "../engine/load.js";
import { ALL_PARTS } from "../engine/parts.js";
import { LlatheError } from "../errors.js";
import { programs } from "./programs.js";
import { system } from "./system.js";

/** What the native binary exits with after a panic. */
const INTERNAL_FAULT = 101;

try {
  // Only the WebAssembly reads the arguments, so nothing here knows which parts they need. All are on this disk.
  const engine = new Engine(...(await Promise.all([loadWasm(), loadParts(ALL_PARTS)])));
  const host = { ...system, ...programs(engine) };
  process.exitCode = engine.use((bindings) => bindings.runCommand(["llathe", ...process.argv.slice(2)], host));
} catch (error) {
  if (!(error instanceof LlatheError)) throw error;
  console.error(`error: ${error.message}`);
  process.exitCode = error.kind === "memory" ? 1 : INTERNAL_FAULT;
}
