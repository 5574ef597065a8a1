import { test } from "node:test";
import { runTests } from "./install.js";
import { assertPassed, startPyodide } from "./support.js";

test("the tests of the native package pass in Pyodide", async () => {
  assertPassed(runTests(await startPyodide(), "/checkout/tests/python", "test_native.py"));
});
