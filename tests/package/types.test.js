import assert from "node:assert/strict";
import { test } from "node:test";
import { run, tools } from "./support.js";

test("the types and a program that uses them pass tsc --strict", () => {
  const flags = ["--strict", "--module", "nodenext", "--target", "es2022", "--outDir", "typed"];
  const checked = run(process.execPath, [tools.resolve("typescript/bin/tsc"), ...flags, "usage.ts"]);
  assert.equal(checked.status, 0, checked.stdout.toString());
  const { stdout, stderr } = run(process.execPath, ["typed/usage.js"]);
  assert.equal(stdout.toString(), '[true,42,1,["shl","ret"],1,"proved"]\n', stderr);
});
