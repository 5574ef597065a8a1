// Pyodide in Node. `cargo xtask test-pyodide` names the wheel and the other packages in the environment.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { loadPyodide } from "pyodide";
import { install } from "./install.js";

export const checkout = fileURLToPath(new URL("../..", import.meta.url));
export const { LLATHE_WHEEL, MICROPIP_WHEEL, LLVMLITE } = process.env;

/** A new Pyodide that has llathe and `llvmlite.ir`, and the project in `/checkout`. */
export async function startPyodide() {
  const pyodide = await loadPyodide();
  const wheel = `/tmp/${path.basename(LLATHE_WHEEL)}`;
  pyodide.FS.writeFile(wheel, readFileSync(LLATHE_WHEEL));
  await install(pyodide, MICROPIP_WHEEL, `emfs:${wheel}`);
  pyodide.mountNodeFS("/checkout", checkout);
  pyodide.mountNodeFS("/packages", LLVMLITE);
  // Nothing is written to the checkout, and no bytecode of an earlier run is found.
  pyodide.runPython("import sys; sys.path.append('/packages'); sys.dont_write_bytecode = True");
  return pyodide;
}

export function assertPassed({ count, failures }) {
  assert.ok(failures === "", failures);
  assert.ok(count > 0);
}
