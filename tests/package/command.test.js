import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { bitcode, BROKEN, checkout, examplePath, exportsOf, native, run, SQUARE } from "./support.js";

const llathe = (words, options) => run("node_modules/.bin/llathe", words, options);

test("npx llathe compiles a file", async () => {
  const { status, stderr } = run("npx", ["--no", "llathe", "compile", examplePath("primes.ll"), "-o", "primes.wasm"]);
  assert.equal(status, 0, stderr);
  assert.equal((await exportsOf(readFileSync("primes.wasm"))).count_primes(100), 25);
});

test("the command behaves as the native binary does", () => {
  for (const [words, input, status] of [
    [["opt", "-O2", "-S"], SQUARE, 0],
    [["opt", "-passes=sroa", "-print-after-all", "-stats", "-disable-output"], SQUARE, 0],
    [["compile", "-c", "-", "-o", "-"], SQUARE, 0],
    [["opt", "-O2", "-S"], bitcode("program-19.bc"), 0],
    [["passes"], "", 0],
    [["opt"], BROKEN, 1],
    [["opt", "missing.ll"], "", 1],
    [["opt", "--nonesuch"], "", 2],
    [["opt", "-passes=nonesuch"], SQUARE, 2],
  ]) {
    const ours = llathe(words, { input });
    assert.equal(ours.status, status, ours.stderr);
    assert.deepEqual(ours, native(words, { input }), words.join(" "));
  }
});

test("bad input leaves no file", () => {
  assert.equal(llathe(["compile", "-", "-o", "broken.wasm"], { input: BROKEN }).status, 1);
  assert.equal(existsSync("broken.wasm"), false);
});

test("a failure changes no file, and no output replaces an input", () => {
  writeFileSync("kept.ll", SQUARE);
  writeFileSync("folder.wasm.map", "old");
  mkdirSync("folder.wasm", { recursive: true });
  assert.equal(llathe(["compile", "kept.ll", "--source-map", "-o", "folder.wasm"]).status, 1);
  assert.equal(llathe(["opt", "kept.ll", "--trace", "folder.wasm.map", "-o", "n".repeat(300)]).status, 1);
  assert.equal(llathe(["compile", "kept.ll", "-o", "./kept.ll"]).status, 2);
  assert.deepEqual([readFileSync("folder.wasm.map", "utf8"), readFileSync("kept.ll", "utf8")], ["old", SQUARE]);
});

test("both commands run wasm-opt from the path", async () => {
  const env = { ...process.env, PATH: `${checkout}/node_modules/.bin:${process.env.PATH}` };
  const words = ["compile", "-O0", "-", "-o", "-"];
  for (const command of [llathe, native]) {
    const { stdout, stderr } = command([...words, "--wasm-opt=-Oz"], { input: SQUARE, env });
    assert.ok(stdout.length > 0 && stdout.length < command(words, { input: SQUARE }).stdout.length, stderr);
    assert.equal((await exportsOf(stdout)).square(7), 49);
  }
});

test("programs get the same files, errors and exit codes from both commands", () => {
  for (const name of ["files-keep-their-data", "errno", "exit-codes", "from-linux", "long-double"]) {
    for (const way of [[], ["--interpret"]]) {
      const words = ["run", ...way, "--dir", ".", `${checkout}/tests/ir/libc/${name}.ll`];
      assert.deepEqual(llathe(words), native(words), words.join(" "));
    }
  }
  const refused = llathe(["run", `${checkout}/tests/ir/libc/unknown-conversions.ll`, "--invoke", "print", "--", "%b"]);
  assert.deepEqual([refused.status, /conversion `%b`/.test(refused.stderr)], [1, true]);
});
