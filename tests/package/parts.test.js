// The files into which `llathe.wasm` is split.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { check, optimize, setWasmSource } from "llathe";
import { createWorker } from "llathe/worker";
import { checkout, SQUARE } from "./support.js";

const WHOLE = fileURLToPath(import.meta.resolve("llathe/llathe.wasm"));
const PARTS = path.dirname(fileURLToPath(import.meta.resolve("llathe/parts/llathe-core.wasm")));
const EXAMPLES = path.join(checkout, "web/playground/examples");

const verdict = async (check, options) => (await check(SQUARE, { passes: "sroa", ...options })).changes[0].verdict;

/** What an expression gives in a new process, and the parts that it has read. */
function afresh(expression) {
  const script = `
    import fs from "node:fs";
    import { syncBuiltinESMExports } from "node:module";
    import * as llathe from "llathe";
    const [read, parts] = [fs.readFileSync, []];
    fs.readFileSync = (file, ...rest) => (parts.push(...(/(?<=llathe-)\\w+(?=\\.wasm)/.exec(file) ?? [])), read(file, ...rest));
    syncBuiltinESMExports();
    const SQUARE = ${JSON.stringify(SQUARE)};
    console.log(JSON.stringify({ value: await (${expression}), parts: parts.sort().join(" ") }));`;
  return JSON.parse(execFileSync(process.execPath, ["--input-type=module"], { input: script, maxBuffer: 1 << 26 }));
}

test("the core alone optimizes the output of clang, rustc and Numba", () => {
  const files = readdirSync(EXAMPLES).filter((name) => name.endsWith(".ll")).map((name) => path.join(EXAMPLES, name));
  const { value, parts } = afresh(`Promise.all(${JSON.stringify(files)}.map(async (file) => (await llathe.optimize(read(file))).ir))`);
  assert.deepEqual([value.length, parts], [files.length, "core"]);
});

test("a call loads the part that it turns out to need, and gives what the whole module gives", () => {
  const calls = {
    levels: `llathe.optimize(SQUARE, { passes: "default<O3>" })`,
    passes: `llathe.optimize(SQUARE, { passes: "newgvn" })`,
    linker: `llathe.optimize([SQUARE, "@other = global i8 1"])`,
    math: `llathe.optimize("define double @f() { %r = call double @llvm.sin.f64(double 1.0) ret double %r }")`,
    messages: `llathe.optimize("define").catch((error) => error.rendered)`,
    generator: `llathe.compile(SQUARE).then(({ wasm }) => [...wasm])`,
  };
  const whole = afresh(`llathe.setWasmSource(read(${JSON.stringify(WHOLE)})), Promise.all([${Object.values(calls)}])`);
  assert.equal(whole.parts, "");
  for (const [index, [part, call]] of Object.entries(calls).entries()) {
    const { value, parts } = afresh(call);
    assert.deepEqual(value, whole.value[index]);
    assert.ok(parts.includes(part) && !/interpreter|prover|bitcode/.test(parts), `${call} has read ${parts}`);
  }
});

test("the address of `llathe.wasm` is all that any call needs", () => {
  cpSync(WHOLE, "alone/renamed.wasm");
  const calls = `llathe.check(SQUARE, { passes: "sroa" }).then((it) => it.proved), llathe.Module.parse(SQUARE).then((it) => it.functions.length)`;
  const source = JSON.stringify(pathToFileURL("alone/renamed.wasm"));
  assert.deepEqual(afresh(`llathe.setWasmSource(${source}), Promise.all([${calls}])`), { value: [1, 1], parts: "" });
});

for (const [where, api] of Object.entries({ "on the calling thread": { check, optimize }, "in a worker": createWorker() })) {
  test(`a part that failed to load can be tried again, ${where}`, async () => {
    cpSync(PARTS, where, { recursive: true });
    const withheld = ["prover", "passes"].map((name) => `${where}/llathe-${name}.wasm`);
    for (const file of withheld) renameSync(file, `${file}.later`);
    setWasmSource(pathToFileURL(`${where}/llathe-core.wasm`));
    assert.equal(await verdict(api.check, { proofSteps: 0 }), "tested");
    // A pass on the whole module has the functions that it left alone looked at too.
    const unused = `${SQUARE}@unused = internal global i8 0`;
    assert.equal((await api.check(unused, { passes: "globaldce", proofSteps: 0 })).proved, 0);
    await assert.rejects(verdict(api.check), { kind: "load", message: /^cannot load llathe-prover\.wasm: .*ENOENT/ });
    await assert.rejects(api.optimize(SQUARE, { passes: "sroa,newgvn" }), { kind: "load", message: /llathe-passes\.wasm/ });
    for (const file of withheld) renameSync(`${file}.later`, file);
    assert.equal(await verdict(api.check), "proved");
    // The call that has to wait for a part keeps its turn.
    const order = [];
    await Promise.all(["sroa,newgvn", "sroa"].map((passes) => api.optimize(SQUARE, { passes }).then(() => order.push(passes))));
    if (where === "in a worker") assert.deepEqual(order, ["sroa,newgvn", "sroa"]);
  });
}

test("an instance that replaces a broken one has the parts too", async () => {
  const onProgress = () => assert.fail("broken off");
  await assert.rejects(verdict(check, { onProgress }), /broken off/);
  assert.equal(await verdict(check), "proved");
});

test("a part of another build is refused", async () => {
  cpSync(PARTS, "mixed", { recursive: true });
  const prover = readFileSync("mixed/llathe-prover.wasm", "latin1");
  writeFileSync("mixed/llathe-prover.wasm", prover.replace(/entries \w{16}/, "entries 0123456789abcdef"), "latin1");
  setWasmSource(pathToFileURL("mixed/llathe-core.wasm"));
  const worker = createWorker();
  await assert.rejects(verdict(worker.check), { kind: "load", message: /not of the same build/ });
  assert.equal(await verdict(worker.check, { proofSteps: 0 }), "tested");
});

test("a damaged module with a start function is refused as input", () => {
  const { value } = afresh(`llathe.instantiate(Buffer.from("0061736d01000000080105", "hex")).catch((error) => error.kind)`);
  assert.equal(value, "input");
});
