import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { check, compile, instantiate, run } from "llathe";
import { createWorker } from "llathe/worker";
import { checkout, example, examplePath, native, run as spawn } from "./support.js";

const PRINTING = `
  @format = constant [9 x i8] c"%d %.1f\\0a\\00"
  @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @first, ptr null }]
  declare i32 @printf(ptr, ...)
  declare double @cbrt(double)
  declare void @exit(i32)
  define void @first() {
    call void @show(i32 0, double 1.0)
    ret void
  }
  define void @show(i32 %n, double %x) {
    %root = call double @cbrt(double %x)
    call i32 (ptr, ...) @printf(ptr @format, i32 %n, double %root)
    ret void
  }
  define i32 @main() {
    call void @exit(i32 5)
    unreachable
  }`;

test("a program is run and interpreted", async () => {
  for (const interpret of [false, true]) {
    const shown = await run(PRINTING, { invoke: "show", args: [-3, 27], interpret });
    assert.deepEqual([shown.exitCode, shown.stdout], [0, "0 1.0\n-3 3.0\n"]);
    assert.equal((await run(PRINTING, { interpret })).exitCode, 5);
  }
  const divides = "define i32 @f(i32 %x) {\n  %y = udiv i32 1, %x\n  ret i32 %y\n}";
  const { failure, line } = await run(divides, { invoke: "f", args: [0], interpret: true });
  assert.deepEqual([/division by zero/.test(failure), line], [true, 2]);
  await assert.rejects(run(divides, { invoke: "f" }), { kind: "usage" });
});

test("memory, results and output come the same way, compiled and interpreted", async () => {
  const source = `declare i32 @putchar(i32)
    define i32 @f(ptr %numbers, ptr %text, ptr %unchanged) {
      call i32 @putchar(i32 195)
      call i32 @putchar(i32 169)
      store double 0.5, ptr %numbers
      store i8 66, ptr %text
      ret i32 7
    }`;
  for (const interpret of [false, true]) {
    let streamed = "";
    const onProgress = ({ stdout = "" }) => (streamed += stdout);
    const { result, memory, stdout } = await run(source, { invoke: "f", args: ["double[1, 2]", "abc", "i8[1]"], interpret, onProgress });
    assert.deepEqual([result, stdout, streamed], ["7", "é7\n", "é"]);
    assert.deepEqual(memory, [{ name: "arg1", contents: "double[0.5, 2.0]" }, { name: "arg2", contents: 'c"Bbc\\00"' }]);
  }
});

test("a counterexample has the options that replay it, with pointers that alias", async () => {
  const version = (name, result) => `define i32 @${name}(ptr noundef %p, ptr noundef %q) {
      %old = load i32, ptr %p
      store i32 123, ptr %q
      %new = load i32, ptr %p
      ret i32 ${result}
    }\n`;
  const source = version("src", "%new") + version("tgt", "%old");
  const { before, after, replay } = (await check(source)).counterexamples[0];
  for (const [side, outcome] of [before, after].entries()) {
    const { result } = await run(source, { ...replay, invoke: replay.invoke[side], interpret: true });
    assert.equal(`returns ${result}`, outcome.split(";")[0]);
  }
});

test("an endless program is stopped in a worker", async () => {
  const endless = "define void @main() {\n  br label %a\na:\n  br label %a\n}";
  await assert.rejects(createWorker().run(endless, { signal: AbortSignal.timeout(1500) }), { name: "TimeoutError" });
});

test("a compiled module gets the C library", async () => {
  const program = await instantiate((await compile(PRINTING)).wasm);
  program.exports.show(7, 8);
  assert.equal(program.stdout, "0 1.0\n7 2.0\n");
  assert.throws(() => program.exports.main(), { kind: "program", exitCode: 5 });
  const own = await instantiate((await compile(PRINTING)).wasm, { imports: { env: { cbrt: () => 9 } } });
  assert.equal(own.stdout, "0 9.0\n");
});

test("an instance knows the types of its source's target, and has errno", async () => {
  const source = (name) => readFileSync(`${checkout}/tests/ir/libc/${name}.ll`, "utf8").split("; FILE:")[0];
  for (const [name, printed] of [["from-windows", "-5 9 77 2147483647 34 hi 0.5 1\n"], ["errno", "2147483647 68, Capabilities insufficient, 48\n"]]) {
    const program = await instantiate((await compile(source(name))).wasm);
    program.exports.main();
    assert.equal(program.stdout, printed);
  }
});

test("passes, pairs and files are checked", async () => {
  const report = await check(example("primes.ll"), { passes: "default<O2>" });
  assert.ok(report.checked > 0 && report.counterexamples.length === 0 && Object.keys(report.steps).length > 0);
  const returning = (name, value) => `define i8 @${name}(i8 %x) {\n  ret i8 ${value}\n}\n`;
  assert.equal((await check(returning("src", "%x") + returning("tgt", 0))).counterexamples[0].function, "src");
  assert.equal((await check(returning("f", "undef"), { against: returning("f", 1) })).checked, 1);
  assert.equal((await check(returning("f", 2), { against: returning("f", 1) })).counterexamples.length, 1);
});

test("the command runs and checks as the native binary does", () => {
  for (const words of [
    ["run", examplePath("hello.ll")],
    ["run", "--interpret", examplePath("primes.ll"), "--invoke", "count_primes", "--", "100"],
    ["run", `${checkout}/tests/ir/run/memory-arguments.ll`, "--invoke", "double", "--", "i32[1, 2]", "2"],
    ["check", "-O2", examplePath("primes.ll")],
  ]) {
    const ours = spawn("node_modules/.bin/llathe", words);
    assert.equal(ours.status, 0, ours.stderr);
    assert.deepEqual(ours, native(words));
  }
});

test("the command runs a module with its arguments and environment, as the native binary does", () => {
  writeFileSync(
    "environment.ll",
    `@name = constant [2 x i8] c"A\\00"
    declare i32 @puts(ptr)
    declare ptr @getenv(ptr)
    declare i32 @sizes(ptr, ptr) "wasm-import-module"="wasi_snapshot_preview1" "wasm-import-name"="environ_sizes_get"
    define i32 @main(i32 %argc, ptr %argv) {
      %value = call ptr @getenv(ptr @name)
      call i32 @puts(ptr %value)
      call i32 @sizes(ptr %argv, ptr %value)
      %variables = load i32, ptr %argv
      %code = mul i32 %argc, %variables
      ret i32 %code
    }`,
  );
  assert.equal(native(["compile", "environment.ll", "-o", "environment.wasm"]).status, 0);
  const words = ["run", "--env", "A=b=c", "--env", "PATH", "environment.wasm", "--help", "x"];
  for (const { status, stdout } of [spawn("node_modules/.bin/llathe", words), native(words)]) {
    assert.deepEqual([status, String(stdout)], [6, "b=c\n"]);
  }
});
