// Pyodide with the wheels, installed as a user does it. `cargo xtask test-numba` gathers them beside the example page.
import { readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { loadPyodide } from "pyodide";

export const inCheckout = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));
export const SITE = inCheckout("dist/numba-example");

async function start() {
  const pyodide = await loadPyodide();
  const { micropip, packages } = JSON.parse(readFileSync(path.join(SITE, "wheels.json"), "utf8"));
  pyodide.mountNodeFS("/site", SITE);
  pyodide.mountNodeFS("/tests", inCheckout("tests/numba"));
  pyodide.mountNodeFS("/changes", inCheckout("optimizer/python/numba"));
  pyodide.mountNodeFS("/build", inCheckout("target/numba"));
  await pyodide.loadPackage(path.join(SITE, micropip), { messageCallback() {} });
  await pyodide.pyimport("micropip").install(pyodide.toPy(packages.map((wheel) => `emfs:/site/${wheel}`)));
  pyodide.runPython("import sys; sys.path += ['/tests', '/changes']; sys.dont_write_bytecode = True");
  return pyodide;
}

let running;

/** Calls a function of a module in this folder, which returns JSON. After a trap, the next call gets a new Pyodide. */
export async function call(module, name, ...parameters) {
  const pyodide = await (running ??= start());
  try {
    return JSON.parse(pyodide.pyimport(module)[name](...parameters));
  } catch (error) {
    if (error.name !== "PythonError") running = undefined;
    throw error;
  }
}
