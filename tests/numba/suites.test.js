// Numba's own suites, unchanged, and the tests of this build.
import assert from "node:assert/strict";
import { test } from "node:test";
import { call } from "./pyodide.js";

const REQUIRED = ["test_recursion", "test_generators", "test_complex", "test_exceptions", "test_closure"];

const chosen = process.env.NUMBA_SUITES?.split(" ").filter(Boolean) ?? [];
const numbas = (names) => names.map((name) => `numba.tests.${name}`);

for (const suite of chosen.length ? numbas(chosen) : ["edits", "limits", ...numbas(REQUIRED)]) {
  test(suite, async (t) => {
    const names = await call("suites", "names", suite);
    assert.notEqual(names.length, 0);
    for (const name of names) {
      await t.test(name.slice(suite.length + 1) || name, async (t) => {
        const { problems, skipped } = await call("suites", "run", name);
        assert.ok(problems.length === 0, problems.join("\n"));
        if (skipped.length) t.skip(skipped[0]);
      });
    }
  });
}
