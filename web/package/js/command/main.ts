#!/usr/bin/env node
// The `llathe` command: the native binary's own argument handling and commands, on Node's files.
import process from "node:process";
import { Engine } from "../engine/engine.js";
import { loadWasm, setWasmSource } from "../engine/load.js";
import { LlatheError } from "../errors.js";
import { programs } from "./programs.js";
import { system } from "./system.js";

/** What the native binary exits with after a panic. */
const INTERNAL_FAULT = 101;

try {
  // Only the WebAssembly reads the arguments, so nothing here knows which parts they need.
  setWasmSource(new URL("../llathe.wasm", import.meta.url));
  const engine = new Engine(...(await loadWasm()));
  const host = { ...system, ...programs(engine) };
  process.exitCode = engine.use((bindings) => bindings.runCommand(["llathe", ...process.argv.slice(2)], host));
} catch (error) {
  if (!(error instanceof LlatheError)) throw error;
  console.error(`error: ${error.message}`);
  process.exitCode = error.kind === "memory" ? 1 : INTERNAL_FAULT;
}
