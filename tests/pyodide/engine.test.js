import { test } from "node:test";
import { runTests } from "./install.js";
import { assertPassed, startPyodide } from "./support.js";

test("the Python tests of this folder pass in Node", async () => {
  assertPassed(runTests(await startPyodide(), "/checkout/tests/pyodide"));
});
