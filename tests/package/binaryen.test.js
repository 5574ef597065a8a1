import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { compile, run, setBinaryenSource, wasmOpt } from "llathe";
import { createWorker } from "llathe/worker";
import { example, exportsOf, tools } from "./support.js";

const primes = example("primes.ll");

test("without Binaryen, the error says how to get it", async () => {
  await assert.rejects(compile(primes, { wasmOpt: true }), { kind: "usage", message: /npm install binaryen/ });
});

test("Binaryen shrinks a module, which still runs", async () => {
  setBinaryenSource(pathToFileURL(tools.resolve("binaryen")));
  const { wasm } = await compile(primes, { passes: "" });
  await assert.rejects(wasmOpt(wasm, { flags: ["fast"] }), { kind: "usage" });
  await assert.rejects(wasmOpt(wasm, { flags: ["--nonesuch"] }), { kind: "usage" });
  await assert.rejects(compile(primes, { output: "object", wasmOpt: true }), { kind: "usage" });
  const inWorker = await createWorker().compile(primes, { passes: "", wasmOpt: true });
  for (const smaller of [await wasmOpt(wasm, { flags: ["-Oz", "--vacuum"] }), inWorker.wasm]) {
    assert.ok(smaller.length < wasm.length);
    assert.equal((await exportsOf(smaller)).count_primes(1000), 168);
  }
  const call = { invoke: "count_primes", args: [1000] };
  assert.equal((await run(primes, { ...call, wasmOpt: ["-Oz"] })).result, "168");
  await assert.rejects(run(primes, { ...call, wasmOpt: ["--nonesuch"] }), { kind: "usage" });
  await assert.rejects(run(primes, { ...call, wasmOpt: true, interpret: true }), { kind: "usage" });
});
