import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { compile } from "llathe";
import { exportsOf, native, program, SQUARE, tools } from "./support.js";

const { SourceMapConsumer } = tools("source-map");
const places = program("places.ll");

function urlOf(wasm) {
  const [section] = WebAssembly.Module.customSections(new WebAssembly.Module(wasm), "sourceMappingURL");
  return new TextDecoder().decode(section.slice(1));
}

/** Where in the source the innermost frame of WebAssembly was when `call` threw. */
async function placeOfFailure(sourceMap, call) {
  let stack;
  assert.throws(call, (error) => Boolean((stack = error.stack)));
  const offset = Number(/wasm-function\[\d+\]:(0x\w+)/.exec(stack)[1]);
  const { source, line, column } = await SourceMapConsumer.with(sourceMap, null, (map) =>
    map.originalPositionFor({ line: 1, column: offset }),
  );
  return source && `${source}:${line}:${column + 1}`;
}

function imports() {
  const global = (value, mutable) => new WebAssembly.Global({ value: "i32", mutable }, value);
  const report = (number) => (number < 0 ? assert.fail("negative") : number);
  const [memory, table] = [new WebAssembly.Memory({ initial: 1 }), new WebAssembly.Table({ initial: 0, element: "anyfunc" })];
  const bases = { __stack_pointer: global(4096, true), __memory_base: global(0), __table_base: global(0) };
  return { env: { report, memory, __indirect_function_table: table, ...bases } };
}

for (const options of [{}, { passes: "" }, { output: "side-module" }]) {
  test(`the engine's offsets lead to lines of C, with ${JSON.stringify(options)}`, async () => {
    const { wasm, sourceMap } = await compile(places, { ...options, sourceMap: "/maps/places.map" });
    const { measure } = await exportsOf(wasm, imports());
    assert.equal(urlOf(wasm), "/maps/places.map");
    assert.equal(measure(7, 2), 4);
    assert.equal(await placeOfFailure(sourceMap, () => measure(1, 0)), "places.c:5:12");
    assert.equal(await placeOfFailure(sourceMap, () => measure(101, 1)), "places.c:10:5");
    assert.equal(await placeOfFailure(sourceMap, () => measure(-1, 1)), "places.c:11:13");
    assert.deepEqual(JSON.parse(sourceMap).sourcesContent, [program("places.c")]);
  });
}

test("a function without debug locations has no place", async () => {
  const bare = "define i32 @bare(i32 %x) {\n  %y = udiv i32 1, %x\n  ret i32 %y\n}";
  const { wasm, sourceMap } = await compile([places, bare], { passes: "", sourceMap: "map" });
  const exports = await exportsOf(wasm, imports());
  assert.equal(await placeOfFailure(sourceMap, () => exports.bare(0)), null);
  assert.equal((await compile(SQUARE)).sourceMap, undefined);
});

test("a map has the calls that code was inlined through, if there are any", async () => {
  const inlining = async (passes) => JSON.parse((await compile(places, { passes, sourceMap: "map" })).sourceMap).x_llathe_inlining;
  // Source 0, line 12 counted from 1, and no further call.
  assert.equal((await inlining("default<O2>")).calls, "AWA");
  assert.equal(await inlining(""), undefined);
});

test("the command writes the same map beside the module", async () => {
  assert.equal(native(["compile", "-", "--source-map", "-o", "places.wasm"], { input: places }).status, 0);
  const { wasm, sourceMap } = await compile(places, { sourceMap: "places.wasm.map" });
  assert.deepEqual(new Uint8Array(readFileSync("places.wasm")), wasm);
  assert.equal(readFileSync("places.wasm.map", "utf8"), sourceMap);
});

test("what would move the code is refused", async () => {
  await assert.rejects(compile(places, { sourceMap: "map", output: "object" }), { kind: "usage" });
  await assert.rejects(compile(places, { sourceMap: "map", wasmOpt: true }), { kind: "usage", message: /sourceMap/ });
});
