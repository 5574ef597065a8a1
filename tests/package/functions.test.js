import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { check, compile, expandPipeline, inspect, listPasses, LlatheError, optimize, run, verify } from "llathe";
import { bitcode, BROKEN, example, examplePath, exportsOf, native, SQUARE } from "./support.js";

test("optimize gives the IR and says whether it changed", async () => {
  const { ir, changed } = await optimize(SQUARE, { passes: "default<O2>" });
  assert.ok(changed);
  assert.match(ir, /mul i32 %x, %x/);
  assert.equal((await optimize(ir, { passes: "sroa" })).changed, false);
});

test("compile gives a module that runs", async () => {
  const { wasm } = await compile(example("primes.ll"), { passes: "default<O2>", output: "module" });
  assert.equal((await exportsOf(wasm)).count_primes(1000), 168);
});

test("bitcode is read like text, and a cut file is refused", async () => {
  const [text, bytes] = [bitcode("program.ll").toString(), new Uint8Array(bitcode("program-14.bc"))];
  assert.equal((await optimize(bytes)).ir, (await optimize(text)).ir);
  assert.deepEqual((await compile({ name: "program.bc", text: bytes })).wasm, (await compile(text)).wasm);
  assert.equal((await run(bytes)).exitCode, 58);
  await assert.rejects(verify({ name: "cut.bc", text: bytes.subarray(0, 1000) }), { file: "cut.bc", message: /cut short/ });
});

test("several inputs are linked", async () => {
  const sources = [example("hello.ll"), { name: "puts.ll", text: Buffer.from(example("puts.ll")) }];
  const { wasm } = await compile(sources, { exports: ["main"] });
  let printed = "";
  (await exportsOf(wasm, { env: { putchar: (code) => (printed += String.fromCharCode(code)) } })).main();
  assert.equal(printed, "Hello, WebAssembly!\n");

  const { exports, imports, functions } = await inspect(wasm);
  assert.deepEqual(exports, [{ name: "main", params: [], results: [] }]);
  assert.deepEqual(imports, [{ module: "env", name: "putchar", kind: "function", params: ["i32"], results: [] }]);
  assert.ok(functions.some(({ name, size }) => name === "main" && size > 0));
});

test("the bytes are those of the native binary", async () => {
  for (const name of ["primes.ll", "wide.ll", "puts.ll"]) {
    for (const level of ["O0", "O2", "Oz"]) {
      const [text, passes, words] = [example(name), `default<${level}>`, [`-${level}`, examplePath(name), "-o", "-"]];
      const source = { name: examplePath(name), text };
      assert.equal((await optimize(source, { passes })).ir, native(["opt", ...words]).stdout.toString());
      for (const [output, flags] of Object.entries({ module: [], object: ["-c"] })) {
        const { wasm } = await compile(source, { passes, output });
        assert.deepEqual(Buffer.from(wasm), native(["compile", ...flags, ...words]).stdout, `${name} ${level} ${output}`);
      }
    }
  }
});

test("bad input rejects with its place", async () => {
  await assert.rejects(verify({ name: "f.ll", text: BROKEN }), (error) => {
    assert.ok(error instanceof LlatheError && error instanceof Error);
    assert.deepEqual([error.kind, error.file, error.line, error.column], ["input", "f.ll", 2, 11]);
    assert.match(error.rendered, /ret i32 %missing/);
    return true;
  });
  const assembly = 'define void @f() {\n  call void asm "cpuid", ""()\n  ret void\n}';
  await assert.rejects(compile(assembly), { kind: "input", line: 2, function: "f" });
  await assert.rejects(optimize(SQUARE, { passes: "sroa,nonesuch" }), { kind: "pipeline", message: /nonesuch/ });
  await assert.rejects(inspect(new Uint8Array(9)), { kind: "input" });
  await verify(SQUARE);
});

test("bad arguments reject", async () => {
  for (const call of [
    () => optimize(42),
    () => optimize([]),
    () => optimize(SQUARE, "O2"),
    () => optimize(SQUARE, { pases: "dce" }),
    () => compile(SQUARE, { output: "executable" }),
    () => compile(SQUARE, { output: "object", exports: ["square"] }),
  ]) {
    await assert.rejects(call, { kind: "usage" }, String(call));
  }
});

test("passes are listed, and presets spelled out", async () => {
  const passes = await listPasses();
  assert.equal(passes.find(({ name }) => name === "sroa").kind, "function");
  assert.ok(passes.every(({ description }) => description.length > 0));
  const { text, steps } = await expandPipeline("default<O2>");
  assert.ok(steps.some(({ pass, callGraph }) => pass === "inline" && callGraph));
  const primes = example("primes.ll");
  assert.equal((await optimize(primes, { passes: text })).ir, (await optimize(primes)).ir);
});

test("tuning, statistics, timings and remarks", async () => {
  const primes = example("primes.ll");
  const report = await optimize(primes, { statistics: true, timings: true, remarks: true });
  assert.ok(Object.keys(report.statistics).some((key) => key.startsWith("inline.")));
  assert.ok(report.timings.some(({ pass, time }) => pass === "sroa" && time > 0));
  const remark = report.remarks.find(({ pass, function: name }) => pass === "inline" && name === "is_prime");
  assert.match(primes.split("\n")[remark.line - 1], /call i1 @divides/);
  assert.ok(report.instructionsAfter < report.instructionsBefore);

  const { ir } = await optimize(SQUARE, { passes: "internalize", tuning: { publicSymbols: ["other"] } });
  assert.match(ir, /define internal/);
});

test("the alias analyses are chosen as on the command line", async () => {
  const text = `define i32 @f(ptr noalias %a, ptr noalias %b) {
    store i32 1, ptr %a
    store i32 2, ptr %b
    %first = load i32, ptr %a
    ret i32 %first
  }`;
  const compiled = async (aaPipeline) => Buffer.from((await compile(text, { tuning: { aaPipeline } })).wasm);
  for (const names of ["basic-aa", "tbaa"]) {
    assert.deepEqual(await compiled(names), native(["compile", `-aa-pipeline=${names}`, "-", "-o", "-"], { input: text }).stdout);
  }
  assert.notDeepEqual(await compiled("basic-aa"), await compiled("tbaa"));
  await assert.rejects(compiled("best"), { kind: "usage", message: /`aaPipeline`: `best` is not one of/ });
});

test("a function refuses the options of another", async () => {
  await assert.rejects(optimize(SQUARE, { stackSize: 16 }), { kind: "usage", message: /unknown field `stackSize`/ });
  await assert.rejects(run(SQUARE, { maxSteps: 1 }), { kind: "usage", message: /^`maxSteps` .* needs `interpret`/ });
  await assert.rejects(check(SQUARE, { verifyEach: true }), { kind: "usage", message: /^`verifyEach` .* runs no passes/ });
  await assert.rejects(compile(SQUARE, { seed: 1 }), { kind: "usage", message: /unknown field `seed`/ });
  await assert.rejects(compile(SQUARE, { output: "object", stackSize: 16 }), { message: /^`stackSize` cannot be used with an object/ });
});

test("optnone is honoured unless it is to be ignored", async () => {
  const text = SQUARE.replace(") {", ") noinline optnone {");
  const kept = await optimize(text);
  assert.ok(kept.skippedOptnone && kept.ir.includes("alloca"));
  assert.doesNotMatch((await optimize(text, { ignoreOptnone: true })).ir, /alloca/);
});

test("the package follows npm's conventions", () => {
  const manifest = JSON.parse(readFileSync("node_modules/llathe/package.json", "utf8"));
  assert.deepEqual([manifest.scripts, manifest.dependencies], [undefined, undefined]);
  assert.equal(native(["--version"]).stdout.toString().trim(), `llathe ${manifest.version}`);
  assert.match(readFileSync("node_modules/llathe/README.md", "utf8"), /npm install llathe/);
});
