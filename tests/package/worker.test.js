import assert from "node:assert/strict";
import { test } from "node:test";
import { optimize } from "llathe";
import { createWorker, LlatheError } from "llathe/worker";
import { BROKEN, exportsOf, manyFunctions, SQUARE } from "./support.js";

// It is never terminated, so this file ends only if an idle worker lets Node exit.
const worker = createWorker();

test("a worker gives what the calling thread gives", async () => {
  assert.deepEqual(await worker.optimize(SQUARE), await optimize(SQUARE));
  assert.equal((await exportsOf((await worker.compile(SQUARE)).wasm)).square(9), 81);
  assert.match((await (await worker.trace(SQUARE)).snapshot("square", -1)).text, /alloca/);
  await assert.rejects(worker.verify(BROKEN), (error) => error instanceof LlatheError && error.line === 2);
});

test("progress is told", async () => {
  const phases = new Set();
  await worker.compile(SQUARE, { onProgress: ({ phase }) => phases.add(phase) });
  assert.deepEqual([...phases], ["read", "optimize", "generate"]);
});

test("a signal stops its own call only, and traces outlive the thread", async () => {
  const traced = await worker.trace(SQUARE, { passes: "sroa" });
  const [running, waiting] = [new AbortController(), new AbortController()];
  const passes = Array(500).fill("default<O2>").join();
  const calls = Promise.allSettled([
    worker.optimize(manyFunctions(5000), { passes, signal: running.signal, onProgress: () => running.abort("enough") }),
    worker.optimize(SQUARE, { signal: waiting.signal }),
    worker.optimize(SQUARE),
  ]);
  waiting.abort();
  const [first, second, third] = await calls;
  assert.deepEqual([first.reason, second.reason.name, third.value.changed], ["enough", "AbortError", true]);
  assert.doesNotMatch((await traced.snapshot("square", 0)).text, /alloca/);
});

test("terminate rejects what is unfinished, and a later call works", async () => {
  const other = createWorker();
  const call = other.optimize(SQUARE);
  other.terminate();
  await assert.rejects(call, { name: "AbortError" });
  assert.ok((await other.optimize(SQUARE)).changed);
});
