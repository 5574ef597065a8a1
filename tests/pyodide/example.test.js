import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";
import { checkout, LLATHE_WHEEL, LLVMLITE } from "./support.js";

test("the example compiles llvmlite's IR inside Pyodide, and calls it on an array", () => {
  const words = [path.join(checkout, "examples/python-jit/run.mjs"), LLATHE_WHEEL, LLVMLITE];
  const { stdout, stderr } = spawnSync(process.execPath, words, { encoding: "utf8" });
  assert.equal(stdout, "14.0 [1.0, 0.0, 3.0, 10.0]\n38.0 [0.5, 1.5, 8.5, 27.5]\n", stderr);
});
