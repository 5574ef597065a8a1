import assert from "node:assert/strict";
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { checkout, examplePath, run } from "./support.js";

test("the example compiles llvmlite's IR inside Pyodide, and calls it on an array", () => {
  cpSync(examplePath("python-jit"), "python-jit", { recursive: true });
  mkdirSync("python-jit/node_modules");
  symlinkSync(path.join(checkout, "node_modules/pyodide"), "python-jit/node_modules/pyodide", "junction");
  const { stdout, stderr } = run(process.execPath, ["python-jit/run.mjs", process.env.LLVMLITE]);
  assert.equal(stdout.toString(), "14.0 [1.0, 0.0, 3.0, 10.0]\n38.0 [0.5, 1.5, 8.5, 27.5]\n", stderr);
});
