import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, Module, optimize, trace } from "llathe";
import { BROKEN, example, exportsOf, run, SQUARE } from "./support.js";

/** Every instance that the package makes, so that its memory can be watched. */
const instances = [];
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...parameters) {
    super(...parameters);
    // A part has the memory of its core.
    if (this.exports.memory) instances.push(this);
  }
};
const wasmMemory = () => instances.reduce((sum, { exports }) => sum + exports.memory.buffer.byteLength, 0);

test("a thousand calls do not grow memory", async () => {
  const primes = example("primes.ll");
  const calls = [
    () => optimize(primes, { remarks: true }),
    () => compile(primes),
    () => trace(primes),
    () => assert.rejects(optimize(BROKEN)),
    async () => (await Module.parse(primes)).close(),
  ];
  const call = async (count) => {
    for (let index = 0; index < count; index++) await calls[index % calls.length]();
  };
  await call(50);
  const before = wasmMemory();
  assert.ok(before > 0);
  await call(1000);
  assert.equal(wasmMemory(), before);
});

test("the call after running out of memory works", () => {
  const script = `
    import { optimize } from "llathe";
    import { manyFunctions, SQUARE } from "./support.js";
    console.log(await optimize(manyFunctions(40000)).then(() => "it fitted", (error) => error.kind));
    console.log((await optimize(SQUARE)).changed);`;
  const { stdout, stderr } = run(process.execPath, ["--wasm-max-mem-pages=400", "--input-type=module", "-e", script]);
  assert.equal(stdout.toString(), "memory\ntrue\n", stderr);
});

test("the call after one that broke off inside the WebAssembly works", async () => {
  const onProgress = ({ phase }) => {
    if (phase === "optimize") throw new WebAssembly.RuntimeError("memory access out of bounds");
  };
  await assert.rejects(optimize(SQUARE, { onProgress }), { kind: "internal", message: /bug in llathe/ });
  assert.ok((await optimize(SQUARE)).changed);
});

test("deep nesting is read up to its limit, and refused beyond it", async () => {
  for (const shape of [
    (depth) => `@g = global ${"[1 x ".repeat(depth)}i8${"]".repeat(depth)} zeroinitializer`,
    (depth) => `@g = global ptr ${"getelementptr (i8, ptr ".repeat(depth)}@g${", i32 1)".repeat(depth)}`,
    (depth) => `!n = !{${"!{".repeat(depth)}${"}".repeat(depth)}}`,
  ]) {
    await optimize(shape(255));
    await compile(shape(255), { output: "object" });
    await assert.rejects(optimize(shape(100_000)), { kind: "input", message: /levels deep/ });
  }
  const passes = `${"function(".repeat(100_000)}dce${")".repeat(100_000)}`;
  await assert.rejects(optimize(SQUARE, { passes }), { kind: "pipeline" });
});

test("long chains of values, blocks and calls do not overflow the stack", async () => {
  const length = 5000;
  const repeat = (line) => Array.from({ length }, (_, index) => line(index, index + 1)).join("\n");
  const text = `
    define i32 @values(i32 %v0, i32 %y) {
      ${repeat((at, next) => `%v${next} = ${at % 2 ? "xor" : "add"} i32 %v${at}, %y`)}
      ret i32 %v${length}
    }
    define i32 @blocks(ptr %p) {
      ${repeat((at, next) => `b${at}: %c${at} = load volatile i1, ptr %p\n br i1 %c${at}, label %out, label %b${next}`)}
      b${length}: ret i32 1
      out: ret i32 0
    }
    ${repeat((at, next) => `define internal i32 @f${at}() { %r = call i32 @f${next}()\n ret i32 %r }`)}
    define internal i32 @f${length}() { ret i32 7 }
    define i32 @calls() { %r = call i32 @f0()\n ret i32 %r }`;
  const { values, blocks, calls } = await exportsOf((await compile(text)).wasm);
  assert.deepEqual([values(5, 0), blocks(16), calls()], [5, 1, 7]);
});
