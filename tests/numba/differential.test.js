// Each case of the corpus gives in Pyodide what it gives under native Numba.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { call, inCheckout } from "./pyodide.js";

const here = (name) => inCheckout(`tests/numba/${name}`);

/** LLVM takes minutes over the corpus, so its results are kept. */
function nativeResults(group) {
  const sources = ["differential.py", "corpus/__init__.py", `corpus/${group}.py`].map((name) => readFileSync(here(name)));
  const hash = createHash("sha256").update(sources.join()).update(process.env.NATIVE_NUMBA).digest("hex");
  const kept = inCheckout(`target/numba/native-${group}-${hash.slice(0, 16)}.json`);
  if (!existsSync(kept)) {
    const env = { ...process.env, PYTHONPATH: process.env.NATIVE_NUMBA };
    writeFileSync(kept, execFileSync(process.env.NATIVE_PYTHON, ["-B", here("differential.py"), group], { env }));
  }
  return JSON.parse(readFileSync(kept, "utf8"));
}

for (const file of readdirSync(here("corpus")).filter((name) => /^[a-z]+\.py$/.test(name))) {
  const group = file.replace(".py", "");
  for (const [name, expected] of Object.entries(nativeResults(group))) {
    test(`${group}.${name}`, async () => assert.deepEqual(await call("differential", "run", group, name), expected));
  }
}
